import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { afterAll, describe, expect, test } from "vitest";
import { createWriter as createCsvWriter } from "../../src/formats/csv/writer.ts";
import { createWriter as createJsonlWriter } from "../../src/formats/jsonl/writer.ts";
import { field, fileOf, sampleRows } from "./files.ts";
import { AWKWARD_STRINGS } from "./values.ts";

const folder = mkdtempSync(join(tmpdir(), "lakeproof-text-"));
const connection = await (await DuckDBInstance.create()).connect();
afterAll(() => rmSync(folder, { recursive: true }));

const dayOf = (date) => BigInt(Date.parse(date) / 86_400_000);
const DAYS = ["-000001-12-31", "0001-01-01", "1001-01-01", "1582-10-10", "1900-02-28", "1969-12-31"]
  .concat(["1970-01-01", "2000-02-29", "2038-01-19", "9999-12-31", "+010000-01-01"])
  .map(dayOf);
const MICROS = [...DAYS.map((day) => (day + 1n) * 86_400_000_000n - 1n), 0n, 1n, -500_000n, -1_500_000n];
const hexBytes = (text) => Uint8Array.from(Buffer.from(text.replaceAll("-", ""), "hex"));
const same = (value) => value;

// Our type, DuckDB's, what takes its value to our literal, and the values if not a random sample.
const COLUMNS = [
  ["boolean", "BOOLEAN", same],
  ["int64", "BIGINT", same],
  ["uint32", "UINTEGER", BigInt],
  ["uint64", "UBIGINT", same],
  ["float", "FLOAT", same],
  ["double", "DOUBLE", same],
  ["decimal(18,18)", "DECIMAL(18,18)", ({ value }) => value],
  ["decimal(38,10)", "DECIMAL(38,10)", ({ value }) => value],
  ["date", "DATE", ({ days }) => BigInt(days), DAYS],
  ["time(us)", "TIME", ({ micros }) => micros, [0n, 86_399_999_999n]],
  ["timetz(us)", "TIME", ({ micros }) => micros, [0n, 86_399_999_999n]],
  ["timestamp(us)", "TIMESTAMP", ({ micros }) => micros, MICROS],
  ["timestamptz(us)", "TIMESTAMPTZ", ({ micros }) => micros, MICROS],
  // DuckDB's own range is a little narrower than that of 64 bits.
  ["timestamp(ns)", "TIMESTAMP_NS", ({ nanos }) => nanos, [-1n, 2n ** 63n - 2n, -(9n * 10n ** 18n) - 1n]],
  ["uuid", "UUID", (uuid) => hexBytes(String(uuid))],
  ["binary", "VARCHAR", (json) => hexBytes(JSON.parse(json))],
  ["string", "VARCHAR", JSON.parse, [...AWKWARD_STRINGS, "x".repeat(2 ** 20)]],
  ["json", "VARCHAR", JSON.parse, ["null", '{"a":1,"a":12345678901234567890123}']],
  ["list<int64>", "BIGINT[]", ({ items }) => items],
];

const JSON_COLUMNS = [
  ["list<string>", "VARCHAR[]", JSON.parse],
  ["struct<a:double,b:uint64>", "STRUCT(a DOUBLE, b UBIGINT)", ({ entries }) => [entries.a, entries.b]],
  [
    "map<int64,double>",
    "MAP(BIGINT, DOUBLE)",
    ({ entries }) => entries.map(({ key, value }) => [key, value]),
  ],
  [
    "map<string,boolean>",
    "MAP(VARCHAR, BOOLEAN)",
    (json) => Object.entries(JSON.parse(json)),
    [
      [],
      [
        ["\n", null],
        ["", true],
      ],
    ],
  ],
];

const FORMATS = [
  [
    "csv",
    createCsvWriter,
    "read_csv",
    "header = true, auto_detect = false, allow_quoted_nulls = false",
    COLUMNS,
  ],
  ["jsonl", createJsonlWriter, "read_json", "format = 'newline_delimited'", [...COLUMNS, ...JSON_COLUMNS]],
];

describe.each(FORMATS)("DuckDB reads %s", (format, createWriter, reader, readerOptions, columns) => {
  async function readBack(type, duckType, values, compression) {
    const rows = values.map((value) => [value]);
    const file = await fileOf(createWriter, [field("a", type)], rows, { [format]: { compression } }, 100_000);
    const path = join(folder, `file${file.extension}`);
    writeFileSync(path, file.bytes);
    // DuckDB's Node client drops a string's leading U+FEFF, so strings reach it as JSON with that character escaped.
    const value = duckType.includes("VARCHAR") ? `replace(to_json(a), chr(65279), '\\ufeff')` : "a";
    const query = `SELECT ${value} FROM ${reader}($1, columns = {a: '${duckType}'}, ${readerOptions})`;
    return (await connection.runAndReadAll(query, [path])).getRows().flat();
  }

  test.each(columns)("%s as %s", async (type, duckType, toLiteral, edges = undefined) => {
    const values = [null, ...(edges ?? sampleRows([field("a", type)], 500).map(([value]) => value)), null];
    const found = await readBack(type, duckType, values, "none");
    expect(found.map((value) => (value === null ? null : toLiteral(value)))).toEqual(values);
  });

  test.each(["none", "gzip", "zstd"])("many chunks and none, with compression %s", async (compression) => {
    const values = Array.from({ length: 1000 }, (_, row) => BigInt(row));
    expect(await readBack("int64", "BIGINT", values, compression)).toEqual(values);
    expect(await readBack("int64", "BIGINT", [], compression)).toEqual([]);
  });
});
