import { isDeepStrictEqual } from "node:util";
import { countOf } from "../../base/units.ts";
import { Workspace } from "../../batch/workspace.ts";
import { createChangeModel } from "../../generate/changes/model.ts";
import { positionRange } from "../../generate/positions.ts";
import { runScan } from "../../scan/run.ts";
import { createDeliveryFinder, rowCountAsOf } from "../../spec/changes/timeline.ts";
import type { ColumnPair } from "../cells/columns.ts";
import { ordinalCountOf } from "../expected/expected.ts";
import { createLedger } from "../match/ledger.ts";
import { chooseKey } from "../match/match.ts";
import { digestExpected, digestFound, narrowed, type Subject } from "../match/passes.ts";
import type { MergeCause, MergeExample, RowFinding } from "../report/report.ts";
import type { Summary } from "../report/summarize.ts";
import { keyOfRow } from "./row-keys.ts";
import { addTraces, joinFindings, noTraces, type Trace } from "./traces.ts";

/** Where inserts and deletes cancel out, every batch has as many rows, and each one tried takes a pass. */
const MOST_BATCHES_TRIED = 3;

/** Gives the expected rows after another batch, under the same options. */
export type RowsAsOf = (batch: number) => Promise<Subject["rows"]>;

/** The columns that can tell a row's version: those without a loss of their own. Those that differ most come first. */
function tellingColumns({ pairs }: Subject, { columns }: Summary) {
  return pairs
    .map((pair, place) => ({ pair: { ...pair, accepted: [] }, ...columns[place]! }))
    .filter(({ causes, accepted }) => causes.length === 0 && accepted.length === 0)
    .sort((one, other) => (other.differenceCount ?? 0) - (one.differenceCount ?? 0));
}

/** The nearest batch after which the table would be just as it is found. */
async function findOtherBatch(subject: Subject, foundCount: number, rowsAsOf: RowsAsOf) {
  const { timeline, asOf = 0 } = subject.rows.state!.changes;
  const candidates = [...Array(timeline.batches + 1).keys()]
    .filter(
      (batch) => batch !== asOf && (subject.rows.isFiltered || rowCountAsOf(timeline, batch) === foundCount),
    )
    .sort((one, other) => Math.abs(one - asOf) - Math.abs(other - asOf))
    .slice(0, MOST_BATCHES_TRIED);
  if (candidates.length === 0) return undefined;
  const found = await digestFound(subject);
  for (const batch of candidates)
    if (isDeepStrictEqual(found, await digestExpected({ ...subject, rows: await rowsAsOf(batch) })))
      return batch;
  return undefined;
}

async function traceRows({ pool, plan: whole, rows, options }: Subject, pairs: ColumnPair[]) {
  const plan = narrowed(whole, pairs);
  const rightRows = createLedger(new Workspace(pool.kernels), ordinalCountOf(rows));
  const traces = noTraces();
  await runScan(
    pool,
    plan,
    {
      kind: "traceRows",
      setup: { scan: plan.scan, rows, pairs },
      receive: (more, ordinals) => (more ? addTraces(traces, more) : rightRows.enter(ordinals)),
    },
    options,
  );
  return { traces, copies: rightRows.doubled() };
}

function traceCopies(
  { workspace, rows }: Subject,
  { count, examples }: RowFinding<number>,
): RowFinding<Trace> {
  const { seed, changes } = rows.state!;
  const model = createChangeModel(workspace, seed, changes);
  const deliveryOf = createDeliveryFinder(changes.timeline);
  const traceOf = (row: number) => {
    const { versions } = model.versionsAsOf(changes.asOf!, positionRange(row, 1));
    return { row, found: deliveryOf(row, Number(workspace.view.getBigUint64(versions, true))) };
  };
  return { count, examples: examples.map(traceOf) };
}

function exampleOf(subject: Subject, trace: Trace): MergeExample {
  const row = subject.rows.segments[0]!.start + trace.row;
  return { ...trace, row, key: keyOfRow(subject, row) };
}

async function causesInRows(subject: Subject, doubledCount: number): Promise<MergeCause[]> {
  const place = chooseKey(subject);
  if (place === undefined) return [];
  const key = subject.pairs[place]!;
  const { traces, copies } = await traceRows(subject, [...subject.pairs.toSpliced(place, 1), key]);
  // A row that fits both a missed update and an overtaken one counts for the cause with more unambiguous rows.
  const missesUpdates = traces.missed.count > traces.overtaken.count;
  const missed =
    doubledCount > copies.count ? "missed, or appended beside the row that it replaces" : "missed";
  const causes: [MergeCause["kind"], RowFinding<Trace>, string][] = [
    [
      "missed-update",
      missesUpdates ? joinFindings(traces.missed, traces.maybeMissed) : traces.missed,
      `an update was ${missed}`,
    ],
    [
      "older-version",
      missesUpdates ? traces.overtaken : joinFindings(traces.overtaken, traces.maybeOvertaken),
      "an older version won",
    ],
    ["deleted-row", traces.deleted, "a deleted row came back, or never went"],
    ["duplicate", traceCopies(subject, copies), "a duplicate was applied"],
  ];
  return causes
    .filter(([, { count }]) => count > 0)
    .sort(([, one], [, other]) => other.count - one.count)
    .map(([kind, { count, examples }, what]) => ({
      kind,
      description: `${what}, in ${countOf(count, "row")}`,
      count,
      examples: examples.map((trace) => exampleOf(subject, trace)),
    }));
}

/** What went wrong in merging a feed, if the table differs from that after its batch. */
export async function findMergeCauses(
  whole: Subject,
  summary: Summary,
  rowsAsOf: RowsAsOf,
): Promise<MergeCause[]> {
  const { found, lost, doubled, extra, unfiltered } = summary.rows;
  const columns = tellingColumns(whole, summary);
  const differs =
    [lost, doubled, extra, unfiltered].some((finding) => finding?.count) ||
    columns.some(({ verdict }) => verdict === "different");
  if (!differs || columns.length === 0) return [];
  const subject = { ...whole, pairs: columns.map(({ pair }) => pair) };
  const batch = await findOtherBatch(subject, found, rowsAsOf);
  if (batch === undefined) return causesInRows(subject, doubled.count);
  const description = `the table is that of batch ${batch}, not of batch ${whole.rows.state!.changes.asOf}`;
  return [{ kind: "other-batch", description, batch, examples: [] }];
}
