import { sumBy } from "../../base/sum.ts";
import type { Address } from "../../batch/arena.ts";
import { literalAt } from "../../batch/literals.ts";
import { splitRows } from "../../batch/row-source.ts";
import { selectionOf } from "../../batch/select.ts";
import type { Batch, Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { positionList, positionRange } from "../../generate/positions.ts";
import { type ColumnPair, openColumn } from "../cells/columns.ts";
import { hashValues } from "../cells/hash.ts";
import type { Expected, ExpectedPlan } from "../expected/expected.ts";
import { createExcuser } from "../losses/excuse.ts";
import { lossText } from "../losses/registry.ts";
import { MOST_EXAMPLES } from "../report/report.ts";
import { shortened, textOf } from "../report/show.ts";
import { countExcuse, type Findings, MOST_SAMPLES, noFindings } from "./findings.ts";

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

/** One column of some matches. */
interface Cells {
  column: number;
  expected: Vector;
  found: Vector;
  foundHashes: Address;
}

/**
 * Holds found rows against the expected ones, cell by cell. Hashes tell which cells differ.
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
  const foundColumns = pairs.map((pair) => openColumn(workspace, pair));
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
    const hashes = foundColumns.map(({ type, apply }, column) =>
      hashValues(workspace, type, apply(batch.columns[column]!)),
    );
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
        scratch.scoped(() => compareMatches(matches, batch, hashes));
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

  function compareMatches(matches: Matches, batch: Batch, hashes: Address[]): void {
    const { segment, count, rowNumbers } = matches;
    const rows = kernels.areConsecutive(rowNumbers, count)
      ? positionRange(rowAt(rowNumbers, 0), count)
      : positionList(rowNumbers, count);
    for (const [column, expected] of source.read(segment, rows, names).columns.entries()) {
      const cells = { column, expected, found: batch.columns[column]!, foundHashes: hashes[column]! };
      scratch.scoped(() => compareCells(matches, cells));
    }
  }

  function compareCells({ segment, count, slots, rowNumbers, differs }: Matches, cells: Cells): void {
    const { column, foundHashes } = cells;
    const { expected: field, accepted } = pairs[column]!;
    const hashes = hashValues(workspace, field.type, cells.expected);
    const unequal = scratch.allocate(count * 4);
    const unequalCount = kernels.selectUnequalHashes(hashes, foundHashes, slots, count, unequal);
    const differenceCount = accepted.length > 0 ? excuse(slots, cells, unequal, unequalCount) : unequalCount;
    const findings = gathered.columns[column]!;
    findings.differenceCount += differenceCount;
    if (differs) {
      const differing = scratch.allocate(differenceCount * 4);
      kernels.gatherFixed(slots, 4, unequal, differenceCount, differing);
      kernels.scatterByte(differing, differenceCount, 1, differs);
    }
    for (let done = 0; done < differenceCount && wantsSamples(column); done++) {
      const index = workspace.uint32At(unequal, done);
      const found = foundColumns[column]!.valueAt(cells.found, workspace.uint32At(slots, index));
      findings.samples.push({ segment, row: rowAt(rowNumbers, index), found });
      sampleCounts[column]!++;
      sampleLengths[column]! += textOf(found).length;
    }
  }

  function wantsSamples(column: number): boolean {
    return sampleCounts[column]! < MOST_SAMPLES && sampleLengths[column]! < MOST_SAMPLE_LENGTH;
  }

  /** Takes the cells that accepted losses excuse out of the list of `unequal` ones. Gives how many are left. */
  function excuse(slots: Address, cells: Cells, unequal: Address, count: number): number {
    const { expected: field, accepted } = pairs[cells.column]!;
    const { type } = field;
    const { valueAt } = foundColumns[cells.column]!;
    const excusesOf = createExcuser(type, accepted);
    // A loss that is accepted for several fields counts once in a cell.
    const texts = accepted.map(lossText);
    const counts = texts.map(() => 0);
    const lastCells = texts.map(() => -1);
    const places = new Map(accepted.map((loss, place) => [loss, texts.indexOf(texts[place]!)]));
    let left = 0;
    for (let done = 0; done < count; done++) {
      const index = workspace.uint32At(unequal, done);
      const expected = { type, literal: literalAt(workspace, type, cells.expected, index) };
      const excuses = excusesOf(expected, valueAt(cells.found, workspace.uint32At(slots, index))) ?? [];
      if (excuses.length === 0) workspace.view.setUint32(unequal + 4 * left++, index, true);
      for (const loss of excuses) {
        const place = places.get(loss)!;
        if (lastCells[place] !== index) counts[place]!++;
        lastCells[place] = index;
      }
    }
    for (const [place, excused] of counts.entries()) {
      if (excused > 0) countExcuse(gathered.columns[cells.column]!, texts[place]!, excused);
    }
    return left;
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
