import type { RowRange } from "../../batch/row-range.ts";
import type { RowSource } from "../../batch/row-source.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { widen } from "../../generate/positions.ts";
import type { IndexedRows } from "../row-plan.ts";

/** Row numbers in memory that all threads share, each as its distance from `firstRow`. */
export interface RowList {
  firstRow: number;
  offsets: Uint32Array;
}

/** Of the rows that some ranges of a list hold one after the other, the ranges that hold `rows`. */
function sliceRanges(ranges: RowRange[], rows: RowRange): RowRange[] {
  const sliced: RowRange[] = [];
  let before = 0;
  for (const { start, count } of ranges) {
    const from = Math.max(rows.start - before, 0);
    const to = Math.min(rows.start + rows.count - before, count);
    if (from < to) sliced.push({ start: start + from, count: to - from });
    before += count;
  }
  return sliced;
}

/** The rows in some ranges of a list, numbered from 0. */
export function listedRows(
  workspace: Workspace,
  rows: IndexedRows,
  list: RowList,
  ranges: RowRange[],
): RowSource {
  let last: { start: number; offsets: Uint32Array } | undefined;

  /** Writers mostly ask for the same rows of one column after another. */
  function offsetsOf(start: number, count: number): Uint32Array {
    if (last?.start === start && last.offsets.length === count) return last.offsets;
    last = { start, offsets: new Uint32Array(count) };
    let filled = 0;
    for (const range of sliceRanges(ranges, { start, count })) {
      last.offsets.set(list.offsets.subarray(range.start, range.start + range.count), filled);
      filled += range.count;
    }
    return last.offsets;
  }

  return {
    read(column, start, count) {
      const offsets = workspace.copyIn(offsetsOf(start, count)).address;
      return rows.readAt(column, widen(workspace, offsets, count, BigInt(list.firstRow)), count);
    },
  };
}
