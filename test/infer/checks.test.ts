import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { generate } from "../../src/index.ts";
import { draftOfSql } from "../../src/infer/sql/draft-sql.ts";
import { writeSpec } from "../../src/infer/write-spec.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { withFolder } from "../support/paths.ts";
import { columnsOf } from "./support.ts";

const specOf = (columns: string) => writeSpec(draftOfSql({ text: `CREATE TABLE t (${columns})` }), "t");

test.each([
  ["a int CHECK (a > 0)", { min: 1 }],
  ["a int CHECK (a BETWEEN -5 AND 5) CHECK (a < 3 AND a >= -9)", { min: -5, max: 2 }],
  ["a numeric(8,2), CONSTRAINT c CHECK (((a > (0)::numeric) AND (a <= 99.5)))", { min: 0.01, max: "99.50" }],
  ["a bigint CHECK (a < 9007199254740994 AND a >= '-5'::integer)", { min: -5, max: "9007199254740993" }],
  ["a real CHECK (a IS NULL OR (a > 0 AND a <= 1))", { min: 0.000001, max: 1 }],
  ["a date CHECK (a > DATE '2020-02-28')", { min: "2020-02-29" }],
  ["a smallint CHECK (A IN (1, 2))", { set: [1, 2] }],
  [
    "a varchar(9) CHECK (((a)::text = ANY ((ARRAY['1'::character varying, 'it''s'::character varying])::text[])))",
    { set: ["1", "it's"] },
  ],
  ["a varchar(9) CHECK (a <> '' AND char_length((a)::text) < 20)", { length: { min: 1, max: 9 } }],
  ["a text CHECK (length(a) = 3 AND a IS NOT NULL)", { length: { min: 3, max: 3 }, repetition: "REQUIRED" }],
  ["a int PRIMARY KEY CHECK (a > 100)", { sequence: { start: 101 }, repetition: "REQUIRED" }],
  ["a int CHECK (a >= 0.5 OR a IS NULL)", { min: 1 }],
  ["a text CHECK (upper(a) IN ('M', 'F', 'x'))", { set: ["M", "F"] }],
  ["a text CHECK (a ~ '^[[:digit:]]{5}$')", { regex: "^[0-9]{5}$" }],
  ["a date CHECK (a <= CURRENT_DATE)", { max: "2025-01-01" }],
  ["b int, a int GENERATED ALWAYS AS (b / 10 + 1) STORED", { formula: "({b} / 10) + 1" }],
  ["b text, a text GENERATED ALWAYS AS (b || '{' || b) STORED", { template: "{b}{{{b}" }],
  ["b int, a int CHECK ((a IS NULL) <> (b IS NULL))", { nullRatio: 0.5 }],
  ["b int PRIMARY KEY, a int REFERENCES t", { references: "t.b", parentsFirst: true, nullRatio: 0.1 }],
  ["a int PRIMARY KEY CHECK (a > 0)", { sequence: { start: 1 }, repetition: "REQUIRED" }],
])("%s is followed", (columns, keys) => {
  const spec = specOf(columns);
  const { type: _, ...found } = columnsOf(spec).a;
  expect(found).toEqual(keys);
  expect(spec).not.toContain("CHECK");
});

test.each([
  ["int", "a > 2147483647"],
  ["int", "c > 0"],
  ["int", ""],
  ["int", "is_prime(a)"],
  ["int", "a & 4 = 0"],
  ["int", "a | 4 = 5"],
  ["real", "a::int > 0"],
  ["text", "a > 'm'"],
  ["text", "a ~ '^(?=.*[0-9])(.)\\1{9}-$'"],
  ["int[]", "a = '{}'"],
])("%s with CHECK (%s) gets a comment and no bounds", (type, check) => {
  const spec = specOf(`a ${type} NOT NULL CHECK (${check}), b int`);
  expect(spec).toContain(`Its values may break CHECK (${check}).`);
  expect(Object.keys(columnsOf(spec).a)).toEqual([
    "type",
    "repetition",
    ...(type === "text" ? ["chars"] : []),
  ]);
});

test("an optional column passes such a check by being null", () => {
  const spec = specOf("a text CHECK (a > 'm')");
  expect(columnsOf(spec).a.nullRatio).toBe(1);
  expect(spec).toContain("Always null, as no spec can state CHECK (a > 'm').");
});

test("a generated column and a unique index that no key can state get comments", () => {
  const spec = specOf(
    "a text, b int GENERATED ALWAYS AS (length(a)) STORED); CREATE UNIQUE INDEX ON t (soundex(a)",
  );
  expect(spec).toContain("do not follow its GENERATED expression");
  expect(spec).toContain("may break its unique indexes on expressions");
});

test("DuckDB takes the rows under the same checks", () =>
  withFolder(async (output) => {
    const columns = `id int PRIMARY KEY CHECK (id > 0), quantity int CHECK (quantity BETWEEN 1 AND 3),
      price decimal(4,2) CHECK (price > 0 AND price < 0.04), share real CHECK (share > 0 AND share < 1),
      status varchar(8) CHECK (status IN ('OPEN', 'PAID')), note varchar(2) CHECK (note <> ''),
      seen timestamp, CHECK (seen > TIMESTAMP '2024-01-01 00:00:00' AND seen < '2024-01-01 00:00:00.000003')`;
    await generate(parse(specOf(columns)), { output });
    const database = await connectToDuckDb();
    await database.run(`CREATE TABLE t (${columns})`);
    const { rowsChanged } = await database.run(`INSERT INTO t FROM '${join(output, "t.parquet")}'`);
    expect(rowsChanged).toBe(1000);
  }));
