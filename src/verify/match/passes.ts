import type { PairingMode } from "#kernels/verify";
import { Workspace } from "../../batch/workspace.ts";
import type { ScanJobOptions } from "../../scan/options.ts";
import { runScan } from "../../scan/run.ts";
import type { ScanPlan } from "../../scan/scan.ts";
import type { ResultOf } from "../../threads/handlers.ts";
import type { WorkerPool } from "../../threads/pool.ts";
import type { ColumnPair } from "../cells/columns.ts";
import { addDigests, type Digest, emptyDigest } from "../cells/digest.ts";
import { type Expected, type ExpectedPlan, ordinalCountOf, slicesOf } from "../expected/expected.ts";
import type { RowFinding } from "../report/report.ts";
import type { Finder } from "./compare-rows.ts";
import { addFindings, type Findings, noFindings } from "./findings.ts";
import type { HashExpectedSetup } from "./hash-expected.ts";
import { createLedger } from "./ledger.ts";
import { changedTargetError, type Pairing } from "./pairing.ts";

const BATCHES_PER_TASK = 8;

/** What every pass over a target needs. */
export interface Subject {
  pool: WorkerPool;
  plan: ScanPlan;
  rows: ExpectedPlan;
  /** Opened on the main thread, in `workspace`. */
  expected: Expected;
  workspace: Workspace;
  /** How many rows should appear. */
  expectedCount: number;
  pairs: ColumnPair[];
  options: ScanJobOptions;
}

/** The result of comparing all cells under one way of matching rows. Examples are ordinals. */
export interface Comparison {
  finder: Finder;
  foundCount: number;
  findings: Findings;
  lost: RowFinding<number>;
  doubled: RowFinding<number>;
}

export function narrowed(plan: ScanPlan, pairs: ColumnPair[]): ScanPlan {
  const fields = pairs.map(({ found }) => found);
  return { ...plan, scan: { ...plan.scan, fields, readFields: fields } };
}

export async function compareCells(subject: Subject, finder: Finder): Promise<Comparison> {
  const { pool, plan: whole, rows, pairs, options } = subject;
  const plan = narrowed(whole, pairs);
  // With a limit, one thread reads the rows in order.
  if (finder.by !== "key") plan.scan.limit = Number.MAX_SAFE_INTEGER;
  const ledger = createLedger(new Workspace(pool.kernels), ordinalCountOf(rows));
  const findings = noFindings(pairs.length);
  const foundCount = await runScan(
    pool,
    plan,
    {
      kind: "compareRows",
      setup: { scan: plan.scan, rows, pairs, finder },
      receive: (more, ordinals) => (more ? addFindings(findings, more) : ledger.enter(ordinals)),
    },
    options,
  );
  if (finder.by === "content" && foundCount !== finder.ordinals.length) throw changedTargetError();
  const doubled = ledger.doubled();
  const seenCount = foundCount - findings.extraCount - findings.unfiltered.count - doubled.count;
  if (seenCount === subject.expectedCount)
    return { finder, foundCount, findings, lost: { count: 0, examples: [] }, doubled };
  // Only now does it matter which of the rows that were not seen should have appeared.
  await readPresence(subject, ledger.setPresence);
  return { finder, foundCount, findings, lost: ledger.lost(), doubled };
}

async function hashExpected(
  { pool, rows, pairs }: Pick<Subject, "pool" | "rows" | "pairs">,
  gives: HashExpectedSetup["gives"],
  receive: (result: ResultOf<"hashExpected">, firstOrdinal: number) => void,
): Promise<void> {
  function* assignments() {
    for (const task of slicesOf(rows, BATCHES_PER_TASK))
      yield { task, receive: (result: ResultOf<"hashExpected">) => receive(result, task.firstOrdinal) };
  }
  const inline = ordinalCountOf(rows) <= rows.segments[0]!.batchRows * BATCHES_PER_TASK;
  const setup = { rows, pairs, gives };
  await pool.run({ kind: "hashExpected", setup, results: "small", inline }, assignments());
}

/** Tells which rows should appear, unless all should. */
export async function readPresence(
  subject: Subject,
  receive: (firstOrdinal: number, presence: Uint8Array) => void,
): Promise<void> {
  if (subject.expected.presence)
    await hashExpected({ ...subject, pairs: [] }, "presence", ({ bytes }, first) => receive(first, bytes));
}

function hashFound(
  { pool, plan: whole, pairs, options }: Subject,
  listsRows: boolean,
  receive: (digest: Digest | undefined, hashes: Uint8Array) => void,
): Promise<number> {
  const plan = narrowed(whole, pairs);
  const setup = { scan: plan.scan, pairs, listsRows };
  return runScan(pool, plan, { kind: "hashFound", setup, receive }, options);
}

export async function digestFound(subject: Subject): Promise<Digest> {
  let sum = emptyDigest(subject.pairs.length);
  await hashFound(subject, false, (digest) => {
    sum = addDigests(sum, digest!);
  });
  return sum;
}

export async function digestExpected(subject: Pick<Subject, "pool" | "rows" | "pairs">): Promise<Digest> {
  let sum = emptyDigest(subject.pairs.length);
  await hashExpected(subject, "digest", ({ digest }) => {
    sum = addDigests(sum, digest);
  });
  return sum;
}

/** Pairs rows that agree in the columns of `pairs`. */
export async function pairRound(
  subject: Subject,
  pairing: Pairing,
  pairs: ColumnPair[],
  mode: PairingMode,
): Promise<void> {
  await hashExpected({ ...subject, pairs }, "hashes", ({ bytes }, first) =>
    pairing.setExpected(first, bytes),
  );
  const pair = pairing.startRound(mode);
  await hashFound({ ...subject, pairs }, true, (_, hashes) => pair(hashes));
}
