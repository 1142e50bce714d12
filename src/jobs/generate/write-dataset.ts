import { Workspace } from "../../batch/workspace.ts";
import { sumBy } from "../../schema/sum.ts";
import type { Dataset } from "../../spec/dataset.ts";
import type { Spec } from "../../spec/load.ts";
import { loadForFormat } from "../load.ts";
import type { WorkerPool } from "../pool/pool.ts";
import type { Destination } from "../sink/destination.ts";
import { checkOptionsFor, type GenerateOptions, type GenerateResult } from "./options.ts";
import { rowsForSize } from "./size.ts";
import { prepareTable, type TableJob } from "./table-job.ts";
import { Tally } from "./tally.ts";

/** The dataset, with the row count that `size` comes to if there is one. */
export async function loadSized(
  spec: string | Spec,
  pool: WorkerPool,
  options: GenerateOptions,
): Promise<Dataset> {
  let { rowCount } = options;
  if (options.size !== undefined) {
    rowCount = await rowsForSize(spec, options, options.size, pool.kernels);
    options.onSized?.(rowCount);
  }
  const { dataset, notes } = await loadForFormat(spec, { ...options, rowCount });
  for (const note of notes) options.onNote?.(note);
  return dataset;
}

/** Writes every table to the destination, and leaves it to the caller to commit. Iceberg tables commit themselves. */
export async function writeDataset(
  dataset: Dataset,
  pool: WorkerPool,
  destination: Destination,
  options: GenerateOptions,
): Promise<GenerateResult> {
  checkOptionsFor(dataset, options);
  if (dataset.format === "iceberg") {
    return (await import("../iceberg/write-tables.ts")).generateTables(dataset, pool, options);
  }
  const run = { pool, destination, workspace: new Workspace(pool.kernels), format: dataset.format, options };
  const jobs: TableJob[] = [];
  for (const table of dataset.tables) jobs.push(await prepareTable(run, table));
  const rowCount = sumBy(jobs, (job) => job.rowCount);
  const tally = new Tally(rowCount, options.onProgress);
  for (const job of jobs) await job.write(tally);
  return tally.result;
}
