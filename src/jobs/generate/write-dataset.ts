import { rowsWithin } from "../../batch/row-source.ts";
import { Workspace } from "../../batch/workspace.ts";
import { shapeOf } from "../../generate/generator.ts";
import type { FormatName } from "../../schema/writer-options.ts";
import type { Dataset, Table } from "../../spec/dataset.ts";
import type { Destination } from "../sink/destination.ts";
import { assignFile } from "../sink/file-sink.ts";
import { SINGLE_FILE } from "../sink/ownership.ts";
import type { WorkerPool } from "../pool/pool.ts";
import type { GenerateOptions, GenerateResult } from "./options.ts";
import { type Part, partCountOf, partName, partsOf } from "./parts.ts";
import { Tally } from "./tally.ts";
import { createTableWriter } from "./write-rows.ts";

/** One thread makes this much in less time than another takes to get ready. */
const INLINE_BYTES = 4 << 20;

interface Run {
  pool: WorkerPool;
  destination: Destination;
  /** For planning and footers. */
  workspace: Workspace;
  format: FormatName;
  options: GenerateOptions;
}

interface TableJob {
  rowCount: number;
  write(tally: Tally): Promise<void>;
}

/** Makes every check that can be made before the first row. */
async function prepareTable(run: Run, table: Table): Promise<TableJob> {
  const { pool, destination, format, options } = run;
  const { name } = table;
  const parts = partsOf(table, options);
  const rowCount = parts.reduce((sum, part) => sum + part.rows.count, 0);
  const setup = { table, format };
  const writer = await createTableWriter(run.workspace, setup);
  const isSingle = options.files === undefined && !options.shard;
  const pathOf = ({ index }: Part) => (isSingle ? name : `${name}/${partName(index)}`) + writer.extension;
  const layout = isSingle ? SINGLE_FILE : `${partCountOf(options)}-parts`;
  const claim = { name, format, layout, part: options.shard?.index, overwrite: options.overwrite ?? false };
  const createFile = await destination.claim(claim, parts.map(pathOf));

  async function* assignParts(tally: Tally) {
    for (const part of parts) {
      const file = await createFile(pathOf(part), part.index);
      yield* assignFile({
        file,
        frame: writer.startFile(),
        chunks: writer.planChunks(part.rows),
        rowsOf: () => undefined,
        onWritten: (byteLength, chunk) => tally.addBytes(byteLength, chunk),
        onClosed: (_, byteLength) =>
          tally.addFile({ path: file.location, rowCount: part.rows.count, byteLength }),
      });
    }
  }
  const results = destination.writesAtOffsets ? "small" : "large";
  const inline = rowCount <= rowsWithin(INLINE_BYTES, shapeOf(table).sizes);
  return {
    rowCount,
    write: (tally) => pool.run({ kind: "writeRows", setup, results, inline }, assignParts(tally)),
  };
}

/** Writes every table to the destination, and leaves it to the caller to commit. */
export async function writeDataset(
  { tables, format }: Dataset,
  pool: WorkerPool,
  destination: Destination,
  options: GenerateOptions,
): Promise<GenerateResult> {
  const run = { pool, destination, workspace: new Workspace(pool.kernels), format, options };
  const jobs: TableJob[] = [];
  for (const table of tables) jobs.push(await prepareTable(run, table));
  const rowCount = jobs.reduce((sum, job) => sum + job.rowCount, 0);
  const tally = new Tally(rowCount, options.onProgress);
  for (const job of jobs) await job.write(tally);
  return tally.result;
}
