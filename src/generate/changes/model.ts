import type { Address } from "../../batch/arena.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { Changes } from "../../spec/changes/changes.ts";
import { listPositions, type Positions } from "../positions.ts";
import { storeTimeline } from "./timeline.ts";

/** What the kernels need for each row while they work. */
const ROOM_BYTES = 12;

/** Rows, each in one of its versions. */
export interface RowVersions {
  count: number;
  /** A uint64 for each: its number, counted from the table's first row. */
  rows: Address;
  /** A uint64 for each: the `_seq` of the update whose values it holds, or 0 if it is as it was inserted. */
  versions: Address;
}

export interface Events extends RowVersions {
  /** A uint64 for each. */
  sequences: Address;
  /** A uint32 for each: an index of `OPERATIONS`. */
  operations: Address;
}

/** What happens to a table's rows, without their values. The work for a row or an event is the same in any batch. */
export interface ChangeModel {
  /** The events at positions of the feed. A delete has the version that it removes. */
  eventsAt(positions: Positions): Events;
  /** The same events, with each update in the version that it replaces. */
  before(events: Pick<Events, "count" | "sequences">): Events;
  /** An int64 for each event, in microseconds. */
  timesOf(events: Pick<Events, "count" | "sequences">): Address;
  /** A byte for each row: whether the table holds it after a batch. */
  presence(batch: number, rows: Positions): Address;
  /** The rows as the table holds them after a batch, or last held them. */
  versionsAsOf(batch: number, rows: Positions): RowVersions;
  /** A uint64 for each version: the batch that delivers it. */
  deliveriesOf(versions: RowVersions): Address;
}

/** Its results lie in the scratch arena. */
export function createChangeModel(workspace: Workspace, seed: bigint, changes: Changes): ChangeModel {
  const { kernels, scratch } = workspace;
  const timeline = storeTimeline(workspace, seed, changes.timeline);

  function describe(sequences: Address, count: number, wantsBefore: boolean): Events {
    const operations = scratch.allocate(count * 4);
    const rows = scratch.allocate(count * 8);
    const versions = scratch.allocate(count * 8);
    kernels.describeEvents(timeline, sequences, count, wantsBefore, operations, rows, versions);
    return { count, sequences, operations, rows, versions };
  }

  return {
    eventsAt(positions) {
      const sequences = scratch.allocate(positions.count * 8);
      kernels.sequenceEvents(timeline, listPositions(workspace, positions), positions.count, sequences);
      return describe(sequences, positions.count, false);
    },
    before: ({ sequences, count }) => describe(sequences, count, true),
    timesOf({ sequences, count }) {
      const times = scratch.allocate(count * 8);
      kernels.timeEvents(timeline, sequences, count, changes.start, changes.interval, times);
      return times;
    },
    presence(batch, rows) {
      const presence = scratch.allocate(rows.count);
      scratch.scoped(() => {
        const room = scratch.allocate(rows.count * ROOM_BYTES);
        kernels.findPresence(
          timeline,
          BigInt(batch),
          listPositions(workspace, rows),
          rows.count,
          room,
          presence,
        );
      });
      return presence;
    },
    versionsAsOf(batch, positions) {
      const { count } = positions;
      const rows = listPositions(workspace, positions);
      const versions = scratch.allocate(count * 8);
      scratch.scoped(() =>
        kernels.findVersions(
          timeline,
          BigInt(batch),
          rows,
          count,
          scratch.allocate(count * ROOM_BYTES),
          versions,
        ),
      );
      return { count, rows, versions };
    },
    deliveriesOf({ rows, versions, count }) {
      const deliveries = scratch.allocate(count * 8);
      kernels.findDeliveries(timeline, rows, versions, count, deliveries);
      return deliveries;
    },
  };
}
