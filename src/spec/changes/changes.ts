import type { ConnectSchema, DataType, Field } from "../../schema/types.ts";
import type { Timeline } from "./timeline.ts";

export const EVENT_TIME = { kind: "timestamp", unit: "us", utc: true } as const satisfies DataType;

/** The columns that an event has before those of its row. */
export const EVENT_COLUMNS = ["_op", "_seq", "_ts"];

/** The values of `_op`, in the order of the kernels' `Operation`. */
export const OPERATIONS = ["r", "c", "u", "d"];

export const ENVELOPES = ["debezium"] as const;

/** A timeline, and the path that keys its random choices with the seed. */
export interface KeyedTimeline extends Timeline {
  streamPath: string[];
}

/** How a table changes from batch to batch. */
export interface Changes {
  key: string;
  timeline: KeyedTimeline;
  /** The ids of the columns that updates change. An update's value has the position of this number plus the event's `_seq`. */
  updated: Map<number, number>;
  /** The columns that an Iceberg history ever gives the table, which the feed's events do not show. */
  evolvedFields?: Field[];
  /** In microseconds. */
  start: bigint;
  interval: bigint;
  /** If set, the table's rows are those after this batch, counted from 0. Otherwise they are the feed's events. */
  asOf?: number;
  /** Set if they are the events of this batch alone. */
  batch?: number;
  /** Set if each is in Debezium's envelope, which is a record of this name. */
  envelope?: ConnectSchema;
}

/** What a foreign key needs in order to pick, in each batch, among the parents that exist by then. */
export interface ChangingParent {
  parent: KeyedTimeline;
  child: Timeline;
  /** The column's entry in `Changes.updated`. */
  updateBase: number;
  /** The positions that the foreign key has in each row, which are several inside a list. */
  stride: number;
}
