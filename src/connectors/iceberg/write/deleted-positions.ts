import { type RowRange, splitRows } from "../../../batch/row-range.ts";
import type { FixedVector } from "../../../batch/vector.ts";
import type { Handler } from "../../../threads/handlers.ts";
import type { ThreadContext } from "../../../threads/recipe.ts";
import { listedRows, type RowList } from "../../../write/partition/row-list.ts";
import { emptyBitmap } from "../../deletion-vector.ts";
import { type BatchRows, lastBatchColumnOf, openBatchRows } from "./batch-rows.ts";
import { type DeleteFile, deletionVectors, markPositions, positionDeletes } from "./delete-files.ts";

const BLOCK_ROWS = 1 << 14;

/** A data file that has just been written, as in a `PlannedFile`. */
export interface PositionsTask {
  address: string;
  rows: RowRange;
  ranges?: RowRange[];
}

export interface BatchDeletes extends DeleteFile {
  batch: number;
}

/**
 * Gives a data file's delete file for each later batch that updates or deletes some of its rows. A row's fate follows
 * from its number, so nothing has to remember where it was written.
 */
export async function openHandler(
  context: ThreadContext,
  { rows: setup, list, usesVectors }: { rows: BatchRows; list?: RowList; usesVectors: boolean },
): Promise<Handler<PositionsTask, BatchDeletes | undefined>> {
  const { workspace } = context;
  const { kernels, scratch } = workspace;
  const allRows = openBatchRows(context, setup)([lastBatchColumnOf(setup)]);
  const batchCount = setup.lastBatch + 1;

  /** The file's uint32 positions, in the order of the last batch that holds them, and where each batch's end. */
  function sortByLastBatch({ rows, ranges }: PositionsTask) {
    const source = ranges ? listedRows(workspace, allRows, list!, ranges) : allRows;
    const lastBatches = scratch.allocate(rows.count * 4);
    for (const { start, count } of splitRows(rows, BLOCK_ROWS)) {
      context.throwIfStopped();
      scratch.scoped(() => {
        const { values } = source.read(0, start, count) as FixedVector;
        workspace.bytes.copyWithin(lastBatches + (start - rows.start) * 4, values, values + count * 4);
      });
    }
    const [ends, sorted] = [scratch.allocate(batchCount * 4), scratch.allocate(rows.count * 4)];
    kernels.sortRowsByGroup(lastBatches, 0, rows.count, batchCount, ends, sorted);
    return { ends, sorted };
  }

  return async (task, sendEarly) => {
    const { address, rows } = task;
    const mark = scratch.mark();
    const { ends, sorted } = sortByLastBatch(task);
    // A vector also holds all that the earlier ones did.
    const bitmap = emptyBitmap(workspace, rows.count, scratch);
    for (let batch = 1, start = 0; batch < batchCount; batch++) {
      const positions = { indices: sorted + start * 4, count: workspace.uint32At(ends, batch - 1) - start };
      if (positions.count === 0) continue;
      start += positions.count;
      if (usesVectors) markPositions(workspace, positions, bitmap);
      const file = usesVectors
        ? deletionVectors(workspace, [{ address, bitmap }])
        : await positionDeletes(workspace, [{ address, positions }]);
      await sendEarly({ ...file, batch }, file.bytes.length);
    }
    scratch.release(mark);
    return undefined;
  };
}
