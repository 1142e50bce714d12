import { expect, test } from "vitest";
import { valuesOf, withTables } from "./support.ts";

const ROWS = 400_000;
const withColumn = (column, check) =>
  withTables({ name: "t", numRows: ROWS, columns: [{ name: "c", nullRatio: 0, ...column }] }, {}, check);

/** The standard normal distribution's share below -3, -2, … 3, from printed tables. */
const NORMAL = [0.0013499, 0.0227501, 0.1586553, 0.5, 0.8413447, 0.9772499, 0.9986501];
const normal = (valueAt) => NORMAL.map((share, index) => [valueAt(index - 3), share]);
const exponential = (valueAt) => [0.01, 0.3, 1, 3, 7].map((x) => [valueAt(x), 1 - Math.exp(-x)]);

function zipf(count, exponent, valueAt = (rank) => rank) {
  const sums = [0];
  for (let rank = 1; rank <= count; rank++) sums.push(sums.at(-1) + rank ** -exponent);
  const ranks = [1, 2, 3, 10, 1024, 1025, 5000, count - 1].filter((rank) => rank < count);
  return ranks.map((rank) => [valueAt(rank), sums[rank] / sums[count]]);
}

const numbers = Array.from({ length: 601 }, (_, index) => index);
const SHAPES = {
  "normal double": [
    { type: "double", distribution: { type: "normal", mean: 5, stddev: 2 } },
    normal((z) => 5 + 2 * z),
  ],
  "normal in all of int64": [
    { type: "int64", distribution: { type: "normal", mean: 100.5, stddev: 15 } },
    normal((z) => 100 + 15 * z),
  ],
  "normal timestamp": [
    { type: "timestamp(ns)", distribution: { type: "normal", mean: "2024-06-10", stddev: "1d" } },
    normal((z) => `'2024-06-${10 + z}'`),
  ],
  "normal cut at its mean and two deviations": [
    { type: "float", min: 0, max: 2, distribution: { type: "normal", mean: 0, stddev: 1 } },
    [
      [0, 0],
      [1, (NORMAL[4] - 0.5) / (NORMAL[5] - 0.5)],
      [1.99999, 1],
      [2, 1],
    ],
  ],
  "normal over a set": [
    { type: "int32", set: numbers, distribution: { type: "normal", stddev: 0.1 } },
    [
      [299, 0.4967],
      [360, 0.8433],
    ],
  ],
  "log-normal decimal(38)": [
    { type: "decimal(38,6)", distribution: { type: "logNormal", median: 50, sigma: 1.5 } },
    normal((z) => 50 * Math.exp(1.5 * z)),
  ],
  "log-normal cut at its median": [
    { type: "double", min: 50, distribution: { type: "log-normal", median: 50 } },
    [
      [50, 0],
      [50 * Math.E, 2 * NORMAL[4] - 1],
    ],
  ],
  "exponential double": [
    { type: "double", min: 10, distribution: { type: "exponential", mean: 14 } },
    exponential((x) => 10 + 4 * x),
  ],
  "exponential whole numbers": [
    { type: "int8", distribution: { type: "exponential", mean: 1 } },
    [
      [-1, 0],
      [0, 0.5],
      [1, 0.75],
      [4, 31 / 32],
    ],
  ],
  "exponential over all of decimal(38)": [
    { type: "decimal(38,0)", distribution: { type: "exponential", mean: "1e30" } },
    exponential((x) => x * 1e30),
  ],
  "zipf, short": [{ type: "int32", max: 50, distribution: "zipf" }, zipf(50, 1)],
  "zipf, long": [{ type: "int64", max: 1e6, distribution: "zipf" }, zipf(1e6, 1)],
  "zipf, mild": [{ type: "int32", max: 1e5, distribution: { type: "zipf", exponent: 0.5 } }, zipf(1e5, 0.5)],
  "zipf, steep": [{ type: "uint64", distribution: { type: "zipf", exponent: 2 } }, zipf(1e6, 2)],
  "zipf over dates": [
    { type: "date", min: "2024-01-01", max: "2024-01-20", distribution: "zipf" },
    zipf(20, 1, (rank) => `'2024-01-${rank}'`),
  ],
};

test.for(Object.keys(SHAPES))("%s has its shares", (name) => {
  const [column, points] = SHAPES[name];
  return withColumn(column, async (ask) => {
    const found = await ask(`SELECT ${points.map(([value]) => `avg((c <= ${value})::INT)`)} FROM t`);
    for (const [index, [value, share]] of points.entries()) {
      const standardError = Math.sqrt((share * (1 - share)) / ROWS);
      expect(Math.abs(found[index] - share), `up to ${value}`).toBeLessThanOrEqual(4 * standardError + 2e-5);
    }
  });
});

test("a pool's picks follow the distribution", () =>
  withColumn({ type: "uuid", pool: { size: 50_000 }, distribution: "zipf" }, async (ask) => {
    const [top] = await ask("SELECT count(*) AS uses FROM t GROUP BY c ORDER BY uses DESC");
    expect(top / ROWS).toBeCloseTo(zipf(50_000, 1)[0][1], 2.5);
  }));

test("a distribution far wider than its range is flat, the ends too", async () => {
  const values = await valuesOf(
    { type: "int8", min: 1, max: 4, nullRatio: 0, distribution: { type: "normal", stddev: 1e30 } },
    20_000,
  );
  for (const value of [1n, 2n, 3n, 4n])
    expect(values.filter((each) => each === value).length / 20_000).toBeCloseTo(0.25, 1.6);
});

test.for(["uniform", "normal", "logNormal", "exponential"])(
  "%s keeps to any range and to decimals",
  async (distribution) => {
    const draw = (column) => valuesOf({ ...column, nullRatio: 0, distribution }, 3000);
    const rounded = await draw({ type: "double", min: -1.5, max: 2.25, decimals: 2 });
    expect(
      rounded.filter((value) => !(value >= -1.5 && value <= 2.25) || Number(value.toFixed(2)) !== value),
    ).toEqual([]);
    const widest = await draw({ type: "double", min: -Number.MAX_VALUE, max: Number.MAX_VALUE });
    expect(new Set(widest.filter(Number.isFinite)).size).toBe(3000);
    expect(new Set(await draw({ type: "uint64" })).size).toBe(3000);
  },
);
