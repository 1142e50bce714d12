import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { literalsOf } from "../../src/batch/literals.ts";
import { createResolver } from "../../src/batch/resolve.ts";
import { selectionOf, take } from "../../src/batch/select.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { createRowTest } from "../../src/filter/evaluate.ts";
import { parseFilter } from "../../src/filter/parse.ts";
import { mayMatch } from "../../src/filter/prune.ts";
import { openReader } from "../../src/formats/parquet/reader.ts";
import { generate } from "../../src/index.ts";
import { resolveSchema } from "../../src/schema/resolve.ts";
import { parseType } from "../../src/schema/type-syntax.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";
import { connectToDuckDb } from "../support/duckdb.ts";

const spec = {
  name: "t",
  numRows: 400,
  defaultNullRatio: 0.2,
  writerOptions: { rowGroupSize: 4 },
  columns: [
    { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } },
    { name: "small", type: "int8", min: -3, max: 3 },
    { name: "big", type: "uint64" },
    { name: "wide", type: "decimal(30,2)", min: "-5", max: "500" },
    { name: "x", type: "double", set: ["NaN", "-0", 0, 3, 3, 3, "-Infinity", 1.5] },
    { name: "word", type: "string", set: ["", "it's", "é", "\uFFFF", "😀", "a"] },
    { name: "day", type: "date", min: "1969-12-20", max: "1970-01-10" },
    { name: "ts", type: "timestamp(us)", min: "2020-01-01T00:00:00", max: "2020-01-05T00:00:00" },
    { name: "flag", type: "boolean" },
    { name: "a b", type: "struct", fields: [{ name: "c", type: "int32", min: 0, max: 9, nullRatio: 0.3 }] },
    { name: "tags", type: "list<int32>" },
  ],
};

const output = mkdtempSync(join(tmpdir(), "lakeproof-"));
afterAll(() => rmSync(output, { recursive: true }));
const [{ path }] = (await generate(spec, { output })).files;
const workspace = new Workspace();
const reader = await openReader(workspace, inputOfBytes(path, readFileSync(path)), {});
const added = { id: 99, name: "added", type: parseType("int32"), nullable: false, initialDefault: 7n };
const fields = [...reader.fields, added];
const resolution = resolveSchema(reader.fields, fields);

// A table, so that DuckDB's answers do not rest on the file's statistics.
const duckdb = await connectToDuckDb();
await duckdb.run("create table t as select *, 7 as added from read_parquet($path)", { path });

async function scan(text) {
  const filter = parseFilter(text, fields);
  const [resolve, test] = [createResolver(workspace, resolution), createRowTest(workspace, filter, fields)];
  const kept = [...reader.splits.keys()].filter((split) =>
    mayMatch(filter, resolution, reader.splits[split]),
  );
  const ids = [];
  for (const split of kept) {
    for await (const stored of reader.read(split, resolution.projection)) {
      const batch = resolve(stored);
      ids.push(
        ...literalsOf(
          workspace,
          fields[0].type,
          take(workspace, batch.columns[0], selectionOf(workspace, test(batch), batch.rowCount)),
        ),
      );
    }
  }
  return { ids, splitCount: kept.length };
}

const VALUES = {
  small: ["0", "-3", "1.5", "-1.5", "1000", "-1e30"],
  big: ["9223372036854775808", "-1"],
  wide: ["0", "-1.005", "499.99"],
  x: ["3", "0", "'NaN'", "'-Infinity'"],
  word: ["''", "'it''s'", "'\uFFFF'"],
  day: ["'1969-12-31'", "DATE '1970-01-01'"],
  ts: ["'2020-01-02'", "'2020-01-03 12:00:00'"],
  flag: ["true"],
  '"a b".c': ["4"],
  added: ["7", "8"],
};
const comparisons = Object.entries(VALUES).flatMap(([column, values]) => [
  ...values.flatMap((value) => ["=", "<>", "<", "<=", ">", ">="].map((sign) => `${column} ${sign} ${value}`)),
  `${column} is null`,
  `${column} IS NOT NULL`,
  `${column} is distinct from ${values[0]}`,
  `${column} is not distinct from ${values[0]}`,
  `${column} not in (${values.at(0)}, ${values.at(-1)})`,
]);

test.each([
  ...comparisons,
  "flag",
  "flag is true",
  "flag is not true",
  "flag IS FALSE",
  "not (flag is not false or small is distinct from null)",
  "not flag or small between -1 and 1 and x in (3, 1.5)",
  "not (small > 0 and word = 'a')",
  "not (x < 1 or day not between '1970-01-01' and '1970-01-05')",
  'tags is null or "a b" is null',
])("DuckDB keeps the same rows for %s", async (text) => {
  const expected = await duckdb.runAndReadAll(`select id from t where ${text} order by id`);
  expect((await scan(text)).ids).toEqual(expected.getRows().flat());
});

test.each([
  ["ts < '+300000-01-01'", "ts is not null"],
  ["ts <= '-300000-01-01' or ts = '2020-01-03 12:00:00.0000005'", "id is null"],
  ["ts < '2020-01-03 12:00:00.0000005'", "ts <= '2020-01-03 12:00:00'"],
])("a timestamp that the type lacks still compares, in %s", async (text, equivalent) => {
  expect((await scan(text)).ids).toEqual((await scan(equivalent)).ids);
});

test.each([
  ["id between 10 and 13", 2],
  ["id < 4 or id in (399, 1000)", 2],
  ["added = 8", 0],
  ["id is null", 0],
])("%s reads %d row groups", async (text, splitCount) => {
  expect((await scan(text)).splitCount).toBe(splitCount);
});

test.each([
  ["smal = 1", 'Did you mean "small"?'],
  ["small = null", "IS NULL"],
  ["small is true", "NULL or DISTINCT FROM in place of true"],
  ["lower(word) = 'a'", "It calls lower()"],
  ['word = "a"', 'single quotes, in place of "a"'],
  ["word = 'a", "single quotes"],
  ["day = 'soon'", "is not a value of date"],
  ["day > 2020", "is not a value of date"],
  ["tags = 1", "cannot be compared"],
  ["small = 1 small", "AND, OR or the end"],
  ["(small = 1", "Write ) at the end"],
  ["", "a column's name"],
])("the filter %s is refused", (text, message) => {
  expect(() => parseFilter(text, fields)).toThrow(message);
});
