import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { generate, infer } from "../../src/index.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { gapsBetween } from "../support/likeness.ts";
import { withFolder } from "../support/paths.ts";
import { columnsOf, inferText } from "./support.ts";

const database = await connectToDuckDb();
await database.run("CREATE MACRO u(i, salt) AS (hash(i, salt) % 1000000 + 0.5) / 1000000");

/** Lends a folder of Parquet files that DuckDB made, each from `[columns, rows]` over the row number `i`. */
function withData(tables, use) {
  return withFolder(async (folder) => {
    const input = join(folder, "in");
    mkdirSync(input);
    for (const [name, [columns, rows]] of Object.entries<[string, number]>(tables)) {
      const query = `SELECT ${columns} FROM range(${rows}) AS rows(i)`;
      await database.run(`COPY (${query}) TO '${input}/${name}.parquet' (ROW_GROUP_SIZE 8192)`);
    }
    return use(input, folder);
  });
}

function learn(tables, options = {}) {
  return withData(
    tables,
    async (input) => (await infer(input, { profile: true, threads: 1, ...options })).text,
  );
}

async function keysOf(expression, rows = 5000, name = "c") {
  const { type: _, ...keys } = columnsOf(await learn({ t: [`${expression} AS ${name}`, rows] }))[name];
  return keys;
}

const MIXED = `i + 1 AS id,
  (exp(u(i, 1) * 9))::DECIMAL(12,2) AS amount,
  CASE WHEN u(i, 2) < 0.3 THEN NULL ELSE round(u(i, 3) ** 2 * 50, 1) END AS weight,
  (u(i, 4) * 700)::INT * 13 AS sparse,
  DATE '2021-03-01' + (sqrt(u(i, 5)) * 900)::INT AS day,
  TIMESTAMP '2024-01-01' + INTERVAL (i // 3) SECOND AS seen,
  ['new', 'new', 'paid', 'lost'][1 + (u(i, 6) * 3.49)::INT] AS status,
  'SKU-' || lpad((u(i, 7) * 9000)::INT::TEXT, 5, '0') AS article,
  md5((u(i, 8) * 300)::INT::TEXT) AS token,
  u(i, 9) < 0.2 AS flag`;

test("the rows of a learned spec are like the data", () =>
  withData({ t: [MIXED, 40_000] }, async (input, output) => {
    const [original, spec, copy] = [
      join(input, "t.parquet"),
      join(output, "t.json"),
      join(output, "t.parquet"),
    ];
    await infer(original, { profile: true, output: spec, threads: 1 });
    await generate(spec, { output, threads: 1 });
    const gaps = await gapsBetween(database, original, copy);
    expect(gaps).toHaveLength(10);
    expect(
      gaps.filter(({ nulls, distinct, deciles }) => !(nulls < 1 && distinct < 10 && deciles < 5)),
    ).toEqual([]);
    expect(Math.abs(statSync(copy).size / statSync(original).size - 1)).toBeLessThan(0.25);
  }));

test("the spec is the same at any number of threads", async () => {
  const tables = { t: [MIXED, 60_000] };
  expect(await learn(tables, { threads: 3 })).toBe(await learn(tables));
});

describe("a column", () => {
  test.each([
    ["i * 2 + 1000", { sequence: { start: 1000, step: 2 } }],
    ["i // 4", { sequence: { start: 0, repeat: 4 } }],
    ["1 + i % 5", { set: [1, 2, 3, 4, 5], weights: [1000, 1000, 1000, 1000, 1000] }],
    ["nullif(i % 4, 0)", { nullRatio: 0.25 }],
    ["NULL::INT", { nullRatio: 1 }],
    ["'AB-' || (10000 + i * 7)", { pattern: "AB-#####", cardinality: 5000 }],
    ["'AB-' || (1e8::INT + i * 7)", { pattern: "AB-#########", unique: true }],
    ["'u' || i || '@corp.test'", { realistic: "email" }],
    ["'10.0.' || i % 250 || '.' || i % 7", { ip: {} }],
    ["range(i % 4)", { length: { min: 0, max: 3 } }],
    ["{'a': nullif(i % 2, 0)}", { fields: [{ name: "a", set: [1], nullRatio: 0.5 }] }],
  ])("of %s gives %j", async (expression, keys) => {
    expect(await keysOf(expression)).toMatchObject(keys);
  });

  test("with one frequent value is skewed", async () => {
    const keys = await keysOf("md5(floor(1 / u(i, 1))::TEXT)");
    expect(keys.distribution).toMatchObject({ type: "zipf" });
  });

  test("keeps its outliers rare", async () => {
    const { histogram } = await keysOf("CASE WHEN i = 7 THEN 1e6 ELSE u(i, 1) END", 30_000);
    expect(histogram.bounds.at(-2)).toBeLessThanOrEqual(1);
    expect(histogram.weights.at(-1)).toBe(0.1);
  });

  test("with NaN and infinities goes by its other values", async () => {
    const keys = await keysOf("CASE i % 50 WHEN 0 THEN 'nan' WHEN 1 THEN '-inf' ELSE u(i, 1) END");
    expect(keys.histogram?.bounds.at(-1) ?? keys.max).toBe(1);
  });
});

describe("what is copied", () => {
  test("is text that 20 rows share, and not 19", async () => {
    const keys = await keysOf("CASE WHEN i < 19 THEN 'rare' WHEN i < 39 THEN 'shared' ELSE 'usual' END", 100);
    expect(keys).toMatchObject({ set: ["shared", "usual", "other1"], weights: [20, 61, 19] });
  });

  test("is no value of a column with over 100", async () => {
    const column = (count) => `CASE WHEN i % 2 = 0 THEN 'secret' ELSE md5((i // 2 % ${count})::TEXT) END`;
    expect((await keysOf(column(99))).set).toContain("secret");
    expect(JSON.stringify(await keysOf(column(100)))).not.toContain("secret");
  });

  test("is no value that one row's list repeats", async () => {
    const text = await learn({ t: ["CASE WHEN i = 0 THEN repeat(['secret'], 30) ELSE [] END AS c", 50] });
    expect(text).not.toContain("secret");
  });

  test("is no prefix that only one row's list has", async () => {
    const entries = "['secret-' || n FOR n IN range(30)]";
    expect(await learn({ t: [`CASE WHEN i = 0 THEN ${entries} ELSE [] END AS c`, 50] })).not.toContain(
      "secret",
    );
  });

  test.each([
    ["11117 + i % 22", [11_115, 11_140]],
    ["DATE '1987-02-11' + (i * 7 % 200)::INT", ["1987-02-01", "1987-09-01"]],
    ["i % 14 // 2 * (i % 2) + i % 2", [0, 7]],
  ])("is no rare end of the narrow range %s, but for small numbers", async (column, ends) => {
    const { min, max, histogram } = await keysOf(column, ends[0] === 0 ? 30 : 200);
    expect([min ?? histogram.bounds[0], max ?? histogram.bounds.at(-1)]).toEqual(ends);
  });

  test("is nothing of a few rows", async () => {
    const columns = `'Zebulon' AS who, 'Zebulon-' || i AS code, 83217 + i AS pay, 1234.567::DOUBLE AS size,
      DATE '1987-06-23' AS born, TIMESTAMP '2021-03-17 04:56:07' AS seen`;
    expect(await learn({ t: [columns, 19] })).not.toMatch(/Zebulon|832[1-3]|1234|06-23|03-17/);
  });

  test("is bounds that lie outside the data", async () => {
    const keys = await keysOf("31337 + i * 7919 % 5000 * 11 + i % 2", 20_000);
    const [min, max] = [keys.min ?? keys.histogram.bounds[0], keys.max ?? keys.histogram.bounds.at(-1)];
    expect([min < 31_337, max > 86_327, min % 100, max % 100]).toEqual([true, true, 0, 0]);
  });

  test("is said in the spec and in a note, and is nothing without the option", () =>
    withData({ t: ["'usual' AS c", 100] }, async (input) => {
      const { text, notes } = await infer(input, { profile: true });
      for (const words of [text, notes.join()]) expect(words).toContain("no anonymisation");
      expect((await infer(input)).text).not.toContain("usual");
    }));
});

describe("several tables", () => {
  const SHOP = {
    customers: ["i + 1 AS id, CASE WHEN i > 0 THEN 1 + i // 9 END AS parent_id", 9000],
    countries: ["chr(65 + i::INT // 26) || chr(65 + i::INT % 26) AS code", 200],
    orders: [
      `i + 1 AS id, (1 + hash(i) % 6000)::BIGINT AS customer_id, 1 + i % 500 AS qty,
        chr(65 + (i % 105)::INT // 26) || CASE WHEN i % 105 < 5 THEN (i % 105)::TEXT ELSE chr(65 + (i % 105 % 26)::INT) END AS destination`,
      30_000,
    ],
  };

  test("get their row counts and foreign keys, and small numbers are none", async () => {
    const text = await learn(SHOP);
    expect(parse(text).tables.map(({ name, numRows }) => [name, numRows])).toEqual([
      ["countries", 200],
      ["customers", 9000],
      ["orders", 30_000],
    ]);
    const orders = columnsOf(text, "orders");
    expect(orders.customer_id.references).toBe("customers.id");
    expect(orders.destination).toMatchObject({ references: "countries.code", orphanRatio: 0.048 });
    expect(orders.destination.pool).toBeLessThan(200);
    expect([orders.id.references, orders.qty.references]).toEqual([undefined, undefined]);
    expect(columnsOf(text, "customers").parent_id.references).toBe("customers.id");
  });

  test("join when they are generated, at another scale too", () =>
    withData(SHOP, async (input, output) => {
      const sources = ["orders", "customers"].map((name) => join(input, `${name}.parquet`));
      await infer(sources, { profile: true, output: join(output, "shop.json") });
      await generate(join(output, "shop.json"), { output, scale: 2, threads: 1 });
      const query = `SELECT count(*) FROM '${output}/orders.parquet' JOIN '${output}/customers.parquet' c ON c.id = customer_id`;
      expect((await database.runAndReadAll(query)).getRowsJS()).toEqual([[60_000n]]);
    }));

  test("are not the parts of one", async () => {
    const text = await learn({ january: ["i AS a", 30], february: ["i AS a", 20] });
    expect(parse(text).numRows).toBe(50);
  });
});

test("CSV is learned from too", async () => {
  const rows = Array.from({ length: 60 }, (_, row) => `${1 + (row % 3)},${row % 2 ? "on" : "off"}\n`);
  expect(
    columnsOf(await inferText(`qty,status\n${rows.join("")}`, { profile: true }, "t.csv")),
  ).toMatchObject({
    qty: { set: [1, 2, 3] },
    status: { set: ["off", "on"] },
  });
});

test("a table without rows gets guesses", async () => {
  expect(await keysOf("'x'", 0, "email")).toMatchObject({ realistic: "email" });
});

test.each([
  [{ profile: true }, "has no rows"],
  [{ profile: true, extremes: true }, "learned from the data"],
])("SQL is refused with %j", (options, message) =>
  expect(inferText("CREATE TABLE t (a int)", options)).rejects.toThrow(message),
);
