import { describe, expect, test } from "vitest";
import { loadDataset } from "../../src/spec/load.ts";
import { expectedColumns } from "../support/expected-rows.ts";

// Everything is seeded, so these pass or fail for good. Five standard deviations mark a real fault.
const ROWS = 40_000;
const DEVIATIONS = 5;

async function columnsOf(columns, numRows = ROWS) {
  const named = columns.map((column, index) => ({ name: `c${index}`, ...column }));
  return expectedColumns((await loadDataset({ numRows, defaultNullRatio: 0, columns: named })).tables[0]);
}

/** Pearson's test, from both sides: counts that are too even are no more random than skewed ones. */
function expectShares(cells, shares) {
  const counts = shares.map(() => 0);
  for (const cell of cells) counts[cell]++;
  expect(counts.reduce((sum, count) => sum + count)).toBe(cells.length);
  const squares = shares.map(
    (share, cell) => (counts[cell] - share * cells.length) ** 2 / (share * cells.length),
  );
  const freedom = shares.length - 1;
  const chiSquared = squares.reduce((sum, square) => sum + square);
  expect(Math.abs(chiSquared - freedom)).toBeLessThan(DEVIATIONS * Math.sqrt(2 * freedom));
}

function expectUniform(cells, cellCount) {
  expectShares(cells, Array(cellCount).fill(1 / cellCount));
}

function expectIndependent(first, second, cellCount) {
  expectUniform(
    first.map((cell, row) => cell * cellCount + second[row]),
    cellCount ** 2,
  );
}

describe("uniformity", () => {
  const spans = [
    100n,
    4_000n,
    1_000_000n,
    3n * 2n ** 30n,
    2n ** 32n,
    10n ** 12n,
    3n * 2n ** 62n,
    2n ** 64n,
    10n ** 38n,
  ];
  test.each(spans)("a range of %d integers, in its high and its low digits", async (span) => {
    const min = -span / 2n;
    const type = span > 2n ** 64n ? "decimal(38,0)" : "int64";
    const [values] = await columnsOf([{ type, min: `${min}`, max: `${min + span - 1n}` }]);
    expectUniform(
      values.map((value) => Number(((value - min) * 100n) / span)),
      100,
    );
    const modulus = span > 10_000n ? 96n : 20n;
    expectUniform(
      values.map((value) => Number((value - min) % modulus)),
      Number(modulus),
    );
  });

  test.each(["float", "double"])("%s", async (type) => {
    const [values] = await columnsOf([{ type, min: -50, max: 50 }]);
    expectUniform(
      values.map((value) => Math.floor(value + 50)),
      100,
    );
  });

  test("doubles over their whole range", async () => {
    const [values] = await columnsOf([{ type: "double", min: -1.7e308, max: 1.7e308 }]);
    expectUniform(
      values.map((value) => Math.floor(value / 1.7e307) + 10),
      20,
    );
  });

  test.each(["abcdefgh", "0123456789", "aé€😀x"])(
    "lengths and neighbouring characters of %s",
    async (chars) => {
      const [values] = await columnsOf([{ type: "string", chars, length: { min: 34, max: 53 } }]);
      const letters = [...chars];
      const words = values.map((value) => [...value]);
      const at = (place) => words.map((word) => letters.indexOf(word[place]));
      expectUniform(
        words.map((word) => word.length - 34),
        20,
      );
      for (const place of [0, 1, 7, 31]) expectIndependent(at(place), at(place + 1), letters.length);
    },
  );

  test("weights", async () => {
    const weights = [1, 2, 3, 4, 10, 30, 50];
    const [values] = await columnsOf([
      { type: "int32", set: [0, 1, 2, 3, 4, 5, 6, 7], weights: [...weights, 0] },
    ]);
    expectShares(
      values.map(Number),
      weights.map((weight) => weight / 100),
    );
  });

  test("the keys of maps, which never repeat in one", async () => {
    const key = { type: "int32", min: 0, max: 29 };
    const [maps] = await columnsOf(
      [{ type: "map", key, value: { type: "int8" }, length: { min: 1, max: 30 } }],
      5000,
    );
    expect(maps.every((map) => new Set(map.map(([name]) => name)).size === map.length)).toBe(true);
    expectUniform(
      maps.map((map) => Number(map.at(-1)[0])),
      30,
    );
  });
});

// A hash that is a permutation of the row number would never repeat.
test.each([
  [{ type: "int32" }, 2 ** 32, 500_000],
  [{ type: "int64", min: 1, max: 10_000_000 }, 1e7, ROWS],
  [{ type: "fixed(3)" }, 2 ** 24, ROWS],
])("%j repeats values as often as chance has it", async (column, size, rows) => {
  const [values] = await columnsOf([column], rows);
  const expected = rows + size * Math.expm1(-rows / size);
  const repeats = rows - new Set(values.map(String)).size;
  expect(Math.abs(repeats - expected)).toBeLessThan(4 * Math.sqrt(expected));
});

describe("independence", () => {
  const digit = { type: "int32", min: 0, max: 9 };

  test("between columns", async () => {
    const columns = (await columnsOf([digit, digit, digit, digit])).map((values) => values.map(Number));
    for (const [index, first] of columns.entries()) {
      for (const second of columns.slice(index + 1)) expectIndependent(first, second, 10);
    }
  });

  test.each([1, 2, 3, 64, 1024])("between rows %d apart", async (lag) => {
    const [narrow, wide] = await columnsOf([digit, { type: "double", min: 0, max: 10 }]);
    for (const cells of [narrow.map(Number), wide.map(Math.floor)]) {
      expectIndependent(cells.slice(0, -lag), cells.slice(lag), 10);
    }
  });

  test("between the entries of a list", async () => {
    const [lists] = await columnsOf([{ type: "list", element: digit, length: { min: 2, max: 5 } }]);
    const entryAt = (index) => lists.map((list) => Number(list.at(index)));
    expectIndependent(entryAt(0), entryAt(1), 10);
    expectIndependent(entryAt(-1).slice(0, -1), entryAt(0).slice(1), 10);
  });

  test("between nulls and the values under them", async () => {
    const [plain] = await columnsOf([digit]);
    const [masked] = await columnsOf([{ ...digit, nullRatio: 0.3 }]);
    expect(masked.every((value, row) => value === null || value === plain[row])).toBe(true);
    const cells = plain.map((value, row) => Number(value) + (masked[row] === null ? 10 : 0));
    expectShares(cells, [...Array(10).fill(0.07), ...Array(10).fill(0.03)]);
  });

  test("between the nulls of columns", async () => {
    const columns = await columnsOf(Array(5).fill({ ...digit, nullRatio: 0.5 }));
    const patterns = columns[0].map((_, row) =>
      columns.reduce((bits, column) => bits * 2 + Number(column[row] === null), 0),
    );
    expectUniform(patterns, 32);
  });
});
