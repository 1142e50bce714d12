import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generate, verify } from "../../src/index.ts";
import { loadDataset } from "../../src/spec/load.ts";
import { withFolder } from "../support/paths.ts";
import { cellsOf, valuesOf, withTables } from "./support.ts";

const REQUIRED = { repetition: "REQUIRED" };
const int = (name, keys = {}) => ({ name, type: "int32", ...keys });
const ID = int("id", { ...REQUIRED, sequence: { start: 1 } });

describe("regex", () => {
  const textsOf = (keys, count = 500) => valuesOf({ type: "string", ...REQUIRED, ...keys }, count);

  test.each([
    "^#[0-9a-f]{6}$",
    "[^@\\s]+@[^@\\s]+\\.(com|org|io)",
    "(\\+\\d{1,3} )?\\(\\d{3}\\) \\d{3}-\\d{4}",
    "([a-z]+(-[a-z]+)*/){1,3}.*?",
    "^a$|^(bb|[à-ü]{2,})$",
    "[😀-😄]\\p{Lu}\\W",
    "((a*)*b?){20}",
  ])("every value matches %s", async (regex) => {
    const texts = await textsOf({ regex });
    expect(texts.filter((text) => !new RegExp(`^(?:${regex})$`, "u").test(text))).toEqual([]);
    expect(new Set(texts).size).toBeGreaterThan(20);
  });

  test("keeps to a length, also far past the least match", async () => {
    const texts = await textsOf({ regex: "x[a-z]+\\d*", length: { min: 40, max: 42 } });
    expect(new Set(texts.map(({ length }) => length))).toEqual(new Set([40, 41, 42]));
  });

  test("unique uses every alternative", async () => {
    expect(new Set(await textsOf({ regex: "(EU|US|EU)-\\d\\d", unique: true }, 200)).size).toBe(200);
  });
});

const ORDERS = {
  tables: [
    {
      name: "orders",
      numRows: 1001,
      columns: [
        ID,
        int("parent", { references: "orders.id", parentsFirst: true, nullRatio: 0.05 }),
        int("root", { ...REQUIRED, references: "orders.id", parentsFirst: true }),
        { name: "placed", type: "timestamp(ms)", multipleOf: "1s" },
        {
          name: "paid",
          type: "timestamp(ms)",
          offset: { from: "placed", min: 1, max: "2s" },
          multipleOf: "1s",
        },
        int("card", { nullRatio: 0.6 }),
        int("bank", { onlyWithout: ["card"], nullRatio: 0.5 }),
        { name: "cash", type: "string", onlyWithout: ["card", "bank"] },
        { name: "expiry", type: "date", onlyWith: ["card"] },
      ],
    },
    {
      name: "lines",
      numRows: 4000,
      columns: [
        int("order_id", { ...REQUIRED, references: "orders.id", perParent: { max: 7 } }),
        { name: "line", type: "int16", ...REQUIRED, numberWithin: "order_id" },
        int("quantity", { min: -20, max: 20, multipleOf: 3 }),
        { name: "price", type: "decimal(8,3)" },
        { name: "total", type: "decimal(20,2)", formula: "{quantity} * ({price} - 0.5) + -{line}" },
        int("rest", { formula: "{quantity} / 7 - {order_id} % {line}" }),
      ],
    },
    {
      name: "returns",
      columns: [
        int("order_id", { references: "lines.order_id", nullRatio: 0.2, unique: true }),
        { name: "line", type: "int16", references: "lines.line", sameRowAs: "order_id" },
      ],
    },
  ],
};

test.each([{}, { edges: true }, { startRow: 70, scale: 20 }])(
  "DuckDB finds the constraints kept under %o",
  (options) =>
    withTables(ORDERS, options, async (ask) => {
      const broken = [
        "orders WHERE parent >= id OR root > id OR parent NOT IN (SELECT id FROM orders)",
        "orders WHERE epoch_ms(placed) % 1000 <> 0 OR epoch_ms(paid) - epoch_ms(placed) NOT IN (1000, 2000)",
        "orders WHERE (card IS NOT NULL)::int + (bank IS NOT NULL)::int + (cash IS NOT NULL)::int <> 1",
        "orders WHERE (card IS NULL) <> (expiry IS NULL)",
        "lines WHERE quantity % 3 <> 0 OR abs(quantity) > 18 OR order_id NOT IN (SELECT id FROM orders)",
        "lines WHERE total IS DISTINCT FROM round(quantity * (price - 0.5) - line, 2)",
        "lines WHERE rest IS DISTINCT FROM quantity // 7 - order_id % line",
        "(SELECT list_sort(list(line)) AS found FROM lines GROUP BY order_id) WHERE found <> range(1, len(found) + 1)",
        "returns ANTI JOIN lines USING (order_id, line) WHERE order_id IS NOT NULL OR line IS NOT NULL",
      ];
      for (const rows of broken)
        expect([rows, ...(await ask(`SELECT count(*) FROM ${rows}`))]).toEqual([rows, 0]);
      const sizes = "SELECT count(*) AS size FROM lines GROUP BY order_id";
      expect(await ask(`SELECT count(DISTINCT size), max(size) FROM (${sizes})`)).toEqual([7, 7]);
      const counts = await ask(
        "SELECT count(card), count(bank), count(cash), count(DISTINCT parent) FROM orders",
      );
      expect(Math.min(...counts)).toBeGreaterThan(200);
    }),
);

test("a row's values do not depend on the rows that are made with it", async () => {
  const rows = [999, 0, 512, 7, 8];
  for (const table of (await loadDataset(ORDERS, {})).tables) {
    const picked = Object.entries(cellsOf(table)).map(([name, all]) => [name, rows.map((row) => all[row])]);
    expect(cellsOf(table, rows)).toEqual(Object.fromEntries(picked));
  }
});

test("verify takes the rows, and not those of another seed", () =>
  withFolder(async (output) => {
    await generate(ORDERS, { output, threads: 1 });
    const check = (seed) =>
      verify(ORDERS, join(output, "lines.parquet"), { table: "lines", seed, threads: 1 });
    expect([(await check(42)).passed, (await check(43)).passed]).toEqual([true, false]);
  }));

test.each([
  [{ type: "string", regex: "(?=a)b" }, "Leave out lookarounds"],
  [{ type: "string", regex: "a^b" }, "inner anchors"],
  [{ type: "string", regex: "[a" }, "Unterminated character class"],
  [{ type: "string", regex: "[[:alpha:]]" }, "has no [:alpha:]"],
  [{ type: "string", regex: "a{5}", length: { max: 4 } }, "No match of 0 to 4 characters"],
  [{ min: 1, max: 4, multipleOf: 5 }, "No multiple lies between"],
  [{ multipleOf: 0 }, "must be above 0"],
  [{ formula: "{id} / ({id} - 1)" }, "The divisor could be 0"],
  [{ formula: "{id} * 10000000" }, "The result could pass 2147483647"],
  [{ formula: "{id} / 1.5" }, "whole numbers only"],
  [{ formula: "id + 1" }, 'has "id" where a number or a {column} in braces'],
  [{ formula: "({id} + 1" }, "ends where"],
  [{ ...REQUIRED, onlyWith: ["id"] }, "never null"],
  [{ onlyWithout: ["c"] }, "cannot be made from itself"],
  [{ numberWithin: "id" }, '"perParent"'],
  [{ references: "t.id", sameRowAs: "id" }, "picks no row of t"],
  [{ references: "t.id", parentsFirst: true, unique: true }, '"unique"'],
  [{ references: "t.id", perParent: { min: 0, max: 1 } }, "have room for 500 rows, not 1000"],
])("%o is refused", async (keys, message) => {
  await expect(loadDataset({ name: "t", columns: [ID, int("c", keys)] }, {})).rejects.toThrow(message);
});
