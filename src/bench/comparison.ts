import { badInput } from "../base/error.ts";
import { hasVariants } from "../batch/variants.ts";
import type { Registries } from "../connectors/connector.ts";
import type { ScanPlan } from "../scan/scan.ts";
import type { InputFormat } from "../schema/writer-options.ts";
import type { Table } from "../spec/dataset.ts";
import { FolderDestination } from "../storage/publish/destination.ts";
import type { Storage } from "../storage/storage.ts";
import { WorkerPool } from "../threads/pool.ts";
import { holdsVariantsAsJson } from "../verify/expected/variants.ts";
import { writeDataset } from "../write/file-output.ts";
import { checksumScan, withQuery } from "./checksum.ts";
import { type DuckDb, UnreadableError } from "./duckdb.ts";
import { expectationOf, type Input, withInput } from "./input.ts";
import { type Findings, measurementOf, repeat, type Timed, timed, timingOf } from "./measure.ts";
import type { Settings } from "./settings.ts";
import { type Case, casesOf, describeCase, type Sweeps } from "./sweeps.ts";
import { metered } from "./tallies.ts";
import type { BenchEngine, EngineResult, FormatResult, Measurement } from "./types.ts";
import { datasetOf, type Variant } from "./variants.ts";

export interface ComparisonSetup extends Settings {
  table: Table;
  registries: Registries;
  sweeps: Sweeps;
  duckDb?: DuckDb;
  signal?: AbortSignal;
  /** Called before the writing of each format, and before each of its cases. */
  onStep(step: string): void;
  onNote(note: string): void;
}

type Run = () => Promise<Timed<Findings>>;

/** Measures one table in one format after another, on the same threads. Close it after use. */
export class Comparison {
  readonly #setup: ComparisonSetup;
  /** By their number of threads. */
  readonly #pools = new Map<number, WorkerPool>();
  /** What the first format gave, which all the others must give too. */
  readonly #references = new Map<
    Case,
    { name: string; format: InputFormat; rows: number; checksum: string }
  >();

  constructor(setup: ComparisonSetup) {
    this.#setup = setup;
  }

  async measure(variant: Variant, folder: Storage): Promise<FormatResult> {
    const { registries, table, runs, signal, onStep } = this.#setup;
    const { name, format } = variant;
    onStep(`${name}: writing`);
    await this.#write(variant, folder);
    const writes = await repeat(runs, () => this.#write(variant, folder));
    const options = { expected: expectationOf(table), signal };
    const readings = await withInput(registries, folder.locate(table.name), format, options, (input) =>
      this.#read(name, input),
    );
    return { name, format, bytes: writes[0]!.result.byteLength, write: timingOf(writes), readings };
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#pools.values(), (pool) => pool.close()));
  }

  #poolOf(threads: number): WorkerPool {
    const { registries, signal } = this.#setup;
    let pool = this.#pools.get(threads);
    pool ??= new WorkerPool(registries.openers, { threads, signal }, { usesEveryThread: true });
    this.#pools.set(threads, pool);
    return pool;
  }

  /** Writes a file for each reader, since one thread reads a file of compressed text. */
  async #write(variant: Variant, folder: Storage) {
    const { table, parallel } = this.#setup;
    const pool = this.#poolOf(parallel);
    const destination = new FolderDestination(folder);
    try {
      const files = Math.min(parallel, table.rowCount);
      const run = await timed(() => writeDataset(datasetOf(table, variant), pool, destination, { files }));
      await destination.commit();
      return run;
    } catch (error) {
      // No thread may still be writing when the files are dropped.
      await this.close();
      throw error;
    } finally {
      await destination.release();
    }
  }

  async #read(name: string, input: Input): Promise<EngineResult[]> {
    const { duckDb, onNote, onStep } = this.#setup;
    const own = await this.#sweep("lakeproof", input, (test, plan) => {
      onStep(`${name}: ${describeCase(test)}`);
      const pool = this.#poolOf(test.parallel);
      return async () => {
        const run = await timed(() => metered(input.meter, () => checksumScan(pool, plan)));
        this.#checkAgrees(name, input.format, test, run.result);
        return run;
      };
    });
    if (!duckDb) return [own];
    try {
      const prepare = (test: Case, { scan }: ScanPlan) =>
        duckDb.prepare(input, scan, test.parallel, this.#references.get(test)!);
      return [own, await this.#sweep("duckdb", input, prepare)];
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error;
      onNote(error.message);
      return [own];
    }
  }

  async #sweep(
    engine: BenchEngine,
    input: Input,
    prepare: (test: Case, plan: ScanPlan) => Run,
  ): Promise<EngineResult> {
    const { sweeps, runs } = this.#setup;
    const results = new Map<Case, Measurement>();
    for (const test of casesOf(sweeps)) {
      const { parallel, columns, where } = test;
      const plan = await withQuery(input.plan, test, parallel);
      const run = prepare(test, plan);
      // Each number of readers starts with a full scan, which warms its threads up for the other cases.
      if (!columns && !where) await run();
      const conditions = { engine, parallel, columns: plan.scan.fields.length, where: where ?? null };
      results.set(test, measurementOf(conditions, await repeat(runs, run)));
    }
    const along = (cases: Case[]) => [...cases, sweeps.scan].map((test) => results.get(test)!);
    return {
      engine,
      scan: results.get(sweeps.scan)!,
      projection: along(sweeps.projection),
      selectivity: along(sweeps.selectivity),
      parallelism: along(sweeps.parallelism),
    };
  }

  /** JSON keeps no types, so variants that two formats hold in different ways are different values. */
  #changesVariants(first: InputFormat, second: InputFormat): boolean {
    const fields = this.#setup.table.columns.map(({ field }) => field);
    return first !== second && [first, second].some(holdsVariantsAsJson) && hasVariants(fields);
  }

  #checkAgrees(name: string, format: InputFormat, test: Case, { rows, checksum }: Findings): void {
    if (!this.#references.has(test)) this.#references.set(test, { name, format, rows, checksum: checksum! });
    const reference = this.#references.get(test)!;
    if (reference.rows === rows && this.#changesVariants(reference.format, format)) {
      this.#setup.onNote(
        `${reference.name} and ${name} hold variants in different ways, so their row counts were compared, but not their checksums.`,
      );
      return;
    }
    if (reference.rows === rows && reference.checksum === checksum) return;
    throw badInput(
      `The checksums differ for ${describeCase(test)}: ${reference.name} gives ${reference.checksum} over ` +
        `${reference.rows} rows, but ${name} gives ${checksum} over ${rows}. ` +
        "Write both formats, and find the values that differ with lakeproof verify.",
    );
  }
}
