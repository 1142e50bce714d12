import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { infer } from "../../src/commands/infer.ts";
import { DIALECT_TITLES } from "../../src/infer/sql/dialects.ts";
import { draftOfSql } from "../../src/infer/sql/draft-sql.ts";
import { describeUnfollowed } from "../../src/infer/unfollowed.ts";
import { writeSpec } from "../../src/infer/write-spec.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { columnsOf, fieldsOfSpec, generated, outline, SAMPLES } from "./support.ts";

const specOf = (text: string, dialect = undefined) =>
  writeSpec(draftOfSql({ text, file: "t.sql" }, dialect), "t", true);

test.each(Object.keys(DIALECT_TITLES).slice(1))(
  "the sample of %s is told from its syntax",
  async (dialect) => {
    const { text } = await infer(join(SAMPLES, `${dialect}.sql`));
    expect(text).toContain(`as in ${DIALECT_TITLES[dialect]}, whose syntax this is`);
  },
);

test.each([
  ["mysql", "timestamptz(ms) float double decimal(10,0) int8 date"],
  ["sqlserver", "fixed(8) double float decimal(18,0) uint8 date"],
  ["oracle", "timestamp(us) double double decimal(38,0) int8 timestamp(ms)"],
  ["sqlite", "timestamp(ms) double double decimal(38,9) int64 date"],
  ["duckdb", "timestamp(us) float float decimal(18,3) int8 date"],
  ["redshift", "timestamp(us) double float decimal(18,0) int8 date"],
  ["snowflake", "timestamp(ns) double double decimal(38,0) decimal(38,0) date"],
  ["bigquery", "timestamptz(us) double float decimal(38,9) int64 date"],
  ["clickhouse", "timestamptz(ms)! float! float! decimal(10,0)! int8! date!"],
])("types mean what they do in %s", (dialect, types) => {
  const text = specOf("CREATE TABLE t (a TIMESTAMP, b FLOAT, c REAL, d DECIMAL, e TINYINT, f DATE)", dialect);
  expect(fieldsOfSpec(text).map(outline).join(" ")).toBe(types);
});

describe("a dialect in doubt", () => {
  test("must be stated where it changes a type", () => {
    const text = "CREATE TABLE shop.sale (label STRING, price NUMERIC)";
    expect(() => specOf(text)).toThrow(
      /NUMERIC is decimal\(10,0\) in spark, hive;.* decimal\(38,9\) in bigquery. Say which/,
    );
    expect(columnsOf(specOf(text, "bigquery")).price.type).toBe("decimal(38,9)");
  });

  test("is settled by the name of the file or its folder, if that names one which fits", () => {
    const draftOf = (file) => draftOfSql({ text: "CREATE TABLE t (a DATETIME, b TEXT, c FLOAT)", file });
    expect(draftOf("schema.sqlite3.sql").notes[0]).toContain("as in SQLite");
    expect(draftOf("db/mssql/tables.sql").notes[0]).toContain("as in SQL Server");
    for (const file of ["t.sql", "oracle.sql", "mysql_to_sqlite.sql", "sqlite/old/t.sql"])
      expect(() => draftOf(file)).toThrow("fits several dialects");
  });

  test("is asked for in a note where PostgreSQL takes the text", () => {
    const [note] = describeUnfollowed(draftOfSql({ text: "CREATE TABLE t (at TIMESTAMP)" }));
    expect(note).toMatch(/as in PostgreSQL.*TIMESTAMP is timestamp\(us\) in postgresql.*Say which/);
  });

  test.each([
    "t (id INT, label VARCHAR(9))",
    "[dbo].[Lamp] ([Id] INT)",
    "t (id INT, label VARCHAR(MAX))",
    "t (a STRING)",
  ])("does not matter to %s", (table) =>
    expect(describeUnfollowed(draftOfSql({ text: `CREATE TABLE ${table}` }))).toEqual([]),
  );
});

test.each(['"Role"', "app.rol"])("the type %s of another script is listed", (type) => {
  const notes = describeUnfollowed(draftOfSql({ text: `CREATE TABLE t (a ${type})` }));
  expect(notes).toEqual([expect.stringContaining("which infer does not know")]);
});

test("SQLite has no unsigned integers", () =>
  expect(columnsOf(specOf("CREATE TABLE t (a INTEGER UNSIGNED)", "sqlite")).a.type).toBe("int64"));

test("Oracle's collections are lists", () => {
  const { a, b } = columnsOf(
    specOf(`CREATE TYPE pair AS VARRAY(2) OF NUMBER(4); CREATE OR REPLACE TYPE days IS TABLE OF DATE;
      CREATE TABLE t (a pair, b days) NESTED TABLE b STORE AS t_days`),
  );
  expect(a).toMatchObject({ type: "list<decimal(4,0)>", length: { max: 2 } });
  expect(JSON.stringify(b)).toContain("timestamp(ms)");
});

describe("ALTER TABLE", () => {
  const TABLE = "CREATE TABLE t (a int NOT NULL, b int CONSTRAINT once UNIQUE CHECK (b > 0));";
  const shapeOf = (text: string) =>
    draftOfSql({ text: TABLE + text }, "postgresql").tables.map(
      ({ name, columns }) =>
        `${name}(${columns.map((each) => `${each.name} ${outline(each)}${each.values?.sequence ? " key" : ""}`)})`,
    );

  test.each([
    ["DROP COLUMN b", "t(a int32!)"],
    ["DROP IF EXISTS c, DROP a CASCADE", "t(b int32 key)"],
    ["ADD c int, d date; ALTER TABLE t DROP COLUMN a, b;", "t(c int32,d date)"],
    ["DROP CONSTRAINT once", "t(a int32!,b int32)"],
    ["RENAME COLUMN b TO c", "t(a int32!,c int32 key)"],
    ["RENAME TO u", "u(a int32!,b int32 key)"],
    ["ALTER COLUMN a TYPE bigint USING a::bigint", "t(a int64!,b int32 key)"],
    ["ALTER COLUMN a bigint NULL", "t(a int64,b int32 key)"],
    ["MODIFY a bigint NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=5", "t(a int64! key,b int32 key)"],
    ["MODIFY (a NULL, b NOT NULL)", "t(a int32,b int32! key)"],
    ["CHANGE b c smallint FIRST", "t(c int16 key,a int32!)"],
    ["ADD c date AFTER a, ADD KEY c (c), ADD UNIQUE KEY a (a)", "t(a int32! key,c date,b int32 key)"],
  ])("%s", (action, expected) => expect(shapeOf(`ALTER TABLE t ${action}`)).toEqual([expected]));
});

test.each([
  [
    "CREATE TABLE t (name text, KEY name (name), key varchar(9), index int, # why\n fulltext date)",
    "name,key,index,fulltext",
  ],
  ["CREATE TRIGGER x AFTER INSERT ON u SET @a = 1;\nCREATE TABLE t (a int);\nDELIMITER //\nDELIMITER ;", "a"],
  ["/*!50001 CREATE TABLE v (x int) */; CREATE TABLE t (a int, /*!50705 b geometry,*/ c int)", "a,b,c"],
  ["CREATE TABLE t (a int, b int)\nINSERT INTO t VALUES (1, 2)\nGO", "a,b"],
  ["CREATE TABLE t (a int[] DEFAULT ARRAY[b], rem int,\nprompt int)", "a,rem,prompt"],
])("the columns of %s are %s", (text, names) => {
  expect(Object.keys(columnsOf(specOf(text, "mysql"))).join()).toBe(names);
});

test("what is not followed is listed, each thing once with all its places", () => {
  const text = `CREATE TABLE a (x money, y money CHECK (fits(x, y))); CREATE TABLE b (z int REFERENCES c); CREATE TABLE d AS SELECT 1`;
  expect(describeUnfollowed(draftOfSql({ text }, "postgresql"))).toEqual([
    "The table d is left out, as it lists no columns.",
    "a: Its values may break CHECK (fits(x, y)).",
    "a.x, a.y: In place of MONEY, which no spec generates.",
    "b.z: It does not follow c: that table is not in the source.",
  ]);
});

test("DuckDB takes the rows into the tables of its own dump", async () => {
  const database = await connectToDuckDb();
  await database.run(readFileSync(join(SAMPLES, "duckdb.sql"), "utf8"));
  await generated("duckdb.sql", async (folder) => {
    await database.run(`INSERT INTO maker FROM '${join(folder, "maker.parquet")}'`);
    const lamps = `SELECT * EXCLUDE (either) FROM '${join(folder, "lamp.parquet")}'`;
    expect((await database.run(`INSERT INTO lamp BY NAME ${lamps}`)).rowsChanged).toBe(1000);
  });
});
