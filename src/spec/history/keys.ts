import { array, describe, meta, unknown } from "zod/mini";
import { MOST_BATCHES } from "../changes/keys.ts";
import { choice, filledText, type Key, listOf, wholeNumber, written } from "../key-kinds.ts";
import { group } from "../keys.ts";
import { MOST_ROWS } from "../limits.ts";
import { DATA_FORMATS, WRITE_MODES } from "./history.ts";

/** The keys that a column, or a struct's field, has for Iceberg. */
export const DEFAULT_KEYS = {
  initialDefault: written("In an Iceberg table, the value in the rows that are older than the column."),
  writeDefault: written(
    'In an Iceberg table, what writers store if they have no value. By default "initialDefault".',
  ),
};

const PATH = filledText("A column, or a field inside one, such as address.city.");
const FORMAT = choice(DATA_FORMATS, "The format of the data files. Parquet by default.");
const PARTITION_BY = array(filledText("A column, or a transform such as day(ts) or bucket(8, id)."), {
  error: 'must be an array, such as ["day(ts)"].',
}).check(describe("The partition fields, in order."));

/** A step has one of these. */
export const ACTION_KEYS = {
  append: wholeNumber(0, MOST_ROWS, "Adds a snapshot with this many more rows."),
  batch: wholeNumber(0, MOST_BATCHES, 'With "changes", adds a snapshot for each batch up to this one.'),
  addColumn: unknown().check(
    meta({
      description: "Adds a column or, under a name such as address.zip, a field of a struct.",
      allOf: [{ $ref: "#/definitions/column" }],
    }),
  ) as Key<unknown>,
  renameColumn: group({ from: PATH, to: filledText("The new name.") }, "Renames a column."),
  dropColumn: PATH,
  widenColumn: group({ name: PATH, type: filledText("The wider type.") }, "Gives a column a wider type."),
  setWriteDefault: group(
    { name: PATH, value: written("The new write default, or null for none.") },
    "Changes a column's write default.",
  ),
  partitionBy: PARTITION_BY,
};

export const STEP_KEYS = {
  ...ACTION_KEYS,
  format: FORMAT,
  useDefaults: listOf(PATH, "The columns that an append leaves to their write default."),
};

export const TABLE_OPTION_KEYS = {
  formatVersion: wholeNumber(2, 3, "By default 2, or 3 if the table needs it.") as Key<2 | 3>,
  format: FORMAT,
  partitionBy: PARTITION_BY,
  writeMode: choice(
    WRITE_MODES,
    'How the updates and deletes of "changes" are written. Copy-on-write by default.',
  ),
  history: listOf(
    group(STEP_KEYS, "One step."),
    'What happens to the table. By default, one append of "numRows".',
  ),
};

export const ICEBERG_KEYS = {
  iceberg: group(
    TABLE_OPTION_KEYS,
    "The version, partitions and history of the table that -f iceberg writes.",
  ),
};
