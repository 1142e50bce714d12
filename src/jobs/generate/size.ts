import { rowsWithin } from "../../batch/row-source.ts";
import { Workspace } from "../../batch/workspace.ts";
import { createGenerator, shapeOf } from "../../generate/generator.ts";
import type { Spec } from "../../spec/load.ts";
import { loadForFormat } from "../load.ts";
import { splitColumns } from "../partition/hive.ts";
import { checkOptionsFor, type GenerateOptions } from "./options.ts";
import { createTableWriter, type WriteSetup } from "./write-rows.ts";

/** In memory, before encoding. */
const SAMPLE_BYTES = 16 << 20;

/** The length of a file of the table's first rows. */
async function measure(workspace: Workspace, setup: WriteSetup, count: number): Promise<number> {
  const generator = createGenerator(workspace, setup.table);
  const writer = await createTableWriter(workspace, setup);
  const frame = writer.startFile();
  let offset = frame.header.length;
  for (const chunk of writer.planChunks({ start: setup.table.firstRow, count })) {
    const { spans, summary } = writer.encode(generator, chunk);
    const byteLength = spans.reduce((sum, span) => sum + span.length, 0);
    frame.add({ chunk, offset, byteLength, summary });
    offset += byteLength;
    workspace.output.reset();
  }
  return offset + frame.footer(offset).length;
}

/** How many rows make about `size` bytes. The sample is fixed, so every shard comes to the same count. */
export async function rowsForSize(
  spec: string | Spec,
  options: GenerateOptions,
  size: number,
  kernels: WebAssembly.Module,
): Promise<number> {
  const { dataset } = await loadForFormat(spec, { ...options, rowCount: 1 });
  checkOptionsFor(dataset, options);
  const setup = {
    table: splitColumns(dataset.tables[0]!, options.partitionBy ?? []).stored,
    format: dataset.format,
  };
  const sampleRows = rowsWithin(Math.min(size, SAMPLE_BYTES), shapeOf(setup.table).sizes);
  const workspace = new Workspace(kernels);
  const emptyBytes = await measure(workspace, setup, 0);
  const bytesPerRow = ((await measure(workspace, setup, sampleRows)) - emptyBytes) / sampleRows;
  return Math.max(1, Math.round((size - emptyBytes) / bytesPerRow));
}
