import { BUCKET_COUNT } from "#kernels/verify";
import { conflict, type LakeproofError } from "../../base/error.ts";
import { Workspace } from "../../batch/workspace.ts";
import type { ScanJobOptions } from "../../scan/options.ts";
import { runScan } from "../../scan/run.ts";
import type { ScanPlan } from "../../scan/scan.ts";
import type { Field } from "../../schema/types.ts";
import { OverflowFile } from "../../storage/overflow-file.ts";
import type { WorkerPool } from "../../threads/pool.ts";
import { type SharedSpillFile, type SpillFile, shareSpillFile } from "../../write/scanned/spill.ts";
import type { ColumnPair } from "../cells/columns.ts";
import type { ProjectedColumn } from "../expected/projection.ts";
import { addFindings, noFindings } from "../match/findings.ts";
import type { JoinResult, JoinSetup } from "./join.ts";
import { groupPartitions, PartitionedRows } from "./partitions.ts";
import { addRowFinding, noRowFindings, UNJOINED } from "./row-findings.ts";
import type { BySide, Side, SideName } from "./side.ts";
import { BUCKETS_BYTES, type SumPiece } from "./sum-rows.ts";

const SIDES = ["expected", "found"] as const;

/** What every pass over the two tables needs. */
export interface Tables {
  pool: WorkerPool;
  /** Of the target. */
  plan: ScanPlan;
  expected: { plan: ScanPlan; columns: ProjectedColumn[] };
  pairs: ColumnPair[];
  options: ScanJobOptions;
}

/** What the first pass tells. */
export interface Sums {
  rowCounts: BySide<number>;
  /** For each pair, whether the two sides have the same values; with a key, under the same keys. */
  isIntact: boolean[];
  /** A byte for each bucket: 1 if its rows differ, or have a null or repeated key. */
  suspects: Uint8Array;
}

/** One side's rows from the suspect buckets. */
export interface Suspects {
  rows: PartitionedRows;
  /** For each block, the number of the first row that was read for it. */
  firstRows: number[];
  /** How many rows were read, suspect or not. */
  readCount: number;
}

/** Which rows the second pass spills, in what order, and where. */
export interface Spilling extends Pick<Sums, "suspects"> {
  key: number[];
  /** Without it, the user has named no key: this one only pairs the rows that have no equal. */
  isKeyed: boolean;
  file: SharedSpillFile;
}

/** A join that has been run. */
export interface Joined {
  pool: WorkerPool;
  spilling: Spilling;
  suspects: BySide<Suspects>;
  job: Omit<JoinSetup, "spills">;
  result: JoinResult;
  /** The places among the job's pairs of the key that the user named. */
  key: number[];
  /** How many of each kind to show. With 0, no value is shown at all. */
  exampleCount: number;
}

export function changedTableError(): LakeproofError {
  return conflict("A table changed while it was being read. Compare the two once nothing writes to them.");
}

export async function withTemporaryFile<T>(
  work: (file: SpillFile) => Promise<T>,
  { pool }: Tables,
): Promise<T> {
  const file = new OverflowFile();
  try {
    return await work(file);
  } catch (error) {
    // No thread may still write to the descriptor once it is closed, and free to be given out again.
    await pool.close();
    throw error;
  } finally {
    file.close();
  }
}

/** A filter and deletes still need the other columns that the plan reads. */
function withFields(plan: ScanPlan, fields: Field[]): ScanPlan {
  const { scan } = plan;
  const others = scan.filter || scan.masks ? scan.readFields : [];
  const further = others.filter(({ name }) => !fields.some((field) => field.name === name));
  return {
    ...plan,
    scan: { ...scan, fields, readFields: further.length > 0 ? [...fields, ...further] : fields },
  };
}

function planSide(tables: Tables, name: SideName, key: number[]): { plan: ScanPlan; side: Side } {
  const { pairs, expected } = tables;
  if (name === "found") {
    const plan = withFields(
      tables.plan,
      pairs.map(({ found }) => found),
    );
    return { plan, side: { name, scan: plan.scan, pairs, key } };
  }
  const columns = new Map(expected.columns.map((column) => [column.field.name, column]));
  const projection = pairs.map((pair) => columns.get(pair.expected.name)!);
  const sources = new Set(projection.map(({ path }) => path[0]));
  const plan = withFields(
    expected.plan,
    expected.plan.scan.fields.filter((field) => sources.has(field.name)),
  );
  return { plan, side: { name, scan: plan.scan, pairs, key, projection } };
}

async function flagBadKeys(pool: WorkerPool, keys: PartitionedRows, suspects: Uint8Array): Promise<void> {
  function receive(flags: Uint8Array | undefined): void {
    for (let bucket = 0; flags && bucket < BUCKET_COUNT; bucket++) suspects[bucket]! |= flags[bucket]!;
  }
  const tasks = groupPartitions([keys]).map((group) => ({ task: keys.chunksOf(group), receive }));
  await pool.run(
    { kind: "findBadKeys", setup: keys.spill, results: "small", inline: tasks.length === 1 },
    tasks,
  );
}

/** Reads both tables once. `keyFile` takes the hashes of the expected keys, and is given if there is a key. */
export async function sumTables(tables: Tables, key: number[], keyFile?: SpillFile): Promise<Sums> {
  const { pool, pairs, options } = tables;
  const workspace = new Workspace(pool.kernels);
  const { scratch, kernels } = workspace;
  const totals = workspace.filled(BUCKETS_BYTES, 0);
  const columnTotals = pairs.map(() => 0n);
  const keys = keyFile && new PartitionedRows(keyFile);

  function sumSide(name: SideName, sign: bigint, file?: SpillFile): Promise<number> {
    const { plan, side } = planSide(tables, name, key);
    return runScan(
      pool,
      plan,
      {
        kind: "sumRows",
        setup: { side, keyFile: file && shareSpillFile(file) },
        receive(piece, bytes) {
          if ("block" in piece) return keys!.add(piece.block);
          for (const [column, sum] of piece.columnSums.entries()) columnTotals[column]! += sum * sign;
          scratch.scoped(() => kernels.addBuckets(workspace.copyIn(bytes).address, sign, totals));
        },
      },
      options,
    );
  }

  const rowCounts = { expected: await sumSide("expected", 1n, keyFile), found: await sumSide("found", -1n) };
  const flags = scratch.allocate(BUCKET_COUNT);
  kernels.flagBuckets(totals, flags);
  const suspects = workspace.copyOut({ address: flags, length: BUCKET_COUNT });
  if (keys) await flagBadKeys(pool, keys, suspects);
  return { rowCounts, isIntact: columnTotals.map((total) => BigInt.asUintN(64, total) === 0n), suspects };
}

/** The sum of each column's hashes on one side, whatever rows they are in. */
export async function sumColumns(tables: Tables, name: SideName): Promise<bigint[]> {
  const { plan, side } = planSide(tables, name, []);
  const totals = tables.pairs.map(() => 0n);
  function receive(piece: SumPiece): void {
    if ("columnSums" in piece) for (const [column, sum] of piece.columnSums.entries()) totals[column]! += sum;
  }
  await runScan(tables.pool, plan, { kind: "sumRows", setup: { side }, receive }, tables.options);
  return totals.map((total) => BigInt.asUintN(64, total));
}

/** Reads one table again, and spills the rows of the suspect buckets by the partitions of `key`. */
export async function spillSide(
  tables: Tables,
  name: SideName,
  { key, isKeyed, suspects, file }: Spilling,
): Promise<Suspects> {
  const { plan, side } = planSide(tables, name, key);
  const spilled: Suspects = { rows: new PartitionedRows(file), firstRows: [], readCount: 0 };
  await runScan(
    tables.pool,
    plan,
    {
      kind: "spillSuspects",
      setup: { side, isKeyed, suspects, file },
      receive({ block, readCount }) {
        if (block) {
          spilled.rows.add(block);
          spilled.firstRows.push(spilled.readCount);
        }
        spilled.readCount += readCount;
      },
    },
    tables.options,
  );
  return spilled;
}

export async function spillSuspects(
  tables: Tables,
  { rowCounts }: Sums,
  spilling: Spilling,
): Promise<BySide<Suspects>> {
  const expected = await spillSide(tables, "expected", spilling);
  const found = await spillSide(tables, "found", spilling);
  if (expected.readCount !== rowCounts.expected || found.readCount !== rowCounts.found)
    throw changedTableError();
  return { expected, found };
}

export async function joinSuspects(
  pool: WorkerPool,
  { expected, found }: BySide<Suspects>,
  job: Omit<JoinSetup, "spills">,
): Promise<JoinResult> {
  const rows = { expected: noRowFindings(), found: noRowFindings() };
  const total: JoinResult = { findings: noFindings(job.compared.length), rows, guessCount: 0, output: [] };

  function receive(result: JoinResult): void {
    addFindings(total.findings, result.findings);
    for (const side of SIDES)
      for (const kind of UNJOINED) addRowFinding(rows[side][kind], result.rows[side][kind]);
    total.guessCount += result.guessCount;
    total.output.push(...result.output);
  }

  const groups = groupPartitions([expected.rows, found.rows]);
  function* assignments() {
    for (const group of groups)
      yield { task: { expected: expected.rows.chunksOf(group), found: found.rows.chunksOf(group) }, receive };
  }
  const setup = { ...job, spills: { expected: expected.rows.spill, found: found.rows.spill } };
  await pool.run({ kind: "joinRows", setup, results: "small", inline: groups.length === 1 }, assignments());
  return total;
}
