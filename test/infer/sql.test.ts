import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { LakeproofError } from "../../src/base/error.ts";
import { DIALECTS } from "../../src/infer/sql/dialects.ts";
import { draftOfSql } from "../../src/infer/sql/draft-sql.ts";
import { dialectsWithType, TYPE_NAMES } from "../../src/infer/sql/type-names.ts";
import { writeSpec } from "../../src/infer/write-spec.ts";
import { columnsOf, fieldsOfSpec, outline, SAMPLES } from "./support.ts";

function specOf(text: string, dialect = undefined): string {
  return writeSpec(draftOfSql({ text, file: "t.sql" }, dialect), "t");
}

function typesOf(columns: string, dialect = undefined): string[] {
  return fieldsOfSpec(specOf(`CREATE TABLE t (${columns})`, dialect)).map(outline);
}

describe("types", () => {
  test.each([
    ["postgresql", ["timestamp(us)", "double", "float", "decimal(38,9)"]],
    ["spark", ["timestamptz(us)", "float", "float", "decimal(10,0)"]],
    ["hive", ["timestamp(ns)", "float", "float", "decimal(10,0)"]],
    ["trino", ["timestamp(ms)", "double", "float", "decimal(38,0)"]],
  ])("mean what they do in %s", (dialect, types) => {
    expect(typesOf("a TIMESTAMP, b FLOAT, c REAL, d DECIMAL", dialect)).toEqual(types);
  });

  test.each([
    ["int8", "int64"],
    ["float(24)", "float"],
    ["FLOAT(25)", "double"],
    ["numeric(5)", "decimal(5,0)"],
    ["numeric(60,45)", "decimal(38,38)"],
    ["numeric(3,-2)", "decimal(5,0)"],
    ["integer[][]", "list<list<int32>>"],
    ["pg_catalog.int4 ARRAY[3] NOT NULL", "list<int32>!"],
    ['"char"', "string"],
    ["timestamp(4) without time zone[]", "list<timestamp(us)>"],
    ["time(3) with time zone", "timetz(ms)"],
    ["interval day to second(3)", "string"],
    ["public.geometry(Point,4326)", "geometry"],
    ["vector(3)", "list<float!>"],
    ["array<array<struct<`a b` int not null>>>", "list<list<struct<a b:int32!>>>"],
    ["row(time time, double precision, date)", "struct<time:time(ms),field1:double,field2:date>"],
    ["map<array<int>,int>", "map<list<int32>!,int32>"],
    ["struct<>", "json"],
  ])("%s is %s", (type, expected) => expect(typesOf(`a ${type}`)).toEqual([expected]));

  test.each(DIALECTS)("all give a spec in %s, as keys too", (dialect) => {
    const isOwn = (type: string) => dialect === "postgresql" || dialectsWithType(type).includes(dialect);
    const columns = [...TYPE_NAMES]
      .filter(isOwn)
      .flatMap((type, index) => [
        `plain${index} ${type} NOT NULL`,
        `key${index} ${type} UNIQUE`,
        `map${index} map<${type},${type}>`,
      ]);
    expect(typesOf(columns.join(), dialect)).toHaveLength(columns.length);
  });
});

describe("the dialect", () => {
  test.each([
    ["t (a string) USING delta", "Spark, whose"],
    ["t (a string) STORED AS ORC", "Hive, whose"],
    ["t (a int) WITH (format = 'ORC')", "Trino, whose"],
    ["t (a text) WITH (fillfactor = 70)", "PostgreSQL, whose"],
    ["t (a int COMMENT 'it\\'s', b int COMMENT 'it\\'s')", "Spark. That is assumed"],
    ["t (text int, string int)", "PostgreSQL. That is assumed"],
  ])("of %s is %s", (table, note) => expect(specOf(`CREATE TABLE ${table}`)).toContain(`as in ${note}`));
});

describe("statements", () => {
  const namesOf = (text: string) =>
    draftOfSql({ text }).tables.map(({ name, columns }) => `${name}(${columns.map((each) => each.name)})`);

  test.each([
    ["create table a (x int) create table b (y int,)", "a(x) b(y)"],
    ["```sql\nCREATE OR REPLACE TABLE a (x int)\n```", "a(x)"],
    [`CREATE TABLE \${hivevar:db}.a (x int)`, "a(x)"],
    ["CREATE TABLE a (x int) STORED AS ORC\nTime taken: 0.1 seconds, Fetched: 9 row(s)", "a(x)"],
    ['CREATE TABLE one.a ("x""y" int); CREATE TABLE two.A (größe int)', 'one_a(x"y) two_A(größe)'],
    ['CREATE TABLE "../a" (x int); CREATE TABLE ".." (x int)', ".._a(x) data(x)"],
    ["CREATE TABLE a (x int); DROP TABLE a; CREATE TABLE a (y int)", "a(y)"],
    ["CREATE TABLE a (x int); CREATE TABLE b (LIKE a INCLUDING ALL, y int)", "a(x) b(x,y)"],
    ["CREATE TABLE a (x int); CREATE TABLE b (y int) INHERITS (a)", "a(x) b(x,y)"],
    ["CREATE TABLE a (x int); ALTER TABLE a ADD COLUMN y int, ADD z date", "a(x,y,z)"],
    ["CREATE TABLE a (x int); ALTER TABLE a ADD PARTITION (x = 1)", "a(x)"],
    ["CREATE TABLE a (x int); CREATE DYNAMIC TABLE b (y, z) warehouse = w AS SELECT 1, 2", "a(x)"],
    ["CREATE TABLE my-project-7.sales.a (x INT64)", "a(x)"],
    ["CREATE TABLE a (`time` int, KEY `time` USING BTREE (`time`))", "a(time)"],
    ["CREATE TABLE a (x int); CREATE TABLE b AS SELECT x, 1 FROM a", "a(x)"],
    ["CREATE TABLE a (x int\n REFERENCES a\n ON DELETE CASCADE\n NOT NULL, y int)", "a(x,y)"],
    ["CREATE TABLE a (x int, CONSTRAINT k\n PRIMARY KEY (x)\n DISABLE NOVALIDATE, y int)", "a(x,y)"],
    ["CREATE TABLE a (x time DEFAULT '1:00'::time without time zone, y int)", "a(x,y)"],
    ["Here's one:\nCREATE TABLE a (x int);\nAnd that's two:\nCREATE TABLE b (y int)", "a(x) b(y)"],
    ["INSERT INTO z VALUES (1)\nCREATE TABLE a (x int);", "a(x)"],
    ["shop=# CREATE TABLE a (\nshop(# x int,\nshop(# y int)\nshop-# ;", "a(x,y)"],
    ["trino> CREATE TABLE a (\n    -> x int,\n    -> y int);", "a(x,y)"],
    ["hive> CREATE TABLE a (\n    > x array<int\n    > >,\n    > y int);", "a(x,y)"],
    ["CREATE TABLE a (x array<int\n  > NOT NULL,\u200B y int)", "a(x,y)"],
    ["CREATE TABLE a (x int CONSTRAINT unique1 REFERENCES a ON DELETE SET NULL NOT DEFERRABLE)", "a(x)"],
    ["CREATE TABLE a (x int);\nCreated table a.\nCREATE TABLE b OPTIONS (path 'p')", "a(x)"],
    ["CREATE TABLE a (key int, comment int, primary int, check int)", "a(key,comment,primary,check)"],
  ])("%s", (text, expected) => expect(namesOf(text).join(" ")).toBe(expected));

  test("a name cannot leave its comment", () => {
    const text = specOf('CREATE TABLE t (a int REFERENCES "x\n}, ")');
    expect(Object.keys(columnsOf(text))).toEqual(["a"]);
  });
});

describe("keys", () => {
  test("of few values limit the rows, down a chain of one-to-one tables", () => {
    const text = specOf(`
      CREATE TABLE c (id tinyint PRIMARY KEY REFERENCES b);
      CREATE TABLE b (id tinyint PRIMARY KEY REFERENCES a);
      CREATE TABLE a (id tinyint PRIMARY KEY, flag boolean UNIQUE) USING delta`);
    expect(parse(text).tables.map(({ numRows }) => numRows)).toEqual([2, 2, 2]);
  });

  test("of only foreign keys make one of them unique", () => {
    const text = specOf(`
      CREATE TABLE a (id int UNIQUE);
      CREATE TABLE pairs (x int REFERENCES a (ID), y int REFERENCES a (id), PRIMARY KEY (x, y))`);
    expect(columnsOf(text, "a").id).toMatchObject({ nullRatio: 0, sequence: { start: 1 } });
    expect(columnsOf(text, "pairs")).toEqual({
      x: { type: "int32", repetition: "REQUIRED", references: "a.id", unique: true },
      y: { type: "int32", repetition: "REQUIRED", references: "a.id" },
    });
  });

  test("fit the shortest column that refers to them", () => {
    const text = specOf("CREATE TABLE a (id text PRIMARY KEY, other varchar(4) REFERENCES a)");
    expect(columnsOf(text).id.length).toEqual({ max: 4 });
  });

  test.each([
    ["x int REFERENCES gone", "that table is not in the source"],
    ["x int REFERENCES t", "that table has no primary key"],
    ["x int REFERENCES t (y), y int REFERENCES t (x)", "the keys lead in a circle"],
    ["x int PRIMARY KEY, y date REFERENCES t", "that is int32"],
    ["x int, y int, FOREIGN KEY (x, y) REFERENCES t (y, x)", "the keys lead in a circle"],
    ["x int[] PRIMARY KEY", "cannot be made unique"],
  ])("that no spec can state get a comment: %s", (columns, note) => {
    expect(specOf(`CREATE TABLE t (${columns})`)).toContain(note);
  });
});

describe("faults name their place", () => {
  test.each([
    ["CREATE TABLE t (\n  a int,\n  b strng\n)", /^t.sql:3:5: column b: "strng" is not a type.*"string"\?/],
    ["CREATE TABLE t (a struct<b:array<wibble>>)", /^t.sql:1:34: column a.b.element: "wibble".*CREATE TYPE/],
    ["CREATE TABLE t (\n  a int\n  b int\n)", /^t.sql:3:3: There is "b" where ","/],
    ["CREATE TABLE t (\n  a int NOT NULL DEFAULT 0\n  b int\n)", /^t.sql:3:3: There is "b" where ","/],
    ["CREATE TABLE t (\n  a int DEFAULT f()\n  b array<int>\n)", /^t.sql:3:3: There is "b" where ","/],
    ["CREATE TABLE t (\n  a int NOT NULL\n  b mood\n)", /^t.sql:3:3: There is "b" where ","/],
    ["CREATE TABLE t (\n  a int\n  comment string\n)", /^t.sql:3:3: There is "comment" where ","/],
    ["CREATE TABLE t (a int,\n  UNIQUE (a)\n  b int\n)", /^t.sql:3:3: There is "b" where ","/],
    ["CREATE TABLE t (a decimal(9,2)), b int)", /^t.sql:1:39: The list of columns has closed/],
    ["CREATE TABLE t (a int, b int", /^t.sql:1:29: The text ends/],
    ["CREATE TABLE t (a int COMMENT 'x)", /^t.sql:1:31: This text never ends/],
    ["CREATE TABLE t (a int, a int)", /^t.sql:1:24: .*two columns named "a"/],
    ["CREATE TABLE t (a, b)", /^t.sql:1:17: The column "a" has no type/],
    ["CREATE TABLE t (a map<int>)", /^t.sql:1:19: MAP takes two types/],
    ["CREATE TABLE t (a decimal(0))", /^t.sql:1:19: column a: The size 0/],
    ["CREATE TABLE t (a decimal(p,2))", /^t.sql:1:27: There is "p" where a number/],
    ["CREATE TABLE t (id int, PRIMARY KEY (ids))", /^t.sql:1:38: .*no column "ids". Did you mean "id"/],
    ["CREATE TABLE t (a int); ALTER TABLE t DROP COLUMN b", /^t.sql:1:51: .*no column "b"/],
    ["CREATE TABLE t LIKE u", /^t.sql:1:21: This takes its columns from u/],
    ["CREATE TYPE a AS (x a); CREATE TABLE t (y a)", /nests over 64 deep/],
    [`CREATE TABLE t (a ${"array<".repeat(9000)}`, /nests over 64 deep/],
    ["CREATE TABLE t (a int NOT NUL)", /^t.sql:1:23: .*Did you mean NOT NULL/],
    ["CREATE TABLE t (a int DEFAULT 0 NOTNULL)", /^t.sql:1:33: .*Did you mean NOT NULL/],
    ["CREATE TABLE t (a int, CONSTRANT pk PRIMARY KEY (a))", /^t.sql:1:34: .*Did you mean "CONSTRAINT"/],
    ["CREATE TABLE t (a int, PRIMRY KEY (a))", /^t.sql:1:31: .*Did you mean "PRIMARY"/],
    ["CREATE TABLE t (a int PRIMARY KYE)", /^t.sql:1:23: .*Did you mean PRIMARY KEY/],
    ["CREATE TABLE t (a int NOT NULL UNIQE)", /^t.sql:1:32: .*Did you mean UNIQUE/],
    ["CREATE TABLE t (a int);\nCREATE TABEL s.u (b int)", /^t.sql:2:1: .*Did you mean CREATE TABLE/],
    ["CREATE TABLE t (a int);\nCRATE TABLE u (b int)", /^t.sql:2:1: .*Did you mean CREATE TABLE/],
    ["CREATE TABLE t (a int);\nCREATE TRANSEINT TABLE u (b int)", /^t.sql:2:8: There is "TRANSEINT"/],
    ["CREATE TABLE order items (a int)", /^t.sql:1:20: .*spaces or hyphens in quotes/],
    ["CREATE TABLE order-items (a int)", /^t.sql:1:19: .*spaces or hyphens in quotes/],
    ["CREATE TABLE t (a int); ALTER TABLE t REPLACE COLUMNS (b int)", /does not follow REPLACE/],
    ["SELECT 1", /^t.sql: There is no CREATE TABLE/],
  ])("%#", (text, message) => expect(() => specOf(text)).toThrow(message));
});

test.each(["shop", "spark", "hive", "trino"])(
  "%s.sql with a piece cut out gives a spec or an error",
  (name) => {
    const text = readFileSync(join(SAMPLES, `${name}.sql`), "utf8");
    const cuts = fc.noBias(fc.tuple(fc.nat(text.length), fc.nat(30)));
    for (const [start, length] of fc.sample(cuts, { seed: 1, numRuns: 80 })) {
      try {
        specOf(text.slice(0, start) + text.slice(start + length));
      } catch (error) {
        expect(error).toBeInstanceOf(LakeproofError);
        expect(String(error)).not.toContain("No spec can describe");
      }
    }
  },
);

test.each([
  'CREATE TABLE :"registry".t (a int)',
  "CREATE TABLE &registry..t (a int)",
  "SELECT 1, \\\n 2; CREATE TABLE t (a int)",
  "COPY u FROM stdin WITH DELIMITER '|';\nx|\\N\n\\.\nCREATE TABLE t (a int)",
])("a shell's syntax is passed over in %j", (text) => {
  expect(Object.keys(columnsOf(specOf(text)))).toEqual(["a"]);
});
