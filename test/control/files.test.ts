import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { controlSchema } from "../../scripts/control-schema.ts";
import { CONTROL_KEYS, FIELD_KEYS } from "../../src/spec/control/keys.ts";
import { countDifferences, query } from "../cli/query.ts";
import { test } from "../cli/sandbox.ts";
import { ROOT, SHARED } from "../support/paths.ts";
import { distinct, printed, printedColumns } from "./support.ts";

const EXAMPLE = join(ROOT, "examples/call-records.json");
const MANUAL = readFileSync(join(ROOT, "docs/control-files.md"), "utf8");

test("by default a control file gives 100 rows of seed 42, in a text file of its name", async ({
  sandbox,
}) => {
  sandbox.useSpec({ delimiter: "<>", fields: [{ number: {} }, { boolean: {} }] });
  await sandbox.succeeds();
  const text = readFileSync(sandbox.path("output/spec.txt"), "utf8");
  expect(text).toMatch(/^(\d+<>[FT]\n){100}$/);
  expect(gunzipSync((await sandbox.succeeds("-s 42 --compression gzip -o -")).stdout).toString()).toBe(text);
  expect((await sandbox.succeeds("-s 43 -o -")).stdout.toString()).not.toBe(text);
});

test("later rows and their row ids continue the first ones", async ({ sandbox }) => {
  const [texts] = await printedColumns(sandbox, [{ string: {} }]);
  const later = await printedColumns(
    sandbox,
    [{ string: {} }],
    ["--start-row", "7", "-n", "2", "--row-id", "id"],
  );
  expect(later).toEqual([texts.slice(7, 9), ["7", "8"]]);
});

test("--scale multiplies the rows, and --edges brings the ends of each range", async ({ sandbox }) => {
  const range = { min: "2001", max: "2099" };
  const [longs, floats, texts, years, , nested] = await printedColumns(
    sandbox,
    [
      { number: { type: "long", min: -5e12, max: 5e12 } },
      { number: { type: "float", min: 0.1, max: 9999.9 } },
      { string: { random: { min: 0, max: 9, chars: "ab" } } },
      { "start.stop": { format: "yyyy", range } },
      { nested: { delimiter: ",", repeats: 2, repeatsDelimiter: ";", fields: [{ number: { max: 1e9 } }] } },
    ],
    ["--edges", "--scale", "30"],
  );
  const endsOf = (cells) => [Math.min(...cells), Math.max(...cells)];
  expect(longs).toHaveLength(3000);
  expect([longs, floats, years, nested.join(";").split(";")].map(endsOf)).toEqual([
    [-5e12, 5e12],
    [0.1, 9999.9],
    [2001, 2099],
    [0, 1e9 - 1],
  ]);
  expect(texts.filter((text) => !/^[ab]{0,9}$/.test(text))).toEqual([]);
});

test("a pool is the same on every shard", async ({ sandbox }) => {
  const fields = [{ string: { random: { pool: { size: 10 } } } }];
  const [first] = await printedColumns(sandbox, fields);
  await sandbox.succeeds("-n 4000 --shard 2/3");
  const third = readFileSync(sandbox.path("output/spec/part-00002.txt"), "utf8").trimEnd().split("\n");
  expect(distinct(third)).toEqual(distinct(first));
});

test("Parquet gets typed columns", async ({ sandbox }) => {
  const group = { delimiter: ",", fields: [{ number: { name: "n" } }, { ip: {} }] };
  sandbox.useSpec({
    fields: [
      ...["int", "long", "float", "double"].map((type) => ({ number: { type } })),
      { "start.stop": { name: ["from", "to"] } },
      { boolean: { name: "flag" } },
      { null: { name: "nothing", nullvalue: "NULL" } },
      { nested: { ...group, name: "one" } },
      { nested: { ...group, name: "many", repeats: 2, repeatsDelimiter: ";" } },
    ],
  });
  await sandbox.succeeds("-f parquet");
  const file = `'${sandbox.path("output/spec.parquet")}'`;
  expect(Object.fromEntries(await query(`DESCRIBE FROM ${file}`))).toEqual({
    column1: "INTEGER",
    column2: "BIGINT",
    column3: "FLOAT",
    column4: "DOUBLE",
    from: "TIMESTAMP WITH TIME ZONE",
    to: "TIMESTAMP WITH TIME ZONE",
    flag: "BOOLEAN",
    nothing: "VARCHAR",
    one: "STRUCT(n INTEGER, column2 VARCHAR)",
    many: "STRUCT(n INTEGER, column2 VARCHAR)[]",
  });
  expect(await query(`SELECT count(*), count("nothing") FROM ${file}`)).toEqual([[100n, 0n]]);
});

test("the example holds the same rows as text and as Parquet", async ({ sandbox }) => {
  for (const format of ["delimited", "parquet"]) {
    expect((await sandbox.start(["-c", EXAMPLE, "-n", "50000", "-f", format]).ended).status).toBe(0);
  }
  const output = sandbox.path("output/call-records");
  const toSecond = (name) => `strftime(make_timestamp(epoch_us(${name})), '%Y-%m-%d %H:%M:%S') AS ${name}`;
  const typed = `SELECT * REPLACE (${toSecond("started_at")}, ${toSecond("ended_at")}, if(roaming, 'Y', 'N') AS roaming)
    FROM '${output}.parquet'`;
  const text = `FROM read_csv('${output}.txt', delim = '|', header = false, all_varchar = true)`;
  expect(await countDifferences(`SELECT COLUMNS(*)::VARCHAR FROM (${typed})`, text)).toBe(0);
});

test("a typed boolean is true where its word says so", async ({ sandbox }) => {
  const formats = ["Y:N", "N:Y", "true:false", "1:0", "0:1", "active:no", "out:in"];
  const words = await printedColumns(
    sandbox,
    formats.map((format) => ({ boolean: { format } })),
    [],
  );
  const typed = (await printed(sandbox, ["-c", "spec.json", "-f", "csv"], ",")).slice(1);
  const whenTrue = words.flatMap((texts, column) =>
    distinct(texts.filter((_, row) => typed[row][column] === "true")),
  );
  expect(whenTrue).toEqual(["Y", "Y", "true", "1", "1", "active", "in"]);
});

test.skipIf(!SHARED)("the original's control files run unchanged", async ({ sandbox }) => {
  const folder = join(SHARED, "compat/control-files");
  const date = "201[0-3]-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d";
  const int = "[1-9]\\d\\d";
  const ip = "10(\\.\\d+){3}";
  const cells = {
    "sample-null-generator.json": ["[ABDEF1-5]{3,5}", "", int, ip, "NULL", "[01]"],
    "sample-record-generator.json": [
      ...[
        "[ABDEF1-5]{10}",
        date,
        int,
        ip,
        "(To|From)Mobile",
        "192\\.168\\.\\d+\\.\\d+",
        "[01]",
        "[4-9]\\d{6}",
      ],
      ...["\\d{2,4}\\.\\d{1,2}", "(true|false)", "\\d{2,4}\\.\\d{1,4}"],
    ],
    "sample-startstop-generator.json": [date, date, int, ip, "NULL", "", "[YN]"],
  };
  for (const name of readdirSync(folder)) {
    const file = join(folder, name);
    const rows = await printed(sandbox, ["-c", file], JSON.parse(readFileSync(file, "utf8")).delimiter);
    const row = cells[name].map((pattern) => expect.stringMatching(`^${pattern}$`));
    expect(rows).toEqual(Array(100).fill(row));
  }
});

test("the JSON Schema is current (npx tsx scripts/write-schemas.ts writes it)", () => {
  expect(JSON.parse(readFileSync(join(ROOT, "schemas/control.schema.json"), "utf8"))).toEqual(
    controlSchema(),
  );
});

test("the manual's example runs, and the manual names every key", async ({ sandbox }) => {
  writeFileSync(sandbox.path("spec.json"), /```jsonc\n(.*?)```/s.exec(MANUAL)[1]);
  expect((await sandbox.succeeds("-n 1 -o -")).stdout.toString()).toMatch(
    /^\w+,\d+,\d\d [A-Z][a-z]{2} 2025\n$/,
  );
  const names = [CONTROL_KEYS, FIELD_KEYS, ...Object.values(FIELD_KEYS)].flatMap(Object.keys);
  expect(names.filter((name) => !MANUAL.includes(`\`${name}\``))).toEqual([]);
});
