import type { Address } from "../../batch/arena.ts";
import { splitRows } from "../../batch/row-range.ts";
import { countValid } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { batchRange, type Timeline } from "../../spec/changes/timeline.ts";
import { type Positions, positionList, positionRange, stepPositions } from "../positions.ts";
import type { ChangeModel, RowVersions } from "./model.ts";
import { BLOCK_ROWS, createPresentRows } from "./present-rows.ts";

/** A batch after the first adds versions of rows to the table, and removes those that it updates or deletes. */
export type Side = "added" | "removed";

/** One side of what a batch changes, in the order of its events. The work goes by its events, not by the table's rows. */
export function createDifference(
  workspace: Workspace,
  model: ChangeModel,
  timeline: Timeline,
  batch: number,
  side: Side,
) {
  const events = batchRange(timeline, batch);

  /** A byte for each event: whether it belongs to the side. */
  function flagsOf(first: number, count: number): Address {
    // A duplicate follows its original, so the event before the first is needed too.
    const { sequences, operations, versions, ...all } = model.eventsAt(
      positionRange(events.start + first - 1, count + 1),
    );
    const rows = positionList(all.rows + 8, count);
    const flags = workspace.scratch.allocate(count);
    workspace.kernels.markEffectiveEvents(
      sequences,
      operations + 4,
      versions + 8,
      model.versionsAsOf(batch, rows).versions,
      model.presence(batch, rows),
      side === "removed" ? model.presence(batch - 1, rows) : 0,
      count,
      flags,
    );
    return flags;
  }
  const presence = (_: number, { first, count }: Positions) => flagsOf(Number(first), count);

  return {
    /** How many rows come before each block of events. The last number is that of all rows. */
    countBlocks(): number[] {
      const starts = [0];
      for (const { start, count } of splitRows({ start: 0, count: events.count }, BLOCK_ROWS)) {
        const own = workspace.scratch.scoped(() =>
          countValid(workspace, { validity: flagsOf(start, count), length: count }),
        );
        starts.push(starts.at(-1)! + own);
      }
      return starts;
    },
    /** Finds the rows at any positions, given the result of `countBlocks`. Of removed rows, only the numbers hold. */
    openRows(blockStarts: number[]): (positions: Positions) => RowVersions {
      const eventsAt = createPresentRows(workspace, { presence }, batch, events.count, blockStarts);
      return (positions) => {
        const list = stepPositions(workspace, eventsAt(positions), BigInt(events.start), 1n);
        return model.eventsAt(positionList(list, positions.count));
      };
    },
  };
}
