import { describe, meta, union, unknown } from "zod/mini";
import { CHANGES_KEYS } from "./changes/keys.ts";
import { TYPE_KEYS } from "./column-type.ts";
import type { ControlFile } from "./control/keys.ts";
import { DIRTY_KEYS } from "./dirty/keys.ts";
import { EDGE_KEYS } from "./edges/keys.ts";
import { DEFAULT_KEYS, ICEBERG_KEYS } from "./history/keys.ts";
import {
  choice,
  filledText,
  flag,
  type Key,
  listOf,
  ratio,
  text,
  wholeNumber,
  written,
} from "./key-kinds.ts";
import { group, type Unchecked } from "./keys.ts";
import { MOST_ROWS } from "./limits.ts";
import { PAGE_KEYS, WRITER_KEYS } from "./option-keys.ts";
import { PRESENCE_KEYS } from "./presence.ts";
import { REPETITION_KEYS } from "./repetition.ts";
import { VALUE_KEYS } from "./sources/registry.ts";

/** A part that is checked when its turn comes, under its own path. */
function part(definition: "column" | "table", description: string): Key<unknown> {
  return unknown().check(meta({ description, allOf: [{ $ref: `#/definitions/${definition}` }] }));
}

function column(description: string): Key<unknown> {
  return part("column", description);
}

const OWN_KEYS = {
  name: filledText("The name of a column, or of a struct's field."),
  ...TYPE_KEYS,
  repetition: choice(["OPTIONAL", "REQUIRED"], "A REQUIRED column is never null. OPTIONAL by default."),
  nullRatio: ratio('The share of nulls. By default "defaultNullRatio" at the top level, and 0 below it.'),
  ...PRESENCE_KEYS,
  ...VALUE_KEYS,
  ...REPETITION_KEYS,
  ...EDGE_KEYS,
  ...DEFAULT_KEYS,
  accept: listOf(
    filledText('A loss, such as "nan-to-null" or "cut:512".'),
    "Losses that verify lets pass, here and in every field inside.",
  ),
  shred: union([flag("Whether to shred its fields."), filledText("The type to shred it as.")]).check(
    describe("Shreds a variant in Parquet: true for its fields, or a type such as struct<id:int64>."),
  ),
  writerOptions: group(PAGE_KEYS, "Parquet options for this column and the fields inside it."),
};

export const COLUMN_KEYS = {
  ...OWN_KEYS,
  element: column("The element of a list."),
  key: column("The key of a map."),
  value: column("The value of a map."),
  fields: listOf(
    column("A field."),
    "The fields of a struct, or those that a variant's objects tend to have.",
  ),
};

const DATASET_KEYS = {
  $schema: text("Where editors find the JSON Schema for specs."),
  name: filledText("Names the output. By default the spec file's name without its extension."),
  numRows: wholeNumber(0, MOST_ROWS, "The number of rows. 1000 by default."),
  seed: written("A 64-bit whole number that decides all random values. 42 by default.") as Key<
    number | bigint | string
  >,
  defaultNullRatio: ratio("The share of nulls in optional top-level columns. 0.1 by default."),
  ...DIRTY_KEYS,
  ...EDGE_KEYS,
  ...ICEBERG_KEYS,
  ...CHANGES_KEYS,
  writerOptions: group(WRITER_KEYS, "Parquet's options, and each other format's under its name."),
};

const COLUMNS = listOf(column("A column."), "The columns, in order.");

const OWN_TABLE_KEYS = {
  name: filledText("Names the table's output."),
  numRows: DATASET_KEYS.numRows,
  scales: flag("Whether --scale multiplies the rows. True by default."),
  defaultNullRatio: DATASET_KEYS.defaultNullRatio,
  ...DIRTY_KEYS,
  ...ICEBERG_KEYS,
  ...CHANGES_KEYS,
};

export const TABLE_KEYS = { ...OWN_TABLE_KEYS, columns: COLUMNS };

export const SPEC_KEYS = {
  ...DATASET_KEYS,
  columns: COLUMNS,
  tables: listOf(part("table", "A table."), 'Several tables, in place of "columns".'),
};

/** A column of a spec, or a field inside one. */
export interface ColumnSpec extends Unchecked<typeof OWN_KEYS> {
  element?: ColumnSpec;
  key?: ColumnSpec;
  value?: ColumnSpec;
  fields?: readonly ColumnSpec[];
}

export interface TableSpec extends Unchecked<typeof OWN_TABLE_KEYS> {
  name: string;
  columns: readonly ColumnSpec[];
}

type Contents = { columns: readonly ColumnSpec[] } | { tables: readonly TableSpec[] };

/** A spec or a control file as an object. Whole numbers past 2^53 are bigints or strings. */
export type Spec = (Unchecked<typeof DATASET_KEYS> & Contents) | ControlFile;
