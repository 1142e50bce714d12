import type { Address } from "../../batch/arena.ts";
import { splitRows } from "../../batch/row-source.ts";
import { countValid } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { batchRange, type Timeline } from "../../spec/changes/timeline.ts";
import { type Positions, positionList, positionRange, stepPositions } from "../positions.ts";
import type { ChangeModel, RowVersions } from "./model.ts";
import { createPresentRows } from "./present-rows.ts";

const COUNTED_EVENTS = 1 << 14;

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
  let eventsAt: ReturnType<typeof createPresentRows> | undefined;

  return {
    countRows(): number {
      let total = 0;
      for (const { start, count } of splitRows({ start: 0, count: events.count }, COUNTED_EVENTS)) {
        total += workspace.scratch.scoped(() =>
          countValid(workspace, { validity: flagsOf(start, count), length: count }),
        );
      }
      return total;
    },
    /** Of removed rows, only the numbers hold. */
    rowsAt(positions: Positions): RowVersions {
      eventsAt ??= createPresentRows(workspace, { presence }, batch, events.count);
      const list = stepPositions(workspace, eventsAt(positions), BigInt(events.start), 1n);
      return model.eventsAt(positionList(list, positions.count));
    },
  };
}
