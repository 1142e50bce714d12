import { sumBy } from "../../base/sum.ts";
import type { Address } from "../../batch/arena.ts";
import { splitRows } from "../../batch/row-range.ts";
import { selectionOf, take } from "../../batch/select.ts";
import { type Batch, sliceVector, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { positionList, positionRange } from "../../generate/positions.ts";
import type { ColumnPair } from "../cells/columns.ts";
import type { Expected, ExpectedPlan } from "../expected/expected.ts";
import { MOST_EXAMPLES } from "../report/report.ts";
import { shortened, textOf } from "../report/show.ts";
import { countExcuse, type Findings, MOST_SAMPLES, noFindings } from "./findings.ts";
import { type Cells, openCellComparer } from "./unequal-cells.ts";

/** A thread keeps no more samples of a column once those it has are this long, since one may be a megabyte. */
const MOST_SAMPLE_LENGTH = 1 << 20;

/** Found rows whose expected rows lie in one segment. */
interface Matches {
  segment: number;
  count: number;
  /** The uint32 slot of each in the found batch, and its uint64 row number. */
  slots: Address;
  rowNumbers: Address;
  /** A byte for each row of the found batch, to be set where a cell differs without excuse. */
  differs?: Address;
}

/**
 * Holds found rows against the expected ones, cell by cell.
 * `sampleCounts` says how many samples of each column the thread has taken so far, and is kept up to date.
 */
export function createComparer(
  workspace: Workspace,
  plan: Pick<ExpectedPlan, "segments" | "isFiltered">,
  source: Pick<Expected, "read" | "presence">,
  pairs: ColumnPair[],
  sampleCounts = pairs.map(() => 0),
) {
  const { kernels, scratch } = workspace;
  const foundColumns = pairs.map((pair) => openCellComparer(workspace, pair));
  const names = pairs.map(({ expected }) => expected.name);
  const sampleLengths = pairs.map(() => 0);
  let gathered = noFindings(pairs.length);

  /** The findings that have gathered since the last call. */
  function takeFindings(): Findings {
    const findings = gathered;
    gathered = noFindings(pairs.length);
    sampleLengths.fill(0);
    return findings;
  }

  /** `ordinals` has a uint32 for each row. A row is extra if none is expected under its ordinal, which it then loses. */
  function compare(batch: Batch, ordinals: Address, differs?: Address): void {
    const slots = scratch.allocate(batch.rowCount * 4);
    const rowNumbers = scratch.allocate(batch.rowCount * 8);
    let extraCount = batch.rowCount;
    // Unfiltered rows lose their ordinals too, but are not shown as extra.
    const extraOrdinals = plan.isFiltered ? copyOf(ordinals, batch.rowCount * 4) : ordinals;
    for (const [segment, whole] of plan.segments.entries()) {
      const range = [BigInt(whole.start), whole.count, whole.base] as const;
      let matched = kernels.selectOrdinals(ordinals, batch.rowCount, ...range, slots, rowNumbers);
      const presence = matched > 0 && source.presence?.(segment, positionList(rowNumbers, matched));
      if (presence && plan.isFiltered) extraCount -= noteUnfiltered(presence, rowNumbers, matched);
      if (presence) matched = kernels.dropAbsentRows(presence, matched, slots, rowNumbers, ordinals);
      extraCount -= matched;
      for (const { start, count } of splitRows({ start: 0, count: matched }, whole.batchRows)) {
        const matches = {
          segment,
          count,
          slots: slots + start * 4,
          rowNumbers: rowNumbers + start * 8,
          differs,
        };
        scratch.scoped(() => compareMatches(matches, batch));
      }
    }
    gathered.extraCount += extraCount;
    if (extraCount > 0) showExtraRows(batch, extraOrdinals);
  }

  function copyOf(source: Address, length: number): Address {
    const copy = scratch.allocate(length);
    workspace.bytes.copyWithin(copy, source, source + length);
    return copy;
  }

  /** Gives how many of the rows should not appear. */
  function noteUnfiltered(presence: Address, rowNumbers: Address, rowCount: number): number {
    const absence = scratch.allocate(rowCount);
    kernels.oppositeFlags(presence, rowCount, absence);
    const { indices, count } = selectionOf(workspace, absence, rowCount);
    const { unfiltered } = gathered;
    unfiltered.count += count;
    for (let done = 0; done < count && unfiltered.examples.length < MOST_EXAMPLES; done++)
      unfiltered.examples.push(rowAt(rowNumbers, workspace.uint32At(indices, done)));
    return count;
  }

  function rowAt(rowNumbers: Address, index: number): number {
    return Number(workspace.view.getBigUint64(rowNumbers + index * 8, true));
  }

  function compareMatches(matches: Matches, batch: Batch): void {
    const { segment, count, slots, rowNumbers } = matches;
    const rows = kernels.areConsecutive(rowNumbers, count)
      ? positionRange(rowAt(rowNumbers, 0), count)
      : positionList(rowNumbers, count);
    const first = workspace.uint32At(slots, 0);
    const hasGaps = workspace.uint32At(slots, count - 1) - first >= count;
    const matched = (vector: Vector) =>
      hasGaps ? take(workspace, vector, { indices: slots, count }) : sliceVector(vector, first, count);
    for (const [column, expected] of source.read(segment, rows, names).columns.entries())
      scratch.scoped(() =>
        compareCells(matches, column, { expected, found: matched(batch.columns[column]!) }),
      );
  }

  function compareCells(
    { segment, slots, rowNumbers, differs }: Matches,
    column: number,
    cells: Cells,
  ): void {
    const findings = gathered.columns[column]!;
    const { differing, valueAt } = foundColumns[column]!;
    const { indices, count } = differing(cells, (loss, excused) => countExcuse(findings, loss, excused));
    findings.differenceCount += count;
    if (differs) {
      const differingSlots = scratch.allocate(count * 4);
      kernels.gatherFixed(slots, 4, indices, count, differingSlots);
      kernels.scatterByte(differingSlots, count, 1, differs);
    }
    for (let done = 0; done < count && wantsSamples(column); done++) {
      const index = workspace.uint32At(indices, done);
      const found = valueAt(cells.found, index);
      findings.samples.push({ segment, row: rowAt(rowNumbers, index), found });
      sampleCounts[column]!++;
      sampleLengths[column]! += textOf(found).length;
    }
  }

  function wantsSamples(column: number): boolean {
    return sampleCounts[column]! < MOST_SAMPLES && sampleLengths[column]! < MOST_SAMPLE_LENGTH;
  }

  function showExtraRows({ rowCount, columns }: Batch, ordinals: Address): void {
    const { extraRows } = gathered;
    const expectedCount = sumBy(plan.segments, ({ count }) => count);
    for (let slot = 0; slot < rowCount && extraRows.length < MOST_EXAMPLES; slot++) {
      if (workspace.uint32At(ordinals, slot) < expectedCount) continue;
      const members = pairs.map(({ expected }, column) => {
        const value = foundColumns[column]!.valueAt(columns[column]!, slot);
        return `${JSON.stringify(expected.name)}:${textOf(value)}`;
      });
      extraRows.push(shortened(`{${members.join(",")}}`));
    }
  }

  return { compare, takeFindings };
}
