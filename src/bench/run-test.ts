import { Workspace } from "../batch/workspace.ts";
import type { Registries } from "../connectors/connector.ts";
import { listFiles } from "../scan/files/list-files.ts";
import type { PlanOptions } from "../scan/reading.ts";
import { byteCountOf } from "../scan/run.ts";
import type { StoredFile } from "../scan/scan.ts";
import type { InputFormat } from "../schema/writer-options.ts";
import { loadTable } from "../spec/load-table.ts";
import { WorkerPool } from "../threads/pool.ts";
import { checksumScan, withQuery } from "./checksum.ts";
import { checkDuckDbReaches, type DuckDb, openDuckDb } from "./duckdb.ts";
import { expectationOf, withInput } from "./input.ts";
import { type Findings, measurementOf, repeat, type Timed, timed } from "./measure.ts";
import { paddedColumnsOf } from "./padded-columns.ts";
import { queryOf } from "./query.ts";
import { rawScan } from "./read-bytes.ts";
import { settingsOf } from "./settings.ts";
import { createMeter, metered } from "./tallies.ts";
import { checkTestOptions } from "./test-options.ts";
import { prepareConversion } from "./to-arrow.ts";
import { BENCH_TESTS, type FileBenchOptions, type FileBenchResult } from "./types.ts";

/** A test that is ready to run on one place. */
interface Trial {
  files: StoredFile[];
  columns: number;
  where?: string;
  run(): Promise<Timed<Findings & Pick<FileBenchResult, "written">>>;
}

interface Context {
  registries: Registries;
  options: FileBenchOptions;
  parallel: number;
  pool: WorkerPool;
  duckDb?: DuckDb;
}

type UseTrial<T> = (trial: Trial) => Promise<T>;

async function withRawTrial<T>(place: string, { options, pool }: Context, use: UseTrial<T>): Promise<T> {
  const listing = await listFiles(place, { signal: options.signal });
  const meter = createMeter();
  const files = listing.files.map((file) => ({ ...file, meter }));
  const run = () => timed(() => metered(meter, () => rawScan(pool, files)));
  return use({ files, columns: 0, run }).finally(listing.release);
}

async function withScanTrial<T>(place: string, format: InputFormat, context: Context, use: UseTrial<T>) {
  const { registries, options, parallel, pool, duckDb } = context;
  const expected =
    options.types === undefined ? undefined : expectationOf(await loadTable(options.types, { dirty: 0 }));
  const reading: PlanOptions = { ...options, onProgress: undefined, expected };
  return withInput(registries, place, format, reading, async (input) => {
    const query = queryOf(input.plan.scan.fields, options);
    const plan = await withQuery(input.plan, query, parallel);
    const trial = { files: input.listed, columns: plan.scan.fields.length, where: query.where };
    const isUntyped = format === "csv" && !expected && options.schema === undefined;
    const padded = isUntyped
      ? await paddedColumnsOf(pool.contextFor(new Workspace(pool.kernels)), input.plan)
      : undefined;
    const scan = () => metered(input.meter, () => checksumScan(pool, plan, padded));
    if (options.test === "pq2arrow") {
      const source = { ...input, plan, pool, parallel };
      return use({
        ...trial,
        run: await prepareConversion(registries, place, source, await scan(), options),
      });
    }
    if (!duckDb) return use({ ...trial, run: () => timed(scan) });
    return use({ ...trial, run: duckDb.prepare(input, plan.scan, parallel, await scan()) });
  });
}

function withTrial<T>(place: string, context: Context, use: UseTrial<T>): Promise<T> {
  const format = BENCH_TESTS[context.options.test];
  return format ? withScanTrial(place, format, context, use) : withRawTrial(place, context, use);
}

export async function runTest(
  registries: Registries,
  place: string,
  options: FileBenchOptions,
): Promise<FileBenchResult> {
  const { parallel, runs, engine } = settingsOf(options);
  checkTestOptions(place, options);
  const { test, warmupInput, signal, onProgress } = options;
  if (engine === "duckdb") for (const each of [place, warmupInput ?? place]) checkDuckDbReaches(each);
  const pool = new WorkerPool(registries.openers, { threads: parallel, signal }, { usesEveryThread: true });
  const context: Context = { registries, options, parallel, pool };
  const announce = (step: string, stepsDone: number) =>
    onProgress?.({ step, stepsDone, stepCount: runs + 1 });
  try {
    if (engine === "duckdb") context.duckDb = await openDuckDb(signal);
    return await withTrial(place, context, async ({ files, columns, where = null, run }) => {
      announce("warm-up", 0);
      await (warmupInput === undefined ? run() : withTrial(warmupInput, context, (other) => other.run()));
      const results = await repeat(runs, (index) => {
        announce(`run ${index + 1}`, index + 1);
        return run();
      });
      const measurement = measurementOf({ engine, parallel, columns, where }, results);
      const { written } = results[0]!.result;
      const input = { files: files.length, bytes: byteCountOf(files) };
      const rows = BENCH_TESTS[test] ? measurement.rows : null;
      return { test, runs, ...input, ...measurement, rows, written };
    });
  } finally {
    context.duckDb?.close();
    await pool.close();
  }
}
