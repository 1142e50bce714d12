import { meta, unknown } from "zod/mini";
import { choice, filledText, listOf, text } from "../key-kinds.ts";
import { group, type Unchecked } from "../keys.ts";
import { MOST_COUNT } from "../limits.ts";
import { bound, count, pairOf, scalarText } from "./key-kinds.ts";

const LAST_ADDRESS = 2 ** 32 - 1;
/** Higher powers of ten are not exact as doubles. */
const MOST_DECIMALS = 22;
const MOST_EXACT = Number.MAX_SAFE_INTEGER;

export const DESC = { desc: scalarText("A note for the reader.") };

const name = filledText(
  'Names the column in formats that have names. "column1", "column2" and so on by default.',
);
const order = count(
  -MOST_EXACT,
  MOST_EXACT,
  "Sorts the columns. Give it to all fields of a list, or to none.",
);
const COLUMN = { name, order, ...DESC };

/** A field is checked when its turn comes, under its own path. */
const fields = listOf(unknown().check(meta({ allOf: [{ $ref: "#/definitions/field" }] })), "The fields.");

export const POOL = {
  pool: group(
    { size: count(1, MOST_COUNT, "How many values are drawn for the pool."), ...DESC },
    "Picks each value from a fixed pool.",
  ),
};

const RANDOM = {
  min: count(0, MOST_COUNT, "The shortest length. 15 by default."),
  max: count(0, MOST_COUNT, 'The longest length. By default 15, or "min" if that is more.'),
  chars: filledText("The characters to draw from, each written out. Letters and digits by default."),
  ...POOL,
  ...DESC,
};

const PERIOD = {
  format: filledText('A pattern of Java\'s SimpleDateFormat. "yyyy-MM-dd HH:mm:ss" by default.'),
  range: group(
    {
      min: scalarText('The earliest instant, written in "format".'),
      max: scalarText('The latest instant, written in "format".'),
      ...DESC,
    },
    "The span of time, in UTC. By default the first 100 seconds of 1970.",
  ),
};

const SPREAD = {
  min: count(-MOST_EXACT, MOST_EXACT, "The least. 0 by default."),
  max: count(-MOST_EXACT, MOST_EXACT, "The most. 100000 by default."),
  ...DESC,
};

/** The keys of each field type. */
export const FIELD_KEYS = {
  string: {
    random: group(RANDOM, "Random characters."),
    set: listOf(scalarText("A value."), "The values to pick from. One that is repeated comes more often."),
    ...COLUMN,
  },
  number: {
    type: choice(["int", "long", "float", "double"], 'The type. "int" by default.'),
    min: bound("The least value. 0 by default."),
    max: bound("The greatest value, which an int stays below. 100 by default."),
    decimals: count(0, MOST_DECIMALS, "The most decimal places of a float or double. 2 by default."),
    decimal: count(0, MOST_DECIMALS, 'The same as "decimals".'),
    ...POOL,
    ...COLUMN,
  },
  ip: {
    minIp: text('The first address, such as "10.0.0.0".'),
    maxIp: text('The last address, such as "10.255.255.255".'),
    min: count(0, LAST_ADDRESS, "The first address as a number. 0 by default."),
    max: count(0, LAST_ADDRESS, "The last address as a number. 100000 by default."),
    ...POOL,
    ...COLUMN,
  },
  boolean: { format: text('Two words with a colon between them. "F:T" by default.'), ...COLUMN },
  date: { ...PERIOD, ...COLUMN },
  "start.stop": {
    ...PERIOD,
    spread: group(SPREAD, "The milliseconds from the start to the stop."),
    name: pairOf(name, "The names of the start and the stop."),
    order: pairOf(order, "The orders of the start and the stop."),
    ...DESC,
  },
  null: { nullvalue: scalarText("The text to print. Empty by default."), ...COLUMN },
  list: { file: filledText("A file with one value a line, relative to the control file."), ...COLUMN },
  nested: {
    delimiter: text("The text between the fields of a group."),
    fields,
    repeats: count(1, MOST_COUNT, "The most groups in one value. 1 by default."),
    repeatsDelimiter: text("The text between groups."),
    ...COLUMN,
  },
};

export type FieldType = keyof typeof FIELD_KEYS;

export const FIELD_SUMMARIES: Record<FieldType, string> = {
  string: "Random text, or one of a set of values.",
  number: "A random int, long, float or double.",
  ip: "An IPv4 address.",
  boolean: "One of two words.",
  date: "An instant, printed by a pattern.",
  "start.stop": "Two columns: an instant, and one that follows it.",
  null: "A null, printed as a constant text.",
  list: "One of the lines of a file.",
  nested: "Groups of fields in one column.",
};

export const CONTROL_KEYS = {
  $schema: text("Where editors find the JSON Schema for control files."),
  name: filledText("Names the output. By default the file's name without its extension."),
  delimiter: text("The text between fields. A tab by default."),
  fields,
  ...DESC,
};

type NestedKeys = Omit<Unchecked<typeof FIELD_KEYS.nested>, "fields"> & { fields: readonly ControlField[] };

/** An object with one key, the field's type. */
type ControlField = Unchecked<typeof DESC> & {
  [Type in FieldType]?: Type extends "nested" ? NestedKeys : Unchecked<(typeof FIELD_KEYS)[Type]>;
};

/** A control file as an object. */
export interface ControlFile extends Omit<Unchecked<typeof CONTROL_KEYS>, "fields"> {
  fields: readonly ControlField[];
}
