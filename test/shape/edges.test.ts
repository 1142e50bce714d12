import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BSON } from "bson";
import { expect, test } from "vitest";
import { rowsWithin } from "../../src/batch/row-source.ts";
import { canHold } from "../../src/formats/orc/limits.ts";
import { shapeOf } from "../../src/generate/generator.ts";
import { omitEdges } from "../../src/spec/edges/omit.ts";
import { walkColumns } from "../../src/spec/facts.ts";
import { loadDataset } from "../../src/spec/load.ts";
import { tableOf } from "../spec/support.ts";
import { ROOT } from "../support/paths.ts";
import { cellsOf, valuesOf } from "./support.ts";

const EDGES = { edges: true };
const only = (name) => ({ edges: { cases: [name], ratio: 1 } });

test("the manual names every case, and its row counts hold", async () => {
  const manual = readFileSync(join(ROOT, "docs/edge-values.md"), "utf8");
  const [{ columns }] = (await loadDataset(join(ROOT, "examples/edge-values.json"))).tables;
  for (const column of columns.filter(({ edges }) => edges)) {
    const fields = [...walkColumns([column])];
    const names = fields.flatMap(({ edges }) => edges.pins.map(({ name }) => name));
    expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
    expect(column.edges.cycleRows, column.field.name).toBeLessThanOrEqual(700 * fields.length);
    expect(column.edges.cycleRows * column.edges.lapCount).toBeLessThanOrEqual(10_000);
  }
});

test.for([
  ["int64", [-(2n ** 63n), 2n ** 63n - 1n, 2n ** 53n + 1n, -(2n ** 56n) - 1n, 32768n, 0n, null]],
  ["uint32", [0n, 2n ** 31n - 1n, 2n ** 31n, 2n ** 32n - 1n]],
  ["float16", [Number.NaN, -0, 0, -Infinity, 2 ** -24, 65504]],
  ["decimal(27,2)", [1n - 10n ** 27n, -1n, 255n, -129n]],
  ["date", [-719_162n, -141_432n, -1n, 2_932_897n]],
  ["time(ms)", [0n, 86_399_999n]],
  ["timestamp(ns)", [-(2n ** 63n), 2n ** 63n - 1n, -500_000_000n, 2n ** 31n * 10n ** 9n]],
  ["timestamptz(ms)", [-1n, 253_402_300_799_999n]],
  ["string", ["", "\\N", "last\0", "x".repeat(513), `${"z".repeat(15)}\uD7FFend`, "\uFEFFmarked"]],
  ["fixed(2)", [Uint8Array.of(0, 0), Uint8Array.of(255, 255), Uint8Array.of(128, 0)]],
])("%s has its cases in any 700 rows, also deep inside sparse parents", async ([type, expected]) => {
  expect(await valuesOf({ type, nullRatio: 0.99 }, 700, { ...EDGES, startRow: 12_345 })).toEqual(
    expect.arrayContaining(expected),
  );
  const deep = { type: `list<map<boolean,struct<a:${type}>>>`, nullRatio: 0.99, length: { max: 3 } };
  const leaves = (await valuesOf(deep, 1000, EDGES)).flat(Infinity);
  expect(leaves).toEqual(expect.arrayContaining(expected));
});

test.for([
  ["list<list<int8>>", "onlyEmpty", [[]]],
  ["list<int8>", "onlyNull", [null]],
  ["list<int8>", "empty", []],
  ["list<int8>", "nullInMiddle", [expect.any(BigInt), null, expect.any(BigInt)]],
  ["map<int8,int8>", "nullValue", [[expect.any(BigInt), null]]],
  ["map<string,int8>", "byteOrderMark", [["\uFEFFmarked", expect.any(BigInt)]]],
  ["struct<a:int8,b:list<int8>>", "nullFields", [null, null]],
  ["double", "negativeZero", -0],
])("%s can hold %s alone", async ([type, name, expected]) => {
  expect(await valuesOf({ type, ...only(name) }, 50)).toEqual(Array(50).fill(expected));
});

test("edge values take their share of the rows and change no other", async () => {
  const column = { type: "int64", repetition: "REQUIRED" };
  const plain = await valuesOf(column, 30_000);
  const mixed = await valuesOf({ ...column, edges: { ratio: 0.03 } }, 30_000);
  expect(mixed.filter((value, row) => value !== plain[row]).length / 30_000).toBeCloseTo(0.03, 2.4);
});

test.for([
  [{ type: "int32", min: -5, max: 200 }, (value) => value >= -5n && value <= 200n],
  [
    { type: "double", min: 0, decimals: 0 },
    (value) => value >= 0 && Math.round(value) === value && !Object.is(value, -0),
  ],
  [{ type: "date", max: "1999-01-01" }, (value) => value <= 10_592n],
  [{ type: "string", length: { min: 1, max: 4 }, chars: "nul " }, (value) => /^[nul ]{1,4}$/.test(value)],
  [{ type: "binary", length: 4 }, (value) => value.length === 4],
  [
    { type: "list<int8>", length: 2, element: { nullRatio: 0 } },
    (value) => value.length === 2 && !value.includes(null),
  ],
  [{ type: "map<boolean,int8>", length: 2 }, (value) => value.length === 2 && value[0][0] !== value[1][0]],
  [{ type: "json" }, (value) => JSON.parse(value) !== undefined],
  [{ type: "bson" }, (value) => BSON.deserialize(value)],
])("what %j states still holds", async ([column, holds]) => {
  const values = await valuesOf({ ...column, nullRatio: 0 }, 2000, EDGES);
  expect(values.filter((value) => value === null || !holds(value))).toEqual([]);
  expect(values).not.toEqual(await valuesOf({ ...column, nullRatio: 0 }, 2000));
});

test("promised values are left alone", async () => {
  const promises = [
    { sequence: {} },
    { unique: true },
    { cardinality: 5 },
    { set: [4, 5] },
    { pool: 3 },
    { edges: false },
  ];
  const columns = [...promises, {}].map((keys, index) => ({ name: `c${index}`, type: "int32", ...keys }));
  const [plain, mixed] = await Promise.all(
    [{}, EDGES].map(async (overrides) =>
      Object.values(cellsOf((await loadDataset({ columns }, overrides)).tables[0])),
    ),
  );
  expect(mixed.slice(0, -1)).toEqual(plain.slice(0, -1));
  expect(mixed.at(-1)).not.toEqual(plain.at(-1));
});

test("a megabyte recurs, counts in the size, and leaves batches large", async () => {
  const table = await tableOf({ type: "string" }, { numRows: 50_000 }, EDGES);
  const lengths = cellsOf(table).c.map((text) => 4 + Buffer.byteLength(text ?? ""));
  const { sizes } = shapeOf(table);
  expect(lengths.filter((length) => length > 1e6).length).toBeGreaterThanOrEqual(5);
  expect(lengths.reduce((sum, length) => sum + length) / 50_000 / sizes[0].typical).toBeCloseTo(1, 0.3);
  expect(rowsWithin(1 << 18, sizes)).toBeGreaterThan(1000);
});

test("the megabytes of a wide table do not crowd into a few rows", async () => {
  const columns = Array.from({ length: 400 }, (_, index) => ({ name: `c${index}`, type: "string" }));
  const [table] = (await loadDataset({ columns }, EDGES)).tables;
  const rows = table.columns.map(({ edges }) => {
    const { lap, position } = edges.pins.find(({ name }) => name === "megabyte");
    return lap * edges.cycleRows + position;
  });
  const crowds = rows.map((first) => rows.filter((row) => row >= first && row < first + 30).length);
  expect(Math.max(...crowds)).toBeLessThanOrEqual(8);
});

test("what a format cannot hold is left out and named, and nothing else changes", async () => {
  const columns = [
    { name: "at", type: "timestamp(ms)" },
    { name: "text", type: "string", template: "{at}" },
  ];
  const whole = await loadDataset({ columns }, { ...EDGES, format: "orc" });
  const { dataset, notes } = omitEdges(whole, canHold);
  expect(notes).toEqual([expect.stringMatching(/Column at .* orc .*: beforeEpoch, halfSecondBeforeEpoch\./)]);
  const [before, after] = [whole, dataset].map(({ tables }) => cellsOf(tables[0]));
  expect(new Set(before.at.filter((value, row) => value !== after.at[row]))).toEqual(new Set([-1n, -500n]));
  expect(after.text.filter((text) => text?.includes("23:59:59.5") && text.startsWith("1969"))).toEqual([]);
});
