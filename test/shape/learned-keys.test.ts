import { describe, expect, test } from "vitest";
import { valuesOf } from "./support.ts";

const draw = (column, rows = 20_000) => valuesOf({ repetition: "REQUIRED", ...column }, rows);
const shareOf = (values, holds) => values.filter(holds).length / values.length;

describe("a histogram", () => {
  test("fills its buckets by their weights, and includes its last bound", async () => {
    const values = await draw({ type: "int32", histogram: { bounds: [0, 10, 10, 20], weights: [1, 2, 1] } });
    expect(new Set(values)).toEqual(new Set(Array.from({ length: 21 }, (_, value) => BigInt(value))));
    expect(shareOf(values, (value) => value < 10n)).toBeCloseTo(0.25, 1);
    expect(shareOf(values, (value) => value === 10n)).toBeCloseTo(0.52, 1);
  });

  test("keeps to a distinct count, multiples and decimal places", async () => {
    const sparse = await draw({
      type: "int64",
      multipleOf: 5,
      histogram: { bounds: [0, 1e3, 1e6], distinct: 40 },
    });
    expect(new Set(sparse).size).toBe(40);
    expect(sparse.every((value) => value % 5n === 0n && value >= 0n && value <= 1_000_000n)).toBe(true);
    const rounded = await draw({ type: "double", decimals: 1, histogram: { bounds: [-0.2, 0.1, 0.3] } });
    expect(new Set(rounded)).toEqual(new Set([-0.2, -0.1, 0, 0.1, 0.2, 0.3]));
  });

  test("takes dates, and the whole of int64", async () => {
    const days = await draw({ type: "date", histogram: { bounds: ["1970-01-02", "1970-01-04"] } });
    expect(new Set(days)).toEqual(new Set([1n, 2n, 3n]));
    const wide = await draw({
      type: "int64",
      histogram: { bounds: [-(2n ** 63n), 0n, 2n ** 63n - 1n].map(String), weights: [1, 3] },
    });
    expect(shareOf(wide, (value) => value < 0n)).toBeCloseTo(0.25, 1);
  });
});

test("words fill each length exactly, from a vocabulary of about that size", async () => {
  const values = await draw({ type: "string", words: 50, length: { min: 20, max: 40 } }, 3000);
  expect(new Set(values.map(({ length }) => length))).toEqual(
    new Set(Array.from({ length: 21 }, (_, more) => 20 + more)),
  );
  expect(values.filter((value) => !/^[a-z]+( [a-z]+)+$/.test(value))).toEqual([]);
  const { size } = new Set(values.flatMap((value) => value.split(" ")));
  expect(size).toBeGreaterThanOrEqual(40);
  expect(size).toBeLessThanOrEqual(70);
});

test.each([
  [2, [5, 5, 8, 8, 11, 11]],
  [1.5, [5, 5, 8, 11, 11, 14]],
])("a sequence repeats each value %d times", async (repeat, expected) => {
  expect(await draw({ type: "int8", sequence: { start: 5, step: 3, repeat } }, 6)).toEqual(
    expected.map(BigInt),
  );
});

test.each([
  ["username", /^[a-z]+(_[a-z]+)?\d+$/],
  ["phone", /^[2-9]\d\d-555-01\d\d$/],
  ["streetAddress", /^\d+ [A-Z]\w+ [A-Z]\w+$/],
  ["state", /^[A-Z][a-z]+( [A-Z][a-z]+)?$/],
  ["stateCode", /^[A-Z]{2}$/],
  ["currencyCode", /^[A-Z]{3}$/],
  ["languageCode", /^[a-z]{2}$/],
  ["timeZone", /^[A-Z]\w+\/[-\w/]+$/],
  ["jobTitle", /^[A-Z]\w+ [A-Z]\w+$/],
  ["product", /^\w+ \w+ \w+$/],
  ["color", /^[a-z]+$/],
])("a realistic %s has its form", async (realistic, form) => {
  const values = await draw({ type: "string", realistic }, 2000);
  expect(values.filter((value) => !form.test(value))).toEqual([]);
  expect(new Set(values).size).toBeGreaterThan(20);
});

test.each([
  [{ type: "int32", histogram: { bounds: [1] } }, 'two "bounds"'],
  [{ type: "int32", histogram: { bounds: [5, 1] } }, "never fall"],
  [{ type: "int32", histogram: { bounds: [1, 5], weights: [1, 2] } }, "each of the 1 buckets"],
  [{ type: "int32", multipleOf: 2, histogram: { bounds: [1, 6] } }, "must be a multiple"],
  [{ type: "double", decimals: 1, histogram: { bounds: [0, 0.25] } }, "cannot be rounded"],
  [{ type: "string", words: 10, length: 5000 }, "up to 2000 characters"],
  [{ type: "int32", sequence: { repeat: 0.5 } }, "1 or more"],
  [{ type: "int8", sequence: { repeat: 2 } }, "the end of int8"],
])("%j is refused", (column, message) => expect(draw(column)).rejects.toThrow(message));

test("a seed keeps its values", async () => {
  const columns = [
    { type: "int32", histogram: { bounds: [0, 10, 1000], weights: [3, 1] } },
    { type: "double", decimals: 2, histogram: { bounds: [0, 1, 50], distinct: 30 } },
    { type: "string", words: 100 },
    { type: "string", realistic: "streetAddress" },
  ];
  expect((await Promise.all(columns.map((column) => draw(column, 3)))).map(String)).toMatchInlineSnapshot(`
    [
      "14,974,4",
      "2.63,48.37,0.5",
      "energetic taxicab gummy amazing teammate dull,trivial stark trivial carnival authentic,ethyl trivial teammate inborn",
      "6825 Klocko Passage,9002 Tillman Valley,1260 Veum Isle",
    ]
  `);
});
