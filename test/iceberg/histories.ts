import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { ROOT } from "../support/paths.ts";

// Specs of Iceberg tables. The first column of each is `id`, the row's number.

export const ID = { name: "id", type: "int64", repetition: "REQUIRED", sequence: {} };

const nameOf = (type: string) => `a_${type.replace(/\W+/g, "_").replace(/_$/, "")}`;
const columnsOf = (types: string[]) => types.map((type) => ({ name: nameOf(type), type }));

/** With a default for each. */
const OWN_TYPES = {
  boolean: true,
  int32: -7,
  int64: "9007199254740993",
  float: 1,
  double: -2.5e-7,
  "decimal(9,2)": "-0.50",
  "decimal(18,0)": 5,
  "decimal(38,10)": "1234567890123456789012345678.0123456789",
  date: "1969-12-31",
  "time(us)": "01:02:03.000004",
  "timestamp(us)": "1960-02-03T04:05:06",
  "timestamptz(us)": "2024-02-29T12:00:00.5+02:00",
  string: 'süß "quoted"',
  uuid: "123e4567-e89b-42d3-a456-426614174000",
  "fixed(3)": "00ff7f",
  binary: "cafe",
};
const NEAR_TYPES = [
  ..."int8 int16 uint8 uint16 uint32 uint64 float16 enum json bson fixed(40)".split(" "),
  ..."time(ms) time(ns) timetz(us) timestamp(ms) timestamptz(ms)".split(" "),
  "list<int8>",
  "map<int16,timestamp(ms)>",
  "map<string,list<struct<x:uint32,y:string>>>",
  "struct<a:float,b:struct<c:string>>",
];

/** One append in each format. */
export function everyType(formats: string[], edges = false) {
  const pinned = [
    { name: "old time", type: "timestamp(us)", physicalType: "INT96" },
    { name: "pinned", type: "decimal(5,1)", physicalType: "BYTE_ARRAY" },
  ];
  return {
    edges,
    columns: [ID, ...columnsOf([...Object.keys(OWN_TYPES), ...NEAR_TYPES]), ...pinned],
    iceberg: { history: formats.map((format) => ({ append: 200, format })) },
  };
}

export function nanoseconds(formats: string[]) {
  const range = { min: "1969-12-31T22:00:00", max: "1970-01-01T01:00:00" };
  return {
    columns: [
      ID,
      { name: "local", type: "timestamp(ns)", ...range },
      { name: "zoned", type: "timestamptz(ns)" },
    ],
    iceberg: {
      partitionBy: ["hour(local)", "bucket(3, zoned)"],
      history: formats.map((format) => ({ append: 40, format })),
    },
  };
}

/** Days that differ between the Julian and the Gregorian calendar. */
export function oldDays(formats: string[]) {
  const range = { min: "1000-01-01T00:00:00", max: "1582-10-20T00:00:00" };
  return {
    columns: [
      ID,
      { name: "day", type: "date", min: "1000-01-01", max: "1582-10-20" },
      { name: "at", type: "timestamp(us)", ...range },
    ],
    iceberg: { history: formats.map((format) => ({ append: 20, format })) },
  };
}

export const SHAPES = {
  columns: [ID, ...columnsOf(["geometry", "geography"])],
  iceberg: { history: [{ append: 20 }] },
};

const PARTITIONINGS = [
  ["a_boolean", "a_int32", "a_int64", "a_float", "a_double", "a_string", "a_uuid", "a_binary"],
  ["a_decimal_9_2", "a_decimal_38_10", "a_date", "a_time_us", "a_timestamp_us", "a_timestamptz_us"],
  ["bucket(3, a_int32)", "bucket(a_int64, 2)", "void(a_double)"],
  ["bucket(3, a_decimal_9_2)", "bucket(2, a_decimal_38_10)", "bucket(2, a_date)"],
  ["bucket(2, a_time_us)", "bucket(2, a_timestamptz_us)", "bucket(3, a_string)"],
  ["bucket(2, a_uuid)", "bucket(2, a_fixed_3)", "bucket(3, a_binary)"],
  ["truncate(1000000000, a_int32)", "truncate(7, a_int64)", "truncate(50, a_decimal_9_2)"],
  ["truncate(2147483647, a_decimal_38_10)", "truncate(2, word)", "truncate(1, a_binary)"],
  ["year(a_date)", "month(around)"],
  ["month(a_date)", "day(around)", "year(a_timestamp_us)"],
  ["day(a_date)", "hour(around)"],
  ["word", "place.zone"],
  [],
];

/** An append under each transform of each type that it takes. */
export const EVERY_TRANSFORM = {
  columns: [
    ID,
    ...columnsOf(Object.keys(OWN_TYPES)),
    { name: "around", type: "timestamptz(us)", min: "1969-12-30", max: "1970-01-03" },
    {
      name: "word",
      type: "string",
      fixedValues: ["null", "", "é😀z", "a/b=c*%20", "..", "x".repeat(200), "A", "a"],
    },
    {
      name: "place",
      type: "struct",
      nullRatio: 0,
      fields: [{ name: "zone", type: "int32", min: 1, max: 2 }],
    },
  ],
  iceberg: { history: PARTITIONINGS.flatMap((partitionBy) => [{ partitionBy }, { append: 8 }]) },
};

export function everyDefault(format: string) {
  const additions = Object.entries(OWN_TYPES).map(([type, initialDefault]) => ({
    addColumn: { name: nameOf(type), type, repetition: "REQUIRED", initialDefault },
  }));
  const useDefaults = Object.keys(OWN_TYPES).map(nameOf);
  return {
    columns: [ID],
    iceberg: { format, history: [{ append: 10 }, ...additions, { append: 10 }, { append: 10, useDefaults }] },
  };
}

export const BY_FIXED = {
  columns: [ID, { name: "code", type: "fixed(2)", set: ["ff00", "0102"] }],
  iceberg: { partitionBy: ["code"], history: [{ append: 20 }] },
};

/** Every step that version 2 has, also inside a struct. */
export function everyStep(formats: string[]) {
  const append = (turn: number) => ({ append: 40, format: formats[turn % formats.length] });
  return {
    columns: [
      ID,
      { name: "count", type: "int32", min: -30, max: 30 },
      { name: "ratio", type: "float" },
      { name: "price", type: "decimal(9,2)" },
      { name: "note", type: "string" },
      { name: "left", type: "string" },
      { name: "right", type: "string" },
      { name: "owner", type: "struct<rank:int32,nick:string>" },
      { name: "sizes", type: "list<int32>" },
    ],
    iceberg: {
      formatVersion: 2,
      partitionBy: ["truncate(20, count)"],
      history: [
        append(0),
        { widenColumn: { name: "count", type: "int64" } },
        { widenColumn: { name: "ratio", type: "double" } },
        { widenColumn: { name: "price", type: "decimal(20,2)" } },
        { widenColumn: { name: "sizes.element", type: "int64" } },
        { renameColumn: { from: "left", to: "spare" } },
        { renameColumn: { from: "right", to: "left" } },
        { renameColumn: { from: "spare", to: "right" } },
        { renameColumn: { from: "owner.nick", to: "alias" } },
        { dropColumn: "note" },
        append(1),
        { addColumn: { name: "note", type: "string" } },
        { addColumn: { name: "owner.age", type: "int32" } },
        { renameColumn: { from: "count", to: "amount" } },
        { partitionBy: ["bucket(2, note)", "truncate(20, amount)"] },
        append(2),
        { append: 0 },
        { dropColumn: "owner.rank" },
        { partitionBy: [] },
        { ...append(3), useDefaults: ["left", "owner.age"] },
        { renameColumn: { from: "price", to: "cost" } },
      ],
    },
  };
}

const REQUIRED_LONG = { type: "int64", repetition: "REQUIRED" };

/** Files written under an old schema, and a new one with a required and an optional default. */
export function addedDefaults(format: string) {
  return {
    columns: [ID, { name: "name", type: "string", nullRatio: 0, fixedValues: ["Alice", "Bob", "Charlie"] }],
    iceberg: {
      history: [
        { append: 3, format },
        { addColumn: { name: "score", ...REQUIRED_LONG, initialDefault: 100 } },
        { addColumn: { name: "status", type: "string", initialDefault: "active" } },
      ],
    },
  };
}

export const STEPS_IN_LISTS = {
  columns: [
    ID,
    { name: "grid", type: "list<list<struct<x:int32,tag:string>>>" },
    { name: "stock", type: "map<string,struct<count:int32>>" },
  ],
  iceberg: {
    history: [
      { append: 10, format: "avro" },
      { append: 10 },
      { addColumn: { name: "grid.element.element.y", ...REQUIRED_LONG, initialDefault: 7 } },
      { addColumn: { name: "stock.value.color", type: "enum" } },
      { widenColumn: { name: "grid.element.element.x", type: "int64" } },
      { renameColumn: { from: "stock.value.count", to: "stock.value.left" } },
      { dropColumn: "grid.element.element.tag" },
      { append: 10 },
    ],
  },
};

export const WIDENED_DATE = {
  columns: [ID, { name: "since", type: "date" }],
  iceberg: {
    history: [{ append: 10 }, { widenColumn: { name: "since", type: "timestamp(us)" } }, { append: 10 }],
  },
};

/** What version 3 has, and Java's library and PyIceberg lack. */
export const BEYOND_ENGINES = {
  columns: [ID, { name: "since", type: "date" }],
  iceberg: {
    history: [
      { append: 5, format: "orc" },
      { widenColumn: { name: "since", type: "timestamp(us)" } },
      { addColumn: { name: "sizes", type: "list<int32>", initialDefault: [1, 2] } },
      { addColumn: { name: "prices", type: "map<string,float>", initialDefault: { tea: 2 } } },
      {
        addColumn: {
          name: "point",
          type: "struct",
          initialDefault: {},
          fields: [{ name: "x", type: "int32", initialDefault: 1, writeDefault: 2 }],
        },
      },
      { addColumn: { name: "point.y", type: "string", initialDefault: "north" } },
      { widenColumn: { name: "sizes.element", type: "int64" } },
      { append: 5, useDefaults: ["point", "sizes"] },
    ],
  },
};

export const EXAMPLE = parse(readFileSync(join(ROOT, "examples/evolved-orders.json"), "utf8"));
