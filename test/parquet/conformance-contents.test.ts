import type { DuckDBConnection } from "@duckdb/node-api";
import { BSON } from "bson";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { ColumnSpec } from "../../src/spec/load.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { readSchema } from "../support/parquet/duckdb-reader.ts";
import { writeSpec } from "../support/parquet/written-file.ts";
import { useFolder } from "../support/test-folder.ts";

const ROWS = 2000;
const folder = useFolder();
let duckdb: DuckDBConnection;

beforeAll(async () => {
  duckdb = await connectToDuckDb();
});
afterAll(() => duckdb.closeSync());

function write(column: ColumnSpec) {
  const columns = [{ name: "value", nullRatio: 0, ...column }];
  return writeSpec({ name: "contents", numRows: ROWS, columns }, folder.path);
}

/** The result of an SQL expression over `value` for each row. */
async function select(expression: string, column: ColumnSpec) {
  const { path } = await write(column);
  const values = (
    await duckdb.runAndReadAll(`SELECT ${expression} FROM read_parquet($1)`, [path])
  ).getColumns()[0]!;
  expect(values).toHaveLength(ROWS);
  return values;
}

test("JSON values are objects", async () => {
  expect(new Set(await select("json_type(value)", { type: "json" }))).toEqual(new Set(["OBJECT"]));
});

test("BSON values are whole documents with keys", async () => {
  // DuckDB refuses BSON, so these are the values that the other readers are shown to find in the file.
  const [values] = (await write({ type: "bson" })).columns;
  expect(values).toHaveLength(ROWS);
  for (const value of values!) expect(BSON.deserialize(value as Uint8Array)).not.toEqual({});
});

test("UUIDs are distinct and of version 4", async () => {
  const uuids = await select("value::VARCHAR", { type: "uuid" });
  expect(new Set(uuids).size).toBe(ROWS);
  for (const uuid of uuids) expect(uuid).toMatch(/^.{8}-.{4}-4.{3}-[89ab].{3}-.{12}$/);
});

test.each(["geometry", "geography"])("%s values are points on the globe", async (type) => {
  for (const text of await select("ST_AsText(value)", { type })) {
    const [, longitude, latitude] = /^POINT \((\S+) (\S+)\)$/.exec(text as string)!;
    expect(Math.abs(Number(longitude))).toBeLessThanOrEqual(180);
    expect(Math.abs(Number(latitude))).toBeLessThanOrEqual(90);
  }
});

test.each<[string, ColumnSpec]>([
  ["booleans", { type: "boolean" }],
  ["a narrow range", { type: "int32", min: 1, max: 5 }],
  ["short strings", { type: "string", chars: "ab", length: { min: 1, max: 2 } }],
  ["a set", { type: "string", set: ["a", "b", "c"] }],
  ["half floats", { type: "float16" }],
])("the keys of a map differ when they are %s", async (_, key) => {
  const column = { type: "map", key, value: { type: "int32" } };
  const repeats = await select("cardinality(value) - list_unique(map_keys(value))::UBIGINT", column);
  expect(new Set(repeats)).toEqual(new Set([0n]));
});

test.each([9, 18, 27, 38])("a decimal of %i digits uses them all, with both signs", async (precision) => {
  const texts = (await select("value::VARCHAR", { type: `decimal(${precision},0)` })) as string[];
  for (const sign of ["", "-"])
    expect(texts).toContainEqual(expect.stringMatching(`^${sign}9\\d{${precision - 1}}$`));
});

const FIXED = "FIXED_LEN_BYTE_ARRAY";
const decimal = (precision: number) => ({
  logicalType: "DECIMAL",
  logicalTypeParams: { precision, scale: 2 },
});

// The other tests take a column's type and storage from the loaded spec, so these state them by hand.
test.each<[ColumnSpec, object]>([
  [{ physicalType: "INT32" }, { physicalType: "INT32", logicalType: null }],
  [
    { physicalType: "INT32", logicalType: "INT32" },
    { logicalType: "INT(32,true)", convertedType: "INT_32" },
  ],
  [
    { physicalType: "INT64", logicalType: "UINT64" },
    { logicalType: "INT(64,false)", convertedType: "UINT_64" },
  ],
  [{ physicalType: "INT96" }, { physicalType: "INT96", logicalType: null }],
  [
    { physicalType: "BINARY", logicalType: "ENUM" },
    { physicalType: "BYTE_ARRAY", logicalType: "ENUM" },
  ],
  [
    { physicalType: "INT64", ...decimal(5) },
    { physicalType: "INT64", logicalType: "DECIMAL(5,2)" },
  ],
  [
    { physicalType: "BINARY", ...decimal(5) },
    { physicalType: "BYTE_ARRAY", logicalType: "DECIMAL(5,2)" },
  ],
  [
    { physicalType: FIXED, ...decimal(27) },
    { physicalType: FIXED, length: 12 },
  ],
  [
    { physicalType: FIXED, fixedLength: 9, ...decimal(5) },
    { physicalType: FIXED, length: 9 },
  ],
  [{ type: "decimal(9,2)" }, { physicalType: "INT32", convertedType: "DECIMAL" }],
  [{ type: "decimal(18,2)" }, { physicalType: "INT64" }],
  [{ type: "float16" }, { physicalType: FIXED, length: 2, logicalType: "FLOAT16" }],
  [{ type: "time(ms)" }, { physicalType: "INT32", logicalType: "TIME(MILLIS,false)" }],
  [
    { type: "timestamptz(ns)" },
    { physicalType: "INT64", logicalType: "TIMESTAMP(NANOS,true)", convertedType: null },
  ],
])("%j is stored as %j", async (column, element) => {
  expect(await readSchema(duckdb, await write(column))).toMatchObject([element]);
});
