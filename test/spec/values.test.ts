import { expect, test } from "vitest";
import { walkFields } from "../../src/schema/traverse.ts";
import { typeName } from "../../src/schema/type-syntax.ts";
import { loadDataset, parseDataset } from "../../src/spec/load.ts";
import { columnOf, tableOf } from "./support.ts";

const integers = (min, max) => ({ kind: "integers", min, max });

test("a bare spec gets the documented defaults", async () => {
  expect(await loadDataset({ columns: [{ name: "c", type: "boolean" }] })).toMatchObject({
    name: "data",
    format: "parquet",
    tables: [{ seed: 42n, firstRow: 0, rowCount: 1000, columns: [{ nullRatio: 0.1 }] }],
  });
});

test.each([
  [{ type: "uint64" }, integers(0n, 2n ** 64n - 1n)],
  [{ type: "int8", min: 5 }, integers(5n, 127n)],
  [{ type: "decimal(3,1)" }, integers(-999n, 999n)],
  [{ type: "date" }, integers(0n, 22279n)],
  [{ type: "time(ms)" }, integers(0n, 86_399_999n)],
  [{ type: "timestamp(ms)" }, integers(946_684_800_000n, 1_893_456_000_000n)],
  [{ type: "float16" }, { kind: "floats", min: -1000, max: 1000 }],
  [
    { type: "float", max: 0.1 },
    { kind: "floats", min: -1e6, max: Math.fround(0.1) },
  ],
  [{ type: "double" }, { kind: "floats", min: -1e15, max: 1e15 }],
  [{ type: "string" }, { length: { min: 1, max: 50 }, chars: expect.stringMatching(/^[\w ]{64}$/) }],
  [
    { type: "string", length: 3, chars: "ab-" },
    { length: { min: 3, max: 3 }, chars: "ab-" },
  ],
  [{ type: "string", length: { min: 80 } }, { length: { min: 80, max: 80 } }],
  [
    { type: "binary", length: { max: 0 } },
    { kind: "bytes", length: { min: 0, max: 0 } },
  ],
  [{ type: "fixed(7)" }, { kind: "bytes", length: { min: 7, max: 7 } }],
  [{ type: "enum" }, { kind: "set", values: expect.objectContaining({ length: 6 }) }],
  [{ type: "geography" }, { kind: "points" }],
  [
    { type: "int8", set: [1, null, 3], weights: [2, 1, 0] },
    { values: [1n, null], weights: [2, 1] },
  ],
  [
    { type: "list<int8>", fixedValues: [[], [1]] },
    { kind: "cycle", values: [[], [1n]] },
  ],
  [{ type: "binary", fixedValues: ["cafe"] }, { values: [Uint8Array.of(0xca, 0xfe)] }],
  [
    { physicalType: "BINARY", fixedValues: ["ab", "0xab"] },
    { values: [Uint8Array.of(97, 98), Uint8Array.of(0xab)] },
  ],
  [
    { type: "int32", sequence: {} },
    { kind: "sequence", start: 0n, step: 1n },
  ],
  [
    { type: "decimal(9,2)", sequence: { start: 1, step: "-0.25" } },
    { start: 100n, step: -25n },
  ],
  [
    { type: "timestamp(ms)", sequence: { step: "1.5h" } },
    { start: 946_684_800_000n, step: 5_400_000n },
  ],
  [
    { type: "date", sequence: { start: "1970-01-03", step: "7d" } },
    { start: 2n, step: 7n },
  ],
  [{ type: "map<boolean,int8>" }, { length: { min: 0, max: 2 } }],
  [{ type: "map<int64,int8>", key: { sequence: {} }, length: 900 }, { length: { min: 900, max: 900 } }],
  [{ type: "list<int8>", element: { max: 0 } }, { element: { nullRatio: 0, values: integers(-128n, 0n) } }],
  [
    { type: "struct<a:int8,b:int8>", fields: [{ name: "b", min: 1, nullRatio: 0.5 }] },
    { fields: [{ nullRatio: 0 }, { nullRatio: 0.5, streamPath: ["c", "b"], values: integers(1n, 127n) }] },
  ],
])("values of %j", async (column, values) => {
  expect((await columnOf(column)).values).toMatchObject(values);
});

test("numbers in a file keep every digit", () => {
  const { tables } = parseDataset(`{ "seed": 18446744073709551615, "numRows": 1e3, "columns": [
    { "name": "a", "type": "int64", "fixedValues": [9223372036854775807, 9.007199254740993e15, 1e18] },
    { "name": "b", "type": "decimal(38,20)", "set": [0.12345678901234567891], "nullRatio": 0.33333333333333333333 }
  ] }`);
  expect(tables[0]).toMatchObject({
    seed: 2n ** 64n - 1n,
    rowCount: 1000,
    columns: [
      { values: { values: [2n ** 63n - 1n, 2n ** 53n + 1n, 10n ** 18n] } },
      { nullRatio: 1 / 3, values: { values: [12345678901234567891n] } },
    ],
  });
});

test("ids go to all siblings before the fields inside them", async () => {
  const columns = [
    { name: "a", type: "map<string,struct<x:list<int8>,y:int8>>" },
    { name: "b", type: "list<int8>" },
  ];
  const [table] = (await loadDataset({ columns })).tables;
  const fields = [...walkFields(table.columns.map(({ field }) => field))];
  expect(fields.map(({ field }) => `${field.name} ${field.id}`).join()).toBe(
    "a 1,key 3,value 4,x 5,element 7,y 6,b 2,element 8",
  );
});

test("what the Parquet test generator overrules is overruled here too", async () => {
  const column = await columnOf({
    physicalType: "MAP",
    logicalType: null,
    repetition: "REQUIRED",
    nullRatio: 0.5,
    key: { name: "k", physicalType: "INT32", repetition: "OPTIONAL", nullRatio: 0.5 },
    value: { name: "v", physicalType: "INT32", logicalTypeParams: { is_adjusted_to_utc: false } },
  });
  expect(column).toMatchObject({
    nullRatio: 0,
    values: {
      key: { nullRatio: 0, field: { name: "key", nullable: false } },
      value: { field: { name: "value" } },
    },
  });
});

test.each([
  [{ physicalType: "int96" }, "timestamp(ns)", { physicalType: "INT96" }],
  [{ physicalType: "BYTE_ARRAY", logicalType: "utf8" }, "string", { physicalType: "BYTE_ARRAY" }],
  [{ logicalType: "INT64" }, "int64", { annotateInteger: true }],
  [{ logicalType: "FLOAT16", fixedLength: 2 }, "float16", undefined],
  [{ logicalType: "TIME_MICROS", logicalTypeParams: { is_adjusted_to_utc: true } }, "timetz(us)", undefined],
  [{ type: "decimal(4,1)", physicalType: "INT64" }, "decimal(4,1)", { physicalType: "INT64" }],
  [
    {
      physicalType: "FIXED_LEN_BYTE_ARRAY",
      logicalType: "DECIMAL",
      logicalTypeParams: { precision: 10 },
      fixedLength: 16,
    },
    "decimal(10,0)",
    { physicalType: "FIXED_LEN_BYTE_ARRAY", fixedLength: 16 },
  ],
])("storage of %j", async (column, type, storage) => {
  const table = await tableOf(column);
  expect(typeName(table.columns[0].field.type)).toBe(type);
  expect(table.writerOptions.parquet.columns[1]).toEqual(storage);
});

test("options are sorted by format, under their own names", async () => {
  const writerOptions = {
    compression: "LZ4",
    encoding: "RLE_DICTIONARY",
    rowGroupSize: null,
    avro: { compression: "null" },
    orc: { compression: "LZ4" },
    csv: { compression: "UNCOMPRESSED", nullText: "" },
  };
  expect((await tableOf({ type: "int8" }, { writerOptions })).writerOptions).toEqual({
    parquet: { compression: "lz4_raw", encoding: "dictionary", columns: {} },
    avro: { compression: "none" },
    orc: { compression: "lz4" },
    csv: { compression: "none", nullText: "" },
  });
});

test("leaves inherit a column's options, and its encoding where that suits", async () => {
  const table = await tableOf({
    type: "map<string,int32>",
    writerOptions: { compression: "gzip", encoding: "delta_binary_packed" },
    value: { writerOptions: { compression: "zstd" } },
  });
  expect(table.writerOptions.parquet.columns).toEqual({
    2: { compression: "gzip" },
    3: { compression: "zstd", encoding: "delta_binary_packed" },
  });
});

test.each([
  [{ encoding: "dictionary" }, { useDictionary: false }, { useDictionary: false, encoding: "plain" }],
  [{ useDictionary: false }, { encoding: "dictionary" }, { useDictionary: true, encoding: "dictionary" }],
])("against the file's %j, a column's %j wins", async (file, own, expected) => {
  const table = await tableOf({ type: "int32", writerOptions: own }, { writerOptions: file });
  expect(table.writerOptions.parquet.columns[1]).toEqual(expected);
});

test("overrides take precedence over the spec", async () => {
  const table = await tableOf(
    { type: "int8", writerOptions: { compression: "gzip" } },
    { numRows: 5, seed: 1, writerOptions: { compression: "brotli" } },
    { rowCount: 0, seed: 0n, startRow: 2 ** 40, rowId: "row", compression: "ZSTD" },
  );
  expect(table).toMatchObject({ rowCount: 0, seed: 0n, firstRow: 2 ** 40 });
  expect(table.writerOptions.parquet).toEqual({ compression: "zstd", columns: { 1: {} } });
  expect(table.columns[1]).toMatchObject({
    field: { id: 2, name: "row", nullable: false, type: { bits: 64 } },
    values: { kind: "sequence", start: 0n, step: 1n },
  });
});

test("a codec given as an override goes to the chosen format", async () => {
  const table = await tableOf({ type: "int8" }, {}, { format: "avro", compression: "Deflate" });
  expect(table.writerOptions).toEqual({ parquet: { columns: {} }, avro: { compression: "deflate" } });
});
