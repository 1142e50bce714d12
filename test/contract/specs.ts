import type { ColumnSpec, Spec } from "../../src/index.ts";
import { hardValuesOf, PRIMITIVE_TYPES } from "../support/hard-values.ts";

const REQUIRED = { repetition: "REQUIRED" } as const;
const SOME_NULLS = { nullRatio: 0.3 };

export const LEAF_TYPES = [
  ...PRIMITIVE_TYPES,
  ...["timetz(ms)", "timetz(us)", "timetz(ns)", "fixed(16)", "decimal(29,0)", "decimal(38,38)"],
];

/** Options that cut a few hundred rows into several parts, in each format that has parts. */
export const SMALL_PARTS = {
  rowGroupSize: 130,
  pageSize: 256,
  orc: { stripeSize: 130, rowIndexStride: 64 },
  avro: { blockSize: 4096 },
  arrow: { batchSize: 130 },
};

export function specOf(numRows: number, columns: ColumnSpec[], writerOptions = {}): Spec {
  return { name: "contract", numRows, columns, writerOptions };
}

/** A type in each place where a field can stand. */
export function placesOf(type: string): ColumnSpec[] {
  const fixedValues = hardValuesOf(type);
  const places: ColumnSpec[] = [
    { name: "optional", type },
    { name: "required", type, ...REQUIRED },
    { name: "hard", type, fixedValues },
    { name: "absent", type, nullRatio: 1 },
    { name: "few", type, pool: 3 },
    { name: "list", type: "list", element: { type, ...SOME_NULLS } },
    { name: "map", type: "map", key: { type }, value: { type, ...REQUIRED } },
    { name: "struct", type: "struct", fields: [{ name: "inner", type, fixedValues, ...SOME_NULLS }] },
  ];
  return places.map((column) => ({ ...column, name: `${type} ${column.name}` }));
}

export const NESTED_COLUMNS: ColumnSpec[] = [
  { name: "lists", type: "list<list<list<int32>>>", length: { max: 2 } },
  { name: "solid", type: "list", ...REQUIRED, element: { type: "int64", ...REQUIRED } },
  { name: "byDay", type: "map<date,list<string>>", value: SOME_NULLS },
  { name: "byPair", type: "map<struct<x:int32,y:string>,double>" },
  { name: "pairs", type: "list<struct<key:string,value:int32>>", element: SOME_NULLS },
  {
    name: "person",
    type: "struct",
    fields: [
      { name: "id", type: "int64", ...REQUIRED },
      { name: "home", type: "struct<city:string,zip:int32>", ...SOME_NULLS },
      { name: "pets", type: "list<struct<kind:enum,born:date>>", ...SOME_NULLS },
      { name: "notes", type: "map<string,struct<at:date,text:string>>", ...REQUIRED },
    ],
  },
];

export const ALL_COLUMNS: ColumnSpec[] = [
  ...LEAF_TYPES.map((type) => ({ name: type, type })),
  ...NESTED_COLUMNS,
];

export const HARD_NAMES = [
  ...["a.b", "a:b", "a b", " a ", "a,b", "a;b", 'a"b', "a`b", "a\\b", "a\nb", "a<b>", "a=b", "#a"],
  ...["😀", "é", "e\u0301", "1st", "2024", "select", "null", "case", "Case", "CASE"],
  ...["element", "array", "list", "key", "value", "key_value", "bag", "__proto__", "constructor"],
  // What Avro's escaping makes of "a b" and "1st", and ORC's name for a column that has none.
  ...["a_x20b", "_1st", "_col0"],
];

/** Whether a row is null, among `rowCount`. */
export const NULL_PATTERNS: Record<string, (row: number, rowCount: number) => boolean> = {
  none: () => false,
  all: () => true,
  first: (row) => row === 0,
  last: (row, rowCount) => row === rowCount - 1,
  allButLast: (row, rowCount) => row < rowCount - 1,
  alternating: (row) => row % 2 === 0,
  onePage: (row) => row >= 64 && row < 128,
  onePart: (row) => row >= SMALL_PARTS.rowGroupSize && row < 2 * SMALL_PARTS.rowGroupSize,
};

/** Values that are easily taken for nulls, by type. */
export const NULL_LOOKALIKES = {
  boolean: [false],
  int32: [-(2 ** 31), 0],
  double: ["-Infinity", "NaN", 0],
  string: ["", "null", "\\N"],
  binary: [""],
  "list<int32>": [[], [null], [1, null, 2]],
  "list<list<int32>>": [[[]], [null], [], [[null]]],
  "map<string,int32>": [{}, { "": null }],
  "struct<a:int32,b:string>": [{}, { b: "" }],
};
