import fc from "fast-check";
import { afterEach, describe, expect, test } from "vitest";
import { literalsOf, vectorOfLiterals } from "../../src/batch/literals.ts";
import { sliceVector } from "../../src/batch/vector.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { toText } from "../../src/text/to-text.ts";
import { expectedText } from "./expected.ts";
import { PRIMITIVE_TYPES, valuesOf } from "./values.ts";

const workspace = new Workspace();
afterEach(() => workspace.scratch.reset());

const read = (vector) => literalsOf(workspace, { kind: "string" }, vector);
const textOf = (type, values) => read(toText(workspace, type, vectorOfLiterals(workspace, type, values)));

function expectAll(type, values) {
  const wrong = textOf(type, values)
    .map((text, index) => ({ text, expected: expectedText(type, values[index]) }))
    .filter(({ text, expected }) => text !== expected);
  expect(wrong.slice(0, 5)).toEqual([]);
}

describe.each(PRIMITIVE_TYPES)("%j", (type) => {
  const values = fc.sample(valuesOf({ type, nullable: true }), { seed: 1, numRuns: 1000 });

  test("values and nulls have the text that JavaScript works out", () => expectAll(type, values));

  test("a slice has the text of its own slots", () => {
    const slice = sliceVector(vectorOfLiterals(workspace, type, values), 7, 20);
    expect(read(toText(workspace, type, slice))).toEqual(textOf(type, values).slice(7, 27));
  });

  test("no values give no text", () => expect(textOf(type, [])).toEqual([]));
});

describe("floats", () => {
  test("every float16", () => {
    const values = Array.from({ length: 2 ** 16 }, (_, bits) => workspace.kernels.doubleOfHalf(bits));
    expectAll({ kind: "float", bits: 16 }, values);
  });

  test.each([
    [32, 8, 23n, Float32Array, Uint32Array, Number],
    [64, 11, 52n, Float64Array, BigUint64Array, BigInt],
  ])("every exponent of %i bits", (bits, exponentBits, fractionBits, Floats, Words, toWord) => {
    const largest = 2n ** fractionBits - 1n;
    const random = fc.sample(fc.noBias(fc.bigInt(0n, largest)), { seed: 2, numRuns: 30 });
    const fractions = [0n, 1n, 2n, 3n, 7n, 20n, largest - 1n, largest, ...random];
    const words = Array.from({ length: 2 ** exponentBits }, (_, exponent) =>
      fractions.map((fraction) => toWord((BigInt(exponent) << fractionBits) | fraction)),
    );
    expectAll({ kind: "float", bits }, [...new Floats(Words.from(words.flat()).buffer)]);
  });

  test("doubles of few digits at every power of ten", () => {
    const values = Array.from({ length: 633 }, (_, step) =>
      [1, 2, 5, 9.5, 1.25].map((digits) => `${digits}e${step - 324}`),
    );
    expectAll({ kind: "float", bits: 64 }, values.flat().map(Number));
  });
});

test("every day of four centuries", () => {
  const days = Array.from({ length: 146_097 }, (_, day) => BigInt(day - 50_000));
  expectAll({ kind: "date" }, days);
});

test.each([
  [{ kind: "float", bits: 64 }, 1e16, "1.0e16"],
  [{ kind: "float", bits: 32 }, Math.fround(0.1), "0.1"],
  [{ kind: "decimal", precision: 9, scale: 2 }, -1n, "-0.01"],
  [{ kind: "date" }, -719_529n, "-0001-12-31"],
  [{ kind: "date" }, 2_932_897n, "10000-01-01"],
  [{ kind: "timestamp", unit: "ms", utc: true }, -500n, "1969-12-31T23:59:59.500Z"],
  [{ kind: "timestamp", unit: "ns", utc: false }, -(2n ** 63n), "1677-09-21T00:12:43.145224192"],
  [{ kind: "duration", unit: "ms" }, -1500n, "PT-1.500S"],
])("%j shows %s as %s", (type, value, text) => expect(textOf(type, [value])).toEqual([text]));

test.each([2, 6])("a dictionary of three entries under %i slots", (length) => {
  const type = { kind: "int", bits: 32, signed: true };
  const text = toText(workspace, type, {
    kind: "dictionary",
    length,
    validity: workspace.copyIn(Uint8Array.of(1, 0, 1, 1, 1, 1)).address,
    indices: workspace.copyIn(Uint32Array.of(2, 0, 1, 0, 2, 2)).address,
    dictionary: vectorOfLiterals(workspace, type, [5n, -60n, 700n]),
  });
  expect(read(text)).toEqual(["700", null, "-60", "5", "700", "700"].slice(0, length));
  expect(text.kind).toBe(length > 3 ? "dictionary" : "bytes");
});
