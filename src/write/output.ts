import type { FormatName } from "../schema/writer-options.ts";
import type { Dataset } from "../spec/dataset.ts";
import type { Spec } from "../spec/load.ts";
import type { WorkerPool } from "../threads/pool.ts";
import type { FileLayout } from "./file-layout.ts";
import type { GenerateOptions, GenerateResult } from "./options.ts";
import type { DatasetPlan, RowPlan, TablePlan } from "./row-plan.ts";

export interface HadoopJob {
  /** In the names of the job's temporary files. */
  runId: string;
  /** Whether parts are named as Hadoop names them, directly in the output folder. */
  hadoopNames: boolean;
}

export interface Written<Receipt> {
  result: GenerateResult;
  /** What the commit needs to know. It survives `JSON.stringify`. */
  receipt: Receipt;
}

/** An output from before its first row until it is committed. `release` comes last, once nothing is writing. */
export interface PendingOutput<Receipt> {
  /** Where the rows go, where that is not the output itself. */
  places?: string[];
  /** Whatever else its mappers need to know, as plain data. */
  shared?: unknown;
  /** Writes all rows in this process. A Hadoop job has its mappers call `writeShard` instead. */
  write(): Promise<Written<Receipt>>;
  /** Takes the parts in order. The signal stops it, up to the first step that cannot be undone. */
  commit(receipts: Receipt[]): Promise<Partial<GenerateResult>>;
  release(): Promise<void>;
}

export interface OutputRun {
  dataset: DatasetPlan;
  pool: WorkerPool;
  options: GenerateOptions;
  job?: HadoopJob;
}

interface ShardRun extends OutputRun {
  job: HadoopJob;
  /** Those of the submitter's `PendingOutput`. */
  places: string[];
  shared?: unknown;
}

/** Files, Iceberg tables or a topic. */
export interface Output<Receipt = unknown> {
  /** Set where rows show as they are written, so that a second attempt would double them. */
  showsAtOnce?: boolean;
  /** Set if it reads a spec in a way of its own. */
  loadDataset?(spec: string | Spec, options: GenerateOptions): Promise<Dataset>;
  /** Set if rows that come without a spec need other types or a history here. Only their types may change. */
  tableOf?(rows: RowPlan, options: GenerateOptions): TablePlan;
  /** Set if it writes files: how those of a table are laid out, or those of its last append. */
  layoutOf?(table: TablePlan, format: FormatName, options: GenerateOptions): FileLayout;
  /** Makes every check that can be made before the first row. */
  prepare(run: OutputRun): Promise<PendingOutput<Receipt>>;
  writeShard(run: ShardRun): Promise<Written<Receipt>>;
}

/** Writes and commits all rows in this process, and closes the pool. After a failure, nothing new is left. */
export async function writeOutput(output: Output, run: OutputRun): Promise<GenerateResult> {
  const pending = await output.prepare(run);
  try {
    const { result, receipt } = await pending.write();
    const [committed] = await Promise.all([pending.commit([receipt]), run.pool.close()]);
    return { ...result, ...committed };
  } finally {
    await run.pool.close();
    await pending.release();
  }
}
