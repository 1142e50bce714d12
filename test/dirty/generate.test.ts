import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rows } from "../../src/index.ts";
import { accounts } from "../changes/support.ts";
import { ID, specOf, usePipeline } from "../verify/support.ts";
import { COLUMNS, ORDERS, SHOP, shop } from "./support.ts";

const { generated } = usePipeline();
const WIDE = specOf(
  [
    ID,
    { name: "tags", type: "list<string>" },
    { name: "state", type: "string", repetition: "REQUIRED", set: ["new", "paid"] },
    { name: "price", type: "decimal(9,2)", min: 1, max: 500 },
    { name: "weight", type: "double", min: 0, max: 1, cardinality: 5 },
    { name: "at", type: "timestamp", min: "2020-01-01T00:00:00", max: "2021-01-01T00:00:00" },
    { name: "point", type: "struct<x:int32,y:int32>" },
  ],
  20_000,
);

async function linesOf(options) {
  const folder = await generated(WIDE, { format: "jsonl", ...options });
  return readFileSync(join(folder, "t.jsonl"), "latin1").split("\n").slice(0, -1);
}

test("the share of lines changes, and the others are those of the clean spec", async () => {
  const [clean, dirty] = [await linesOf({}), await linesOf({ dirty: 0.05 })];
  expect(dirty).toHaveLength(clean.length);
  const share = dirty.filter((line, row) => line !== clean[row]).length / clean.length;
  expect(share).toBeCloseTo(0.05, 2);
  expect(await linesOf({ dirty: 0 })).toEqual(clean);
});

test("a row is the same under any threads, and in any range of rows", async () => {
  const whole = await linesOf({ dirty: 0.3 });
  expect(await linesOf({ dirty: 0.3, threads: 2 })).toEqual(whole);
  expect(await linesOf({ dirty: 0.3, startRow: 12_345, rowCount: 100 })).toEqual(whole.slice(12_345, 12_445));
});

test("the library's rows have only the listed kinds", async () => {
  const quantities = new Set();
  for await (const { quantity } of rows(shop({ share: 1, kinds: ["out-of-range"] }), ORDERS))
    quantities.add(quantity);
  expect(quantities).toEqual(new Set([0, 100]));
});

test("notes name a parent that stays clean, and listed kinds that the format lacks", async () => {
  const notes = [];
  await generated(shop({ share: 0.1, kinds: ["orphan", "long-row"] }), {
    onNote: (note) => notes.push(note),
  });
  expect(notes).toEqual([
    expect.stringContaining("customers has no dirty rows"),
    expect.stringContaining("parquet cannot hold: long-row"),
  ]);
});

test.for([
  ["a share above 1", SHOP, { dirty: 5 }, "dirty"],
  ["an unknown kind", shop({ share: 0.1, kinds: ["orphans"] }), {}, '"orphan"'],
  [
    "a kind without a column",
    shop({ share: 0.1, kinds: ["impossible-date"] }, COLUMNS.slice(0, 3)),
    {},
    "needs a date",
  ],
  ["kinds that the format lacks", shop({ share: 0.1, kinds: ["broken-json"] }), {}, "parquet can hold none"],
  ["a table that stays clean", SHOP, { dirty: 0.1, table: "customers" }, "leaves customers clean"],
  ["a change feed", accounts(), { dirty: 0.1 }, 'with "changes" takes no dirty rows'],
  [
    "partitions of broken text",
    WIDE,
    { dirty: 0.1, format: "csv", partitionBy: ["state"] },
    "takes fields out",
  ],
])("%s is refused", async ([, spec, options, message]) => {
  await expect(generated(spec, options)).rejects.toThrow(message);
});

test("a table beside a change feed can be dirty, but has no orphans, which an insert would adopt", async () => {
  const [customers, orders] = SHOP.tables;
  const beside = (dirty) => ({
    tables: [
      { ...customers, changes: { inserts: 0.5 } },
      { ...orders, dirty },
    ],
  });
  const found = [];
  for await (const row of rows(beside({ share: 0.5 }), ORDERS)) found.push(row);
  expect(found.some(({ quantity }) => quantity === null)).toBe(true);
  expect(found.filter(({ customer }) => customer >= 50)).toEqual([]);
  await expect(generated(beside({ share: 0.5, kinds: ["orphan"] }))).rejects.toThrow('without "changes"');
});
