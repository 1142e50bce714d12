import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { diff, formatReport } from "../../src/index.ts";
import { damageIn, lossesIn } from "../verify/support.ts";
import { diffed, orders, useDuckDb } from "./support.ts";

const { saved, rowsOf, newPath } = useDuckDb();
const key = ["id"];

/** The orders, and what a query makes of them as `t`, shuffled. */
async function piped(query: string, rowCount?: number, settings = ""): Promise<[string, string]> {
  const table = orders(rowCount);
  const target = `WITH t AS (${table}) SELECT * FROM (${query}) AS _ ORDER BY hash(_)`;
  return [await saved(table, "parquet", settings), await saved(target, "parquet", settings)];
}

function changing(column: string, value: string, condition = "true"): string {
  return `SELECT * REPLACE (CASE WHEN ${condition} THEN ${value} ELSE ${column} END AS ${column}) FROM t`;
}

describe.for([{ key }, { key: ["code", "address"] }, {}])("with %j", (options) => {
  test("the same rows pass in any order", async () => {
    const report = await diffed(...(await piped("FROM t")), options);
    expect([report.passed, report.rows.found]).toEqual([true, 1000]);
  });

  test("a changed column is counted, and its cause is a loss that then passes", async () => {
    const files = await piped(changing("ts", "date_trunc('millisecond', ts)"));
    const report = await diffed(...files, options);
    expect([damageIn(report), lossesIn(report, "ts")]).toEqual([{ ts: 999 }, ["time-truncated:ms"]]);
    const accepted = await diffed(...files, { ...options, accept: { ts: ["time-truncated:ms"] } });
    expect([accepted.passed, accepted.columns[4].accepted]).toEqual([
      true,
      [{ loss: "time-truncated:ms", count: 999 }],
    ]);
  });

  test("lost, extra and changed rows are told apart", async () => {
    const query = `${changing("note", "'x'", "id % 100 = 1")} WHERE id != 417 AND id != 7
      UNION ALL FROM (${orders(1001)}) WHERE id = 1000`;
    const report = await diffed(...(await piped(query)), options);
    expect(damageIn(report)).toEqual({ note: 10, lost: 2, extra: 1 });
    expect(report.rows.lost.examples).toEqual([7, 417]);
    expect(report.rows.extra.examples[0]).toContain('"id":1000,"code":"order-1000"');
  });

  test("values that change rows differ, though the column keeps them all", async () => {
    const report = await diffed(
      ...(await piped(changing("total", "((999 - id) * 1.25)::DECIMAL(12,2)"))),
      options,
    );
    expect(report.passed).toBe(false);
    expect(damageIn(report)).toEqual(options.key ? { total: 1000 } : { lost: 1000, extra: 1000 });
    expect(report.problems).toEqual(options.key ? [] : [expect.stringContaining("in the wrong rows")]);
  });
});

test("many blocks and partitions give the same report on any number of threads", async () => {
  const table = (value: string) => `SELECT n AS id, ${value} AS v FROM range(300000) AS _(n)`;
  const settings = "(ROW_GROUP_SIZE 50000, COMPRESSION uncompressed)";
  const expected = await saved(table("hash(n)"), "parquet", settings);
  const target = await saved(
    `${table("hash(n + n % 2)")} WHERE n != 299998 ORDER BY hash(n)`,
    "parquet",
    settings,
  );
  const [one, two] = [
    await diffed(expected, target, { key }),
    await diffed(expected, target, { key, threads: 2 }),
  ];
  expect([damageIn(one), one.rows.lost.examples]).toEqual([{ v: 150000, lost: 1 }, [299998]]);
  for (const example of one.columns[1].examples) expect(example.key).toBe(`{"id":${example.row}}`);
  expect(two).toEqual(one);
});

describe("keys", () => {
  test("null and repeated ones fail even where both tables have them, and are not joined", async () => {
    const path = await saved("FROM (VALUES (1, 'a'), (2, 'b'), (2, 'c'), (NULL, 'd')) AS _(id, v)");
    const report = await diffed(path, path, { key });
    expect([report.passed, damageIn(report)]).toEqual([false, {}]);
    expect(report.problems.slice(0, 3)).toEqual([
      '1 row of the expected table cannot be joined, for a null in the key, such as {"id":null}.',
      '1 row of the target cannot be joined, for a null in the key, such as {"id":null}.',
      '2 rows of the expected table cannot be joined, for a repeated key, such as {"id":2}.',
    ]);
    expect((await diffed(path, path)).passed).toBe(true);
  });

  test("one that the target repeats is doubled", async () => {
    const report = await diffed(
      ...(await piped("FROM t UNION ALL SELECT t.* FROM t, range(2) WHERE id = 5")),
      { key },
    );
    expect(report.rows.doubled).toEqual({ count: 2, examples: [5], keys: ['{"id":5}'] });
  });

  test("one whose type has changed still joins its rows", async () => {
    const report = await diffed(...(await piped("SELECT * REPLACE (id::VARCHAR AS id) FROM t")), { key });
    expect([damageIn(report), lossesIn(report, "id")]).toEqual([{ id: 1000 }, ["as-text"]]);
  });

  test.for([
    [{ key: ["idd"] }, 'No column "idd" is expected. Did you mean'],
    [{ key: ["qty"] }, 'The target has no column "qty"'],
    [{ key, ignoreColumns: key }, "leaves out id"],
    [{ key: [] }, "is empty"],
  ])("%j is refused", async ([options, message]) => {
    await expect(diffed(...(await piped("SELECT * EXCLUDE (qty) FROM t")), options)).rejects.toThrow(message);
  });
});

describe("without a key", () => {
  test("copies of a row count", async () => {
    const values = (text: string) => saved(`SELECT unnest([${text}]) AS v`);
    expect(damageIn(await diffed(await values("1, 1, 1, 2"), await values("1, 2")))).toEqual({ lost: 2 });
    expect(damageIn(await diffed(await values("1, 2"), await values("2, 1, 2")))).toEqual({ extra: 1 });
  });

  test("a loss that cannot be checked is an error, and no verdict", async () => {
    const files = await piped(changing("ts", "date_trunc('second', ts)"));
    const options = { columns: ["ts"], accept: { ts: ["time-truncated:s"] } };
    await expect(diffed(...files, options)).rejects.toThrow("the rows cannot be matched");
  });
});

test("where, columns and rename speak of the expected rows", async () => {
  const files = await piped("SELECT id AS order_id, address.city AS city FROM t WHERE qty > 2 OR id = 0");
  const rename = { id: "order_id", "address.city": "city" };
  const report = await diffed(...files, { key, where: "qty > 2", columns: ["id", "address.city"], rename });
  expect([report.passed, report.key, report.rows.extra.count]).toEqual([false, "order_id", 0]);
  expect(formatReport({ passed: false, tables: [report] })).toContain(
    '1 row should have been filtered out\n  {"order_id":0}',
  );
});

test.for([{ key }, {}])(
  "rows that should have been filtered out are told from extra ones, with %j",
  async (options) => {
    const files = await piped(`FROM t WHERE qty > 1 UNION ALL FROM (${orders(1002)}) WHERE id >= 1000`);
    const { rows } = await diffed(...files, { ...options, where: "qty > 2" });
    const [{ count }] = await rowsOf(`SELECT count(*)::INTEGER AS count FROM (${orders()}) WHERE qty = 2`);
    expect([rows.unfiltered.count, rows.extra.count, rows.lost.count]).toEqual([count, 2, 0]);
    expect(rows.extra.examples.map((row) => row.slice(0, 10)).sort()).toEqual(['{"id":1000', '{"id":1001']);
  },
);

test("a missing column whose values lie in a further one gets the rename that makes it pass", async () => {
  const files = await piped(
    "SELECT id AS n, qty::BIGINT AS quantity, address.zip AS zip, id + 1 AS other FROM t",
  );
  const options = { key, columns: ["id", "qty", "address.zip"], rename: { id: "n" } };
  const text = formatReport({ passed: false, tables: [await diffed(...files, options)] });
  expect(text.match(/--rename [\w.=]+\w/g)).toEqual(["--rename qty=quantity", "--rename address.zip=zip"]);
  const rename = { id: "n", qty: "quantity", "address.zip": "zip" };
  expect((await diffed(...files, { ...options, rename })).passed).toBe(true);
});

test("with a key, a rename is advised though rows are lost and a few cells have changed", async () => {
  const files = await piped(
    `SELECT * EXCLUDE (qty, note), if(id % 50 = 0, -1, qty)::BIGINT AS quantity, (id + 1) % 7 AS other,
      note AS remark FROM t WHERE id % 3 > 0`,
  );
  const text = formatReport({ passed: false, tables: [await diffed(...files, { key })] });
  expect(text.match(/--rename [\w.=]+\w/g)).toEqual(["--rename qty=quantity", "--rename note=remark"]);
});

test("a DuckDB database is refused with the way to export it", async () => {
  const path = newPath("db");
  await rowsOf(`ATTACH '${path}' AS other; CREATE TABLE other.t AS SELECT 1 AS id; DETACH other`);
  await expect(diffed(path, path)).rejects.toThrow("EXPORT DATABASE");
});

test("a missing column fails, and a further one only under strictSchema", async () => {
  const files = await piped("SELECT * EXCLUDE (qty), 1 AS more FROM t");
  expect(damageIn(await diffed(...files, { key }))).toEqual({ qty: "missing" });
  const options = { key, ignoreColumns: ["qty"] };
  expect((await diffed(...files, options)).passed).toBe(true);
  expect((await diffed(...files, { ...options, strictSchema: true })).passed).toBe(false);
});

test("two tables without rows prove nothing", async () => {
  const [full, empty] = await piped("FROM t WHERE false");
  expect((await diffed(empty, empty, { key })).problems).toEqual([
    "There are no rows, so nothing is proven.",
  ]);
  expect((await diffed(full, empty, { key })).rows.lost.count).toBe(1000);
  expect((await diffed(empty, full)).rows.extra.count).toBe(1000);
});

describe("text", () => {
  const FLAT = `SELECT * EXCLUDE (tags, address), lpad(id::VARCHAR, 5, '0') AS zip FROM (${orders()})`;

  test.for(["csv", "jsonl"])("%s is read in the types of the other side", async (extension) => {
    const [typed, text] = [await saved(FLAT), await saved(FLAT, extension)];
    for (const [first, second] of [
      [typed, text],
      [text, typed],
      [text, text],
    ])
      expect(formatReport(await diff(first, second, { key, threads: 1 }))).toContain("PASSED");
  });

  test.for([
    ["00501", "501", false],
    ["007.50", "7.5::DECIMAL(5,2)", false],
    ["9007199254740993", "9007199254740992::DOUBLE", false],
    ["12345678901234567890.123", "12345678901234567890.123::DOUBLE", false],
    ["1.23456789012", "1.23456789012::FLOAT", false],
    ["16777217", "16777216::FLOAT", false],
    ["7.500", "7.5::DECIMAL(5,2)", true],
    ["0.10000000000000001", "0.1::DOUBLE", true],
    ["0.10000000149011612", "0.1::FLOAT", true],
    ["1234567.2", "1234567.25::FLOAT", true],
  ])("the target's type hides no lost digit of %s in %s", async ([written, stored, isSame]) => {
    const text = newPath("csv");
    writeFileSync(text, `id,amount,tags\n1,${written},"[1,2]"\n`);
    const typed = await saved(`SELECT 1 AS id, ${stored} AS amount, [1, 2] AS tags`);
    expect(damageIn(await diffed(text, typed, { key }))).toEqual(isSame ? {} : { amount: 1 });
  });

  test.for([
    ["csv", "501", "00501", 1],
    ["csv", "9007199254740992e0", "9007199254740993", 1],
    ["jsonl", "9007199254740992e0", "9007199254740993", 1],
    ["jsonl", '{"a":[0.5]}', '{"a":[0.500000000000000000001]}', 1],
    ["csv", "1e-1", "0.10000000000000001", 0],
    ["csv", "1.10", "1.1", 0],
  ])(
    "of two files in %s, neither's types hide how %s and %s differ",
    async ([extension, first, second, count]) => {
      const files = [first, second].map((value) => {
        const path = newPath(extension);
        writeFileSync(path, extension === "csv" ? `id,v\n1,${value}\n` : `{"id":1,"v":${value}}\n`);
        return path;
      });
      for (const [expected, target] of [files, files.toReversed()])
        expect(damageIn(await diffed(expected, target, { key }))).toEqual(count > 0 ? { v: count } : {});
    },
  );

  test("the losses that are advised for lost zeros let them pass", async () => {
    const [text, typed] = [newPath("csv"), await saved("FROM (VALUES (1, 501), (2, 10001)) AS _(id, zip)")];
    writeFileSync(text, "id,zip\n1,00501\n2,10001\n");
    const accept = { zip: ["text-parsed", "number-respelled"] };
    expect(formatReport(await diff(text, typed, { key }))).toContain("--accept zip=text-parsed");
    expect((await diffed(text, typed, { key, accept })).passed).toBe(true);
    await expect(diffed(text, typed, { key, accept: { id: accept.zip } })).rejects.toThrow("never befalls");
  });

  test("floats of any size equal the text that was printed from them", async () => {
    const floats = `SELECT n AS id, sin(n) * 10 ** (n % 74 - 40) AS wide, wide::FLOAT AS narrow,
      (2 ** (n % 270 - 145))::FLOAT AS power, [narrow, NULL] AS items FROM range(3000) AS _(n)`;
    expect((await diffed(await saved(floats, "jsonl"), await saved(floats), { key })).passed).toBe(true);
  });

  test.for([
    ["jsonl", "secret\n"],
    ["csv", "1,77secret,7777\n2,b,3\n"],
    ["csv", `Accounts of secret ${"and more ".repeat(20)}\n\nid,name\n1,a\n2,b\n`],
  ])("with no examples, no error or note quotes text (%#, %s)", async ([extension, content]) => {
    const [text, typed] = [newPath(extension), await saved("SELECT 1 AS id, 'a' AS name")];
    writeFileSync(text, content);
    const said = (examples) => diffed(text, typed, { examples }).then(JSON.stringify, String);
    expect(await said(1)).toMatch(/secret|"1\b/);
    expect(await said(0)).not.toMatch(/secret|"1\b/);
  });

  test("a value that the other side's type cannot hold is a difference", async () => {
    const text = newPath("csv");
    writeFileSync(text, "id;qty\n1;2\n2;2.5\n");
    const typed = await saved("FROM (VALUES (1, 2), (2, 2)) AS _(id, qty)");
    const options = { key, delimiter: ";" };
    expect(damageIn(await diffed(typed, text, options))).toEqual({ qty: 1 });
    expect(damageIn(await diffed(text, typed, options))).toEqual({ qty: 1 });
  });
});

test("with no examples, the report holds no value", async () => {
  const table = (rows: string) => saved(`FROM (VALUES ${rows}) AS _(id, a, b)`);
  const rows = (value: (index: number) => string) =>
    Array.from({ length: 6 }, (_, index) => `('secret${index}', ${value(index)})`).join();
  const expected = await table(
    `${rows((index) => `'secret${index}', NULL::INT`)}, ('secret', '', 1), ('secret', '', 1), ('secretL', '', 1)`,
  );
  const target = await table(`${rows(() => "'secret', -9999")}, ('secretX', '', 1)`);
  for (const options of [{ key }, {}]) {
    expect(JSON.stringify(await diffed(expected, target, options))).toMatch(/secret/);
    expect(JSON.stringify(await diffed(expected, target, { ...options, examples: 0 }))).not.toMatch(
      /secret|-9999/,
    );
  }
});

describe("output", () => {
  test("holds every row that differs, with both its sides", async () => {
    const query = `${changing("qty", "qty + 1", "id % 100 = 1")} WHERE id != 417 UNION ALL FROM t WHERE id = 5
      UNION ALL FROM (${orders(1001)}) WHERE id = 1000`;
    const output = newPath("parquet");
    await diffed(...(await piped(query)), { key, output });
    const summary = `SELECT status, count(*)::INT AS n, min(expected.code) AS expected, min(target.address.city) AS target,
      sum(target.qty - expected.qty)::INT AS more FROM '${output}' AS _ GROUP BY status ORDER BY status`;
    expect(await rowsOf(summary)).toEqual([
      { status: "changed", n: 10, expected: "order-1", target: "c1", more: 10 },
      { status: "doubled", n: 3, expected: "order-5", target: "c5", more: null },
      { status: "extra", n: 1, expected: null, target: "c10", more: null },
      { status: "lost", n: 1, expected: "order-417", target: null, more: null },
    ]);
  });

  test("has only the status where the tables share no column", async () => {
    const output = newPath("parquet");
    const files = [await saved("FROM range(3) AS _(a)"), await saved("FROM range(2) AS _(b)")] as const;
    expect((await diffed(...files, { output })).passed).toBe(false);
    expect(await rowsOf(`FROM '${output}'`)).toEqual([{ status: "lost" }]);
  });

  test("is emptied by a run that passes, and replaces neither an input nor a stranger's file", async () => {
    const [expected, target] = await piped(changing("note", "left(note, 8)"));
    const output = newPath("parquet");
    const count = async () => (await rowsOf(`SELECT count(*)::INT AS n FROM '${output}'`))[0].n;
    await diffed(expected, target, { key, output });
    expect(await count()).toBe(900);
    await diffed(expected, target, { key, output, accept: { note: ["cut:8"] } });
    expect(await count()).toBe(0);
    await expect(diffed(expected, target, { output: target, overwrite: true })).rejects.toThrow(
      "Write elsewhere",
    );
    await expect(diffed(expected, expected, { output: target })).rejects.toThrow("overwrite");
  });
});

test("a folder of text is read in the target's types, and alone takes the options for text", async () => {
  const rows = "SELECT n AS id, n % 2 AS part, (n / 100)::DECIMAL(9,2) AS total FROM range(100) AS _(n)";
  const texts = await saved(rows, "folder", "(FORMAT csv, DELIMITER '|', PARTITION_BY part)");
  const typed = await saved(rows, "folder", "(FORMAT parquet, PARTITION_BY part)");
  expect((await diffed(texts, typed, { key, delimiter: "|" })).passed).toBe(true);
});

test("CSV is read in the types of JSON", async () => {
  const rows = "SELECT n AS id, n::VARCHAR AS code, [n, 1] AS tags FROM range(100) AS _(n)";
  expect((await diffed(await saved(rows, "csv"), await saved(rows, "jsonl"), { key })).passed).toBe(true);
});
