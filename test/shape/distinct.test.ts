import { expect, test } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { createPermutation } from "../../src/generate/permutation.ts";
import { positionList, positionRange } from "../../src/generate/positions.ts";
import { RandomStream } from "../../src/generate/random.ts";
import { valuesOf, withTables } from "./support.ts";

const countDistinct = (values) => new Set(values.filter((value) => value !== null).map(String)).size;

test.for([1n, 2n, 3n, 255n, 256n, 257n, 5000n, 2n ** 40n + 1n, 2n ** 63n])(
  "a permutation of %s inverts",
  (size) => {
    const workspace = new Workspace();
    const permutation = createPermutation(workspace, new RandomStream(workspace, 1n, ["c"], "order"), size);
    const count = Math.min(Number(size), 5000);
    const read = (address) => [
      ...new BigUint64Array(workspace.copyOut({ address, length: count * 8 }).buffer),
    ];
    const shuffled = permutation.apply(positionRange(0, count));
    expect(read(shuffled).every((index) => index < size)).toBe(true);
    expect(read(permutation.invert(positionList(shuffled, count)))).toEqual(
      Array.from({ length: count }, (_, index) => BigInt(index)),
    );
  },
);

const DOMAINS = [
  ...["int32", "int64", "uint64", "float", "double", "decimal(38,2)", "timestamp(ms)"].map((type) => ({
    type,
  })),
  ...["string", "binary", "fixed(3)", "uuid", "json"].map((type) => ({ type })),
  { type: "int32", min: 1, max: 60_000 },
  { type: "string", length: { max: 5 }, chars: "0123456789" },
  { type: "string", pattern: "A-####?" },
  { type: "string", pattern: "*".repeat(30) },
  { type: "string", ip: { minIp: "10.0.0.0", maxIp: "10.0.255.255" } },
  ...["name", "email", "company", "url", "sentence"].map((realistic) => ({ type: "string", realistic })),
];

test.for([
  [{ unique: true, nullRatio: 0 }, 60_000],
  [{ cardinality: 300 }, 300],
  [{ cardinality: 30_000, nullRatio: 0.5, distribution: "zipf" }, 30_000],
])("DuckDB counts the values of %j", ([keys, expected]) => {
  const columns = DOMAINS.map((domain, index) => ({ name: `c${index}`, ...domain, ...keys }));
  return withTables({ name: "t", numRows: 60_000, columns }, {}, async (ask) => {
    expect(await ask("SELECT count(DISTINCT COLUMNS(*)) FROM t")).toEqual(columns.map(() => expected));
  });
});

test("unique values fill their domain, in no order, whatever the row count", async () => {
  const column = { type: "int8", unique: true, nullRatio: 0 };
  const all = await valuesOf(column, 256);
  expect(countDistinct(all)).toBe(256);
  expect(await valuesOf(column, 10)).toEqual(all.slice(0, 10));
  expect(await valuesOf(column, 256, { seed: 1n })).not.toEqual(all);
  expect(all.filter((value, row) => value > all[row - 1]).length / 256).toBeCloseTo(0.5, 0.8);
});

test("unique 64-bit integers are odd as often as even", async () => {
  const values = await valuesOf({ type: "int64", unique: true, nullRatio: 0 }, 4000);
  expect(values.filter((value) => value & 1n).length / 4000).toBeCloseTo(0.5, 1);
});

test("unique holds across the entries of lists and maps", async () => {
  const inner = { min: 1, max: 5000, unique: true };
  const elements = (await valuesOf({ type: "list<int32>", element: inner, nullRatio: 0 }, 1000)).flat();
  const keys = (await valuesOf({ type: "map<int32,boolean>", key: inner, nullRatio: 0 }, 1000)).flat();
  expect(countDistinct(elements)).toBe(elements.length);
  expect(countDistinct(keys.map(([key]) => key))).toBe(keys.length);
});

test("a cardinality is exact from its documented row count on, and keeps its share of nulls", async () => {
  const column = { type: "string", cardinality: 700, nullRatio: 0.3 };
  const values = await valuesOf(column, 5000);
  expect([countDistinct(values.slice(0, 1000)), countDistinct(values)]).toEqual([700, 700]);
  expect(values.filter((value) => value === null).length / 5000).toBeCloseTo(0.3, 1.4);
});

test("a pool of structs keeps its fields together", async () => {
  const pairs = await valuesOf({ type: "struct<a:int64,b:string>", pool: 20, nullRatio: 0 }, 1000);
  expect(countDistinct(pairs)).toBe(20);
});
