import type { Workspace } from "../../batch/workspace.ts";
import type { FormatWriter } from "../../formats/format.ts";
import { createWriter } from "../../formats/registry.ts";
import { createGenerator, shapeOf } from "../../generate/generator.ts";
import type { FormatName } from "../../schema/writer-options.ts";
import type { Table } from "../../spec/dataset.ts";
import { type ChunkResult, type ChunkTask, deliverChunk } from "../sink/chunk-delivery.ts";
import type { Handler, ThreadContext } from "../pool/handlers.ts";

export interface WriteSetup {
  /** With only the columns that the files hold. */
  table: Table;
  format: FormatName;
}

export function createTableWriter(
  workspace: Workspace,
  { table, format }: WriteSetup,
): Promise<FormatWriter> {
  const { name, seed, writerOptions: options } = table;
  return createWriter(format, workspace, { ...shapeOf(table), name, seed, options });
}

export async function openHandler(
  context: ThreadContext,
  setup: WriteSetup,
): Promise<Handler<ChunkTask<undefined>, ChunkResult>> {
  const generator = createGenerator(context.workspace, setup.table);
  const writer = await createTableWriter(context.workspace, setup);
  return ({ chunk, placement }) => deliverChunk(context, writer.encode(generator, chunk), placement);
}
