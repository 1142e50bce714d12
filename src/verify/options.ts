import type { QueryOptions, ScanJobOptions } from "../scan/options.ts";
import type { Overrides } from "../spec/dataset.ts";
import type { Outcome } from "./report/report.ts";

export type * from "./report/report.ts";

/** What the pipeline is meant to do to one table. `where`, `columns` and the keys of `rename` speak of the expected rows. */
export interface CompareOptions {
  /** The target holds exactly the rows that pass this condition, such as `status != 'void'`. */
  where?: string;
  /** Only these columns are expected. A path such as `address.city` keeps one field of a struct. */
  columns?: string[];
  /** The target's name for a column, or for a struct's field that it holds as a column: `{ "address.city": "city" }`. */
  rename?: Record<string, string>;
  /** Columns that the target may hold or lack. */
  ignoreColumns?: string[];
  /** Also fails on a further column or field, and on any change of type. */
  strictSchema?: boolean;
  /** Losses that pass, by the path of a column or a field, or by `*`: `{ note: ["cut:512"] }`. */
  accept?: Record<string, readonly string[]>;
}

export interface TableSettings extends CompareOptions {
  /** The spec's table that the rows come from. By default, the one of the same name. */
  from?: string;
}

/** The tables to verify, by their names in the target. */
export type VerifySettings = Record<string, TableSettings>;

/** `format` is the one that the rows were generated in, which tells the edge values that were left out. */
export interface VerifyOptions
  extends CompareOptions,
    Omit<Overrides, "compression" | "csvDialect" | "partitionBy">,
    Omit<ScanJobOptions, keyof QueryOptions | "schema" | "nameMapping"> {
  /** Of a table with dirty rows: whether the target holds the clean rows, or is the quarantine of the others. */
  expect?: Outcome;
  /** One of the spec's tables. Without it, a folder is checked for all of them. */
  table?: string;
  /** The tables to verify, each with options of its own, or the path of a JSON file that holds them. */
  settings?: string | VerifySettings;
}
