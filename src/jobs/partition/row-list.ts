import type { RowRange, RowSource } from "../../batch/row-source.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { Generator } from "../../generate/generator.ts";

/** Row numbers in memory that all threads share, each as its distance from `firstRow`. */
export interface RowList {
  firstRow: number;
  offsets: Uint32Array;
}

/** Of the rows that some stretches of a list hold one after the other, the stretches that hold `rows`. */
function sliceStretches(stretches: RowRange[], rows: RowRange): RowRange[] {
  const sliced: RowRange[] = [];
  let before = 0;
  for (const { start, count } of stretches) {
    const from = Math.max(rows.start - before, 0);
    const to = Math.min(rows.start + rows.count - before, count);
    if (from < to) sliced.push({ start: start + from, count: to - from });
    before += count;
  }
  return sliced;
}

/** The rows in some stretches of a list, numbered from 0. */
export function listedRows(
  workspace: Workspace,
  generator: Generator,
  list: RowList,
  stretches: RowRange[],
): RowSource {
  return {
    read(column, start, count) {
      const offsets = workspace.scratch.allocate(count * 4);
      const rowNumbers = workspace.scratch.allocate(count * 8);
      const view = new Uint32Array(workspace.bytes.buffer, offsets, count);
      let filled = 0;
      for (const stretch of sliceStretches(stretches, { start, count })) {
        view.set(list.offsets.subarray(stretch.start, stretch.start + stretch.count), filled);
        filled += stretch.count;
      }
      workspace.kernels.widen32To64(offsets, count, BigInt(list.firstRow), rowNumbers);
      return generator.readAt(column, rowNumbers, count);
    },
  };
}
