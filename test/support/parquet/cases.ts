import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseTree } from "jsonc-parser";
import { PARQUET_ENCODINGS } from "../../../src/schema/parquet-options.ts";
import { physicalTypesOf } from "../../../src/schema/parquet-storage.ts";
import { parseType } from "../../../src/schema/type-syntax.ts";
import type { PrimitiveType } from "../../../src/schema/types.ts";
import { writtenOfNode } from "../../../src/schema/written.ts";
import type { ColumnSpec, Spec } from "../../../src/spec/load.ts";
import { hardValuesOf, PRIMITIVE_TYPES } from "../hard-values.ts";
import { ROOT, SHARED } from "../paths.ts";
import { sampledCases } from "../sample.ts";
import { COMMON_CODECS } from "./random-spec.ts";

/** Every reader is given every case. */
export interface ParquetCase {
  name: string;
  /** Absent where the case needs LAKEPROOF_SHARED and that is not set. */
  spec?: Spec;
}

type Options = Spec["writerOptions"];

/** Each type on each physical type that can hold it. */
const EVERY_STORAGE: ColumnSpec[] = PRIMITIVE_TYPES.flatMap((type) =>
  physicalTypesOf(parseType(type) as PrimitiveType).map((physicalType) => ({
    name: `${type} on ${physicalType}`,
    type,
    physicalType,
  })),
);
const HARD_COLUMNS = EVERY_STORAGE.flatMap((column) => {
  const fixedValues = hardValuesOf(column.type!);
  return fixedValues ? [{ ...column, fixedValues }] : [];
});
const NESTED_COLUMNS: ColumnSpec[] = [
  { name: "list", type: "list<string>", element: { nullRatio: 0.3 } },
  { name: "matrix", type: "list<list<int64>>", element: { nullRatio: 0.2, element: { nullRatio: 0.2 } } },
  { name: "map", type: "map<int32,struct<a:double,b:list<boolean>>>", value: { nullRatio: 0.3 } },
  { name: "struct", type: "struct<a:uuid,b:struct<c:date>>", fields: [{ name: "b", nullRatio: 0.5 }] },
];
const MIXED_COLUMNS: ColumnSpec[] = [
  { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } },
  { name: "few", type: "string", set: ["a", "bb", "ccc"] },
  { name: "repetitive", type: "string", chars: "ab", length: { min: 20, max: 80 } },
  { name: "noise", type: "binary" },
  { name: "nothing", type: "float", nullRatio: 1 },
  ...NESTED_COLUMNS,
];
const ALL_COLUMNS = [...EVERY_STORAGE, ...NESTED_COLUMNS];
const SMALL_PAGES: Options = { pageSize: 256, writePageIndex: true, writePageChecksums: true };

function inline(name: string, numRows: number, columns: ColumnSpec[], writerOptions: Options = {}) {
  return { name, spec: { name: "case", numRows, columns, writerOptions } };
}

/** One column that holds exactly these values. */
function holding(
  name: string,
  type: string,
  values: unknown[],
  options: Options = {},
  keys: ColumnSpec = {},
) {
  const column = { name: "value", type, nullRatio: 0, fixedValues: values, ...keys } as ColumnSpec;
  return inline(name, values.length, [column], options);
}

function optionCases(): ParquetCase[] {
  return ([1, 2] as const).flatMap((dataPageVersion) => [
    ...COMMON_CODECS.map((compression) =>
      inline(`${compression}, v${dataPageVersion} pages`, 400, MIXED_COLUMNS, {
        ...SMALL_PAGES,
        pageSize: 2048,
        compression,
        dataPageVersion,
      }),
    ),
    ...PARQUET_ENCODINGS.map((encoding) =>
      inline(`${encoding}, v${dataPageVersion} pages`, 300, ALL_COLUMNS, {
        pageSize: 1500,
        encoding,
        dataPageVersion,
      }),
    ),
    inline(
      `only nulls, v${dataPageVersion} pages`,
      20,
      ALL_COLUMNS.map((column) => ({ ...column, nullRatio: 1 })),
      { ...SMALL_PAGES, dataPageVersion },
    ),
  ]);
}

/** Texts and bytes whose bounds are cut at an awkward place, wherever up to 130 bytes the cut is. */
function truncationCases(): ParquetCase[] {
  const options = { rowGroupSize: 1, writePageIndex: true };
  const texts = ["é", "€", "😀", "\x7F", "\u07FF", "\uD7FF", "\uFFFF", "\u{10FFFF}"].flatMap((character) =>
    ["", "a", "aa", "aaa"].map((lead) => lead + character.repeat(130)),
  );
  return [
    holding("long text", "string", [...texts, "z".repeat(100_000)], options),
    holding(
      "long bytes",
      "binary",
      ["ff".repeat(5000), `01${"ff".repeat(5000)}`, "00".repeat(5000)],
      options,
    ),
    holding("long fixed bytes", "fixed(300)", ["ff".repeat(300), "7f".repeat(300)], options),
  ];
}

/** Inputs on which other Parquet writers are known to have gone wrong. */
function knownFaultCases(): ParquetCase[] {
  const delta = { encoding: "delta_binary_packed" };
  const signs = ["-9.5", "-0.0001", "-300", "0.0001", "7", "300"];
  return [
    holding("int32 deltas past 32 bits", "int32", [0, 2 ** 31 - 1, 0, -(2 ** 31), 0], delta),
    holding("int32 deltas that wrap both ways", "int32", [2 ** 31 - 1, -(2 ** 31), 2 ** 31 - 1, 5], delta),
    holding("int64 deltas past 64 bits", "int64", [0n, 2n ** 63n - 1n, 0n, -(2n ** 63n), 0n], delta),
    holding("a negative page, then a positive one", "decimal(24,4)", signs, { ...SMALL_PAGES, pageSize: 33 }),
    holding("a decimal on INT32", "decimal(5,2)", ["123.45"]),
    holding("U+D7FF as the 16th character", "string", ["a", `${"z".repeat(15)}\uD7FF${"z".repeat(200)}`]),
    holding("NaN among equal values", "double", [3, "NaN", 3]),
    holding("zeros and NaN alone", "double", ["-0", "-0", "0", "0", "-0", "0", "NaN", "NaN", "NaN", 1], {
      rowGroupSize: 2,
      writePageIndex: true,
    }),
    holding("empty and null lists", "list<list<int32>>", [[[1, 2]], [], null, [null], [[]], [[null, 3]]]),
    holding("a null struct and a struct of nulls", "struct<a:int32>", [null, {}, { a: 1 }]),
    holding(
      "a decimal wider than it needs",
      "decimal(9,2)",
      ["-1.29", "1.28"],
      {},
      { physicalType: "FIXED_LEN_BYTE_ARRAY", fixedLength: 16 },
    ),
    inline(
      "awkward names",
      5,
      ["a.b", "a:b", "😀", "1", "select", 'say "x"', "element"].map((name) => ({ name, type: "int32" })),
    ),
  ];
}

function fromFile(name: string, path: string, numRows: number): ParquetCase {
  const text = readFileSync(path, "utf8");
  return { name, spec: { ...(writtenOfNode(parseTree(text)!, text) as unknown as Spec), numRows } };
}

function filesIn(folder: string, kind: string): ParquetCase[] {
  return readdirSync(folder).map((file) => fromFile(`${kind} ${file}`, join(folder, file), 300));
}

const ALL_CASES: ParquetCase[] = [
  inline("every type", 300, ALL_COLUMNS),
  inline(
    "every type, required",
    300,
    ALL_COLUMNS.map((column) => ({ ...column, repetition: "REQUIRED" })),
  ),
  inline("zero rows", 0, ALL_COLUMNS, SMALL_PAGES),
  inline("one row", 1, ALL_COLUMNS),
  inline("hard values", 60, HARD_COLUMNS, { rowGroupSize: 20 }),
  inline("hard values, in pages of a few", 30, HARD_COLUMNS, {
    ...SMALL_PAGES,
    pageSize: 16,
    encoding: "plain",
  }),
  inline("no statistics", 50, MIXED_COLUMNS, { writeStatistics: false }),
  inline("INT96 throughout", 50, [{ name: "at", type: "list<timestamptz(ms)>" }], {
    useDeprecatedInt96Timestamps: true,
  }),
  inline(
    "lists longer than a page",
    7,
    [{ name: "long", type: "list<int32>", length: { min: 0, max: 3000 } }],
    SMALL_PAGES,
  ),
  inline("more rows than a batch", 40_000, MIXED_COLUMNS.slice(0, 2), {
    rowGroupSize: 35_000,
    writePageIndex: true,
  }),
  inline(
    "a dictionary that outgrows its page",
    30_000,
    [{ name: "text", type: "string", length: { min: 40, max: 60 } }],
    { encoding: "dictionary" },
  ),
  ...optionCases(),
  ...truncationCases(),
  ...knownFaultCases(),
  fromFile("events", join(ROOT, "bench/workloads/events.json"), 20_000),
  fromFile("wide", join(ROOT, "bench/workloads/wide.json"), 200),
  ...filesIn(join(ROOT, "configs"), "our"),
  ...(SHARED
    ? filesIn(join(SHARED, "compat/parquet-configs"), "the compatible")
    : [{ name: "compatible configs" }]),
];

const isWide = ({ spec }: ParquetCase) => (spec?.columns.length ?? 0) > 20;

export const PARQUET_CASES = [
  ...sampledCases(ALL_CASES.filter(isWide)),
  ...ALL_CASES.filter((each) => !isWide(each)),
];
