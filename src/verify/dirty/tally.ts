import { setImmediate as nextTurn } from "node:timers/promises";
import { sumBy } from "../../base/sum.ts";
import { splitRows } from "../../batch/row-range.ts";
import { Workspace } from "../../batch/workspace.ts";
import { createDirtPicker } from "../../generate/dirt.ts";
import { positionRange } from "../../generate/positions.ts";
import type { FormatName } from "../../schema/writer-options.ts";
import type { Table } from "../../spec/dataset.ts";
import { faultsIn } from "../../spec/dirty/hold.ts";
import { kindsOf } from "../../spec/dirty/kinds.ts";
import { type DirtyKindReport, MOST_EXAMPLES, type Outcome, type RowFinding } from "../report/report.ts";
import type { OrdinalCounts } from "./key-counts.ts";

const ROWS_AT_ONCE = 1 << 16;

export interface Tally {
  format: FormatName;
  kinds: DirtyKindReport[];
  /** In a quarantine: the further copies of dirty rows, and the clean rows. */
  doubled: RowFinding<number>;
  clean: RowFinding<number>;
  /** Keys that were found though the format never holds them, since their rows repeat another key. */
  impossibleKeys: number;
}

export interface TallySetup {
  table: Table;
  expect: Outcome;
  counts: OrdinalCounts;
  signal?: AbortSignal;
}

function noRows(): RowFinding<number> {
  return { count: 0, examples: [] };
}

function addRow(finding: RowFinding<number>, row: number, copies = 1): void {
  finding.count += copies;
  if (finding.examples.length < MOST_EXAMPLES) finding.examples.push(row);
}

/** Goes through the dirty rows as a format holds them, and looks each one's key up among those that were found. */
async function tallyIn(
  format: FormatName,
  { table, expect, counts: found, signal }: TallySetup,
): Promise<Tally> {
  const { firstRow, rowCount } = table;
  const dirt = { ...table.wantedDirt!, faults: faultsIn(table, format) };
  const picker = createDirtPicker(new Workspace(), dirt);
  const kinds = new Map(kindsOf(dirt).map((kind) => [kind, { kind, rowCount: 0, slipped: noRows() }]));
  const counts = found.clone();
  const [doubled, clean] = [noRows(), noRows()];
  let impossibleKeys = 0;
  for (const { start, count } of splitRows({ start: firstRow, count: rowCount }, ROWS_AT_ONCE)) {
    await nextTurn();
    signal?.throwIfAborted();
    for (const { row, fault, original } of picker.dirtyRows(positionRange(start, count))) {
      const ordinal = (original ?? row) - firstRow;
      const copies = counts.get(ordinal);
      const isRepeat = original !== undefined;
      if (isRepeat && found.get(row - firstRow) > 0) impossibleKeys++;
      // In the clean table, the first copy of a repeated key is the original's.
      const isFound = copies > Number(isRepeat && expect === "clean");
      if (isFound) counts.set(ordinal, isRepeat ? copies - 1 : 0);
      if (!isRepeat && copies > 1) addRow(doubled, row, copies - 1);
      const report = kinds.get(fault.kind)!;
      report.rowCount++;
      if (isFound === (expect === "clean")) addRow(report.slipped, row);
    }
  }
  if (expect === "rejected")
    for (const ordinal of counts.ordinals()) addRow(clean, firstRow + ordinal, counts.get(ordinal));
  return { format, kinds: [...kinds.values()], doubled, clean, impossibleKeys };
}

/** The information, in nats, that it takes to say which of a kind's rows slipped through. It is 0 for all or none. */
function entropyOf({ rowCount, slipped }: DirtyKindReport): number {
  const parts = [slipped.count, rowCount - slipped.count];
  if (parts.includes(0)) return 0;
  // The first term pays for stating the share (Schwarz's criterion), lest more kinds always fit better.
  return Math.log(rowCount) / 2 + sumBy(parts, (count) => count * Math.log(rowCount / count));
}

/**
 * How badly a format's kinds explain the target. A pipeline mostly treats the rows of one kind alike, so under the
 * wrong format's kinds it seems to treat them at random.
 */
function misfitOf({ kinds, clean }: Tally): number {
  return clean.count + sumBy(kinds, entropyOf);
}

/** The tally under that one of the formats which explains the target best, and among equals the first. */
export async function tallyKinds(formats: FormatName[], setup: TallySetup): Promise<Tally> {
  const tallies: Tally[] = [];
  for (const format of formats) {
    const tally = await tallyIn(format, setup);
    if (tally.impossibleKeys + misfitOf(tally) === 0) return tally;
    tallies.push(tally);
  }
  return tallies.toSorted(
    (first, second) => first.impossibleKeys - second.impossibleKeys || misfitOf(first) - misfitOf(second),
  )[0]!;
}
