import type { Field, Literal } from "../schema/types.ts";
import type { FormatName, WriterOptions } from "../schema/writer-options.ts";

/** A checked spec or control file. It is plain data, so it can be sent to a worker. */
export interface Dataset {
  name: string;
  /** The format that was asked for, or else the default for this kind of file. */
  format: FormatName;
  tables: Table[];
}

/** Flags and library options that take precedence over the file. */
export interface Overrides {
  rowCount?: number;
  seed?: bigint;
  startRow?: number;
  /** Adds a required int64 column of this name that holds the row number. */
  rowId?: string;
  format?: FormatName;
  /** A codec of the chosen format, in any letter case. */
  compression?: string;
}

export interface Table {
  name: string;
  seed: bigint;
  firstRow: number;
  rowCount: number;
  columns: Column[];
  writerOptions: WriterOptions;
}

/** A field, at any depth, and how its values are made. */
export interface Column {
  field: Field;
  /** The path that keys the column's random streams, with the seed. */
  streamPath: string[];
  /** From 0 to 1, and 0 for a required field. */
  nullRatio: number;
  values: Values;
}

/** Both ends are included. */
export interface Bounds<T = number> {
  min: T;
  max: T;
}

/**
 * Where values come from. Each source maps a position to a value. A top-level cell's position is its row
 * number; entry `i` of a list or map at position `p` has the position `p * length.max + i`.
 */
export type Values =
  /** Uniform over the stored integers of an int, decimal, date, time or timestamp. */
  | ({ kind: "integers" } & Bounds<bigint>)
  /** Uniform; both bounds are finite values of the column's float type. `decimals` rounds to so many places. */
  | ({ kind: "floats"; decimals?: number } & Bounds)
  | { kind: "booleans" }
  /** `length` counts code points. A character that is repeated in `chars` has more weight. */
  | { kind: "characters"; length: Bounds; chars: string }
  /** Random bytes, for binary and fixed. */
  | { kind: "bytes"; length: Bounds }
  | { kind: "uuids" }
  | { kind: "jsonDocuments" }
  | { kind: "bsonDocuments" }
  | { kind: "points" }
  /** Picks one of `values`, which may be nested and may hold null. */
  | { kind: "set"; values: Literal[]; weights?: number[] }
  /** `fixedValues`: repeats `values` in order of position. They may be nested and may hold null. */
  | { kind: "cycle"; values: Literal[] }
  /** `start + position * step`, in stored integers. */
  | { kind: "sequence"; start: bigint; step: bigint }
  /** Dotted IPv4 text, uniform between two addresses given as 32-bit numbers. */
  | ({ kind: "ipv4" } & Bounds)
  /** Picks among the values that `of` gives at the positions below `size`. They need not differ. */
  | { kind: "pool"; size: number; of: Values }
  /** A sibling of the same type plus a uniform amount, in stored integers. Null where the sibling is. */
  | ({ kind: "offset"; from: Column } & Bounds<bigint>)
  | { kind: "list"; length: Bounds; element: Column }
  /** The keys of one map differ, so `length.max` is at most `distinctCount(key)`. */
  | { kind: "map"; length: Bounds; key: Column; value: Column }
  | { kind: "struct"; fields: Column[] };
