import { partitionPoint } from "../../base/bisect.ts";
import type { Address } from "../../batch/arena.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { listPositions, type Positions, positionList, positionRange } from "../positions.ts";
import type { ChangeModel } from "./model.ts";

export const BLOCK_ROWS = 1 << 14;
const BLOCK_BYTES = BLOCK_ROWS / 8;
/** The bitmaps of so many blocks are kept, which is 4 MB and covers the rows that are partitioned at a time. */
const MOST_KEPT_BLOCKS = 1 << 11;

/**
 * Finds the nth of the rows that a table holds after a batch, of `rowCount` that were ever numbered. It counts the rows
 * of each block up to the last that is asked for, once, unless it is given the position at which each block starts.
 */
export function createPresentRows(
  workspace: Workspace,
  model: Pick<ChangeModel, "presence">,
  batch: number,
  rowCount: number,
  knownStarts = [0],
): (positions: Positions) => Positions {
  const { kernels, scratch } = workspace;
  const keptBlocks = new Array<number>(Math.min(Math.ceil(rowCount / BLOCK_ROWS), MOST_KEPT_BLOCKS)).fill(-1);
  const bitmaps = workspace.constants.allocate(keptBlocks.length * BLOCK_BYTES);
  /** The position of each block's first present row. */
  const starts = [...knownStarts];

  function bitmapOf(block: number): Address {
    const slot = block % keptBlocks.length;
    const bitmap = bitmaps + slot * BLOCK_BYTES;
    if (keptBlocks[slot] === block) return bitmap;
    keptBlocks[slot] = block;
    scratch.scoped(() => {
      const count = Math.min(BLOCK_ROWS, rowCount - block * BLOCK_ROWS);
      const own = model.presence(batch, positionRange(block * BLOCK_ROWS, count));
      const presence = workspace.filled(BLOCK_ROWS, 0);
      workspace.bytes.copyWithin(presence, own, own + count);
      starts[block + 1] = starts[block]! + kernels.packPresence(presence, BLOCK_ROWS, bitmap);
    });
    return bitmap;
  }

  function blockOf(position: number): number {
    while (starts.at(-1)! <= position) {
      if ((starts.length - 1) * BLOCK_ROWS >= rowCount) throw new Error(`The table has no row ${position}.`);
      bitmapOf(starts.length - 1);
    }
    return partitionPoint(starts.length, (index) => starts[index]! <= position) - 1;
  }

  return (positions) => {
    const { count } = positions;
    const list = listPositions(workspace, positions);
    const rows = scratch.allocate(count * 8);
    for (let done = 0; done < count; ) {
      const block = blockOf(Number(workspace.view.getBigUint64(list + done * 8, true)));
      const bounds = [
        BigInt(starts[block]!),
        BigInt(starts[block + 1]!),
        BigInt(block * BLOCK_ROWS),
      ] as const;
      done += kernels.selectPresent(
        bitmapOf(block),
        ...bounds,
        list + done * 8,
        count - done,
        rows + done * 8,
      );
    }
    return positionList(rows, count);
  };
}
