import { childrenOf, withChildren } from "../../schema/traverse.ts";
import { type Field, INT32, type Literal } from "../../schema/types.ts";
import type { TestedFormat } from "../types.ts";
import type { Condition } from "./condition.ts";

export interface SampleRow {
  /** Tells the rows apart. It stays when others are shrunk away. */
  id: number;
  value: Literal;
}

/** One input for a reader: a column under test, and a column of ids beside it. */
export interface Sample {
  format: TestedFormat;
  field: Field;
  rows: SampleRow[];
  /** Names from the format's catalogue. */
  features: string[];
  /** The rows in each row group, stripe or data file. By default, all are in one. */
  groupRows?: number;
  /** A control is as plain as its format allows, and has no statistics. */
  isControl?: boolean;
}

/** Reports name a file without rows as if that were a layout. */
export const NO_ROWS = "no-rows";

export interface Slice {
  offset: number;
  limit: number;
}

export interface Query {
  /** By default, both in the file's order. */
  columns?: ("value" | "id")[];
  condition?: Condition;
  /** Of the one column in `columns`. A count without columns is of the rows. */
  aggregate?: "count" | "min" | "max";
  slice?: Slice;
}

export function isWhole({ columns, condition, aggregate, slice }: Query): boolean {
  return !columns && !condition && !aggregate && !slice;
}

export function idFieldBeside({ name }: Field): Field {
  return { name: name.toLowerCase() === "id" ? "row_id" : "id", type: INT32, nullable: false };
}

export function rowsOf(values: Literal[]): SampleRow[] {
  return values.map((value, id) => ({ id, value }));
}

/** Without ids and defaults, at any depth. */
export function bareField({ name, type, nullable }: Field): Field {
  return { name, type: withChildren(type, childrenOf(type).map(bareField)), nullable };
}
