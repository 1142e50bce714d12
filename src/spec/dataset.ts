import type { DataType, Field, Literal } from "../schema/types.ts";
import type { CsvDialect, FormatName, WriterOptions } from "../schema/writer-options.ts";
import type { Changes } from "./changes/changes.ts";
import type { Dirt, WantedDirt } from "./dirty/kinds.ts";
import type { Append, FormatVersion, PartitionField, WriteMode } from "./history/history.ts";

/** A checked spec or control file. It is plain data, so it can be sent to a worker. */
export interface Dataset {
  name: string;
  /** The format that was asked for, or else the default for this kind of file. */
  format: FormatName;
  tables: Table[];
  /** Set where it comes from a control file. */
  isControlFile?: true;
}

/** Flags and library options that take precedence over the file. */
export interface Overrides {
  rowCount?: number;
  seed?: bigint;
  startRow?: number;
  /** Multiplies every table's row count. */
  scale?: number;
  /** Mixes edge values into every column that can take them. */
  edges?: boolean;
  /** The share of rows that are dirty, from 0 to 1, in place of the spec's. */
  dirty?: number;
  /** Adds a required int64 column of this name that holds the row number. */
  rowId?: string;
  /** For a spec with `changes`: only the events of this batch. */
  batch?: number;
  /** For a spec with `changes`: the table after this batch, in place of the events. */
  asOf?: number;
  /** For a spec with `changes`: the events as Debezium sends them, in `jsonl` (the default) or `avro`. */
  envelope?: "debezium";
  format?: FormatName;
  /** A codec of the chosen format, in any letter case. */
  compression?: string;
  /** For CSV, the system that is to read it. */
  csvDialect?: CsvDialect;
  /** For an Iceberg table, takes the place of the partitioning that it starts with. */
  partitionBy?: string[];
}

export interface Table {
  name: string;
  seed: bigint;
  firstRow: number;
  rowCount: number;
  columns: Column[];
  writerOptions: WriterOptions;
  /** The dirty rows that were asked for. The table stays clean until `withDirt` settles them for a format. */
  wantedDirt?: WantedDirt;
  dirt?: Dirt;
  /** Set where the spec has an "iceberg" key or defaults. `columns` are then those that the table starts with. */
  history?: History;
  /** Set where the spec has "changes". The rows and columns are then those of its feed, or of its state after a batch. */
  changes?: Changes;
}

export interface AddedColumn {
  /** The struct that gets it, unless it is a column of the table. */
  parentId?: number;
  column: Column;
}

/** What the steps of a table's history come to. Schemas and partition specs have their index as their id. */
export interface History {
  formatVersion: FormatVersion;
  /** In Iceberg's types. */
  schemas: Field[][];
  currentSchemaId: number;
  lastColumnId: number;
  partitionSpecs: PartitionField[][];
  currentSpecId: number;
  /** Like the table's own columns, these keep their first names and types. */
  addedColumns: AddedColumn[];
  appends: Append[];
  /** For a table with changes, if its spec chooses one. */
  writeMode?: WriteMode;
  /** The spec without partitions that equality deletes are written in, so that they apply to the whole table. */
  deleteSpecId?: number;
}

/** A field, at any depth, and how its values are made. */
export interface Column {
  field: Field;
  /** The path that keys the column's random streams, with the seed. */
  streamPath: string[];
  /** From 0 to 1, and 0 for a required field. */
  nullRatio: number;
  presence?: Presence;
  values: Values;
  edges?: Edges;
  /** Losses that `verify` lets pass, here and in every field inside. */
  accept?: string[];
  /** `values` and `edges` are of this type, from which the field's has evolved. Only on a top-level column. */
  madeAs?: DataType;
  /** In a table with changes, what rows hold that were written before a batch added this column or a field of it. */
  earlier?: { until: number; column: Column };
}

/** A column has values only where all siblings in `with` have one, and none in `without` has. */
export interface Presence {
  with: Column[];
  without: Column[];
}

/** What edge cases ask of one field. A top-level column and the fields inside it share one cycle of rows. */
export interface Edges {
  cycleRows: number;
  /** The field's positions in a row. */
  stride: number;
  /** A large case comes in only one of this many cycles. */
  lapCount: number;
  /** In order of position. */
  pins: Pin[];
}

/** Holds the field at one position of each cycle to a value, to a length, or just to not being null. */
export interface Pin {
  /** The case that it serves. */
  name: string;
  position: number;
  /** Set for a large case: the cycle, below `lapCount`, that it comes in. */
  lap?: number;
  value?: Literal;
  /** A large text is `value` so many times over, and is put together only when it comes. */
  repeats?: number;
  /** Of a list or map. Entries beyond `length.max` repeat the earlier ones. */
  length?: number;
}

/**
 * How values spread over a range; what would lie outside is never drawn. Floats are measured as they are.
 * Whole numbers are measured from the least, and entries that are picked by their index.
 */
export type Distribution =
  | { kind: "normal" | "exponential"; origin: number; scale: number }
  /** `origin + scale * e ** (shape * z)`, for a standard normal `z`. */
  | { kind: "logNormal"; origin: number; scale: number; shape: number }
  /** The weight of the nth value is n to the power of minus `exponent`. */
  | { kind: "zipf"; exponent: number };

/** Without a distribution, values are uniform. */
export interface Shaped<Shape = Distribution> {
  distribution?: Shape;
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
export type Values = { [Kind in keyof ValueKinds]: { kind: Kind } & ValueKinds[Kind] }[keyof ValueKinds];

/** The parameters of each kind of values. The files of values/ add their kinds to it, beside their facts. */
// biome-ignore lint/suspicious/noEmptyInterface: Only an interface can be added to.
export interface ValueKinds {}
