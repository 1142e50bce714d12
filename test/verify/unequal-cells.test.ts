import fc from "fast-check";
import { expect, test } from "vitest";
import { vectorOfLiterals } from "../../src/batch/literals.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { parseLiteral } from "../../src/schema/literal.ts";
import { rangeOf } from "../../src/schema/literal-primitive.ts";
import { parseType } from "../../src/schema/type-syntax.ts";
import { isIntegral } from "../../src/schema/types.ts";
import { fitted } from "../../src/verify/cells/conform.ts";
import { parsedAs, spellingOf } from "../../src/verify/cells/values.ts";
import { excusesFor } from "../../src/verify/losses/excuse.ts";
import { LOSSES } from "../../src/verify/losses/registry.ts";
import { openCellComparer } from "../../src/verify/match/unequal-cells.ts";
import { hardValuesOf } from "../support/hard-values.ts";
import { sampledCases } from "../support/sample.ts";

const workspace = new Workspace();

const FAMILIES = [
  [
    "int32",
    "int64",
    "uint64",
    "float",
    "double",
    "decimal(9,2)",
    "decimal(18,4)",
    "decimal(38,10)",
    "string",
  ],
  [
    "date",
    "time(us)",
    "timestamp(ms)",
    "timestamp(us)",
    "timestamptz(us)",
    "timestamp(ns)",
    "int32",
    "int64",
    "uint64",
    "string",
  ],
  ["string", "binary", "uuid", "boolean", "int64"],
];
const ARGUMENTS = {
  cut: ["1", "5"],
  rounded: ["0", "1", "3"],
  "zone-shift": ["+02:00", "-05:30"],
  "time-truncated": ["s", "ms", "us"],
  "time-rounded": ["s", "ms"],
  "as-epoch": ["s", "ms", "ns"],
};

const TYPED_TEXTS = [
  ..."1.50 1.5 007 -0 true TRUE 2024-02-29 10:00:00.5 2024-02-29T10:00:00Z 2024-02-29T10:00:00+02".split(" "),
  "2024-02-29 10:00:00.0005",
];

function valuesOf(typeText) {
  const type = parseType(typeText);
  const hard = (hardValuesOf(typeText) ?? ["true", "false"]).map((text) => parseLiteral(type, text));
  const sample = (arbitrary) => fc.sample(arbitrary, { seed: 7, numRuns: 12 });
  if (type.kind === "float") {
    const plain = [0.5, 2.5, -0.5, 1.005, -0.001, 12.25, ...sample(fc.integer()).map((each) => each / 1000)];
    return { plain: type.bits === 32 ? plain.map(Math.fround) : plain, hard };
  }
  if (type.kind === "string")
    return {
      plain: ["Ab", "@AZ[`az{", "straße", "ÀB", "x".repeat(40), "12"],
      hard: [...hard, ...TYPED_TEXTS],
    };
  if (!isIntegral(type)) return { plain: hard, hard };
  const { min, max } = rangeOf(type);
  const halves = [5n, 50n, 150n, 500n, 1500n, 500_000n, 2_500_000n].flatMap((each) => [each, -each]);
  const plain = [...halves, ...sample(fc.bigInt(-(10n ** 9n), 10n ** 9n))];
  return { plain: plain.filter((each) => each >= min && each <= max), hard };
}

/** A value's text, and others that are near it. */
function spellingsOf(value) {
  const text = spellingOf(value);
  const zones = ["Z", "+00", "+02:00"].map((zone) => text.replace(/Z?$/, zone));
  const zeros = [`${text}0`, `${text}.0`, `0${text}`, text.replace(/0$/, "")];
  return [text, text.replace("T", " "), text.replace("Z", ""), text.toUpperCase(), ...zones, ...zeros];
}

/** What a pipeline might leave of a value: itself, the loss's results, the same digits, and values just beside those. */
function candidatesFor(expected, foundType, loss) {
  const { alter, typical } = LOSSES.get(loss?.name) ?? {};
  const usual = typical?.(expected, loss.argument) ?? expected;
  const results = [expected, usual, ...(alter?.(expected, usual, loss.argument) ?? [])];
  const sameDigits = typeof expected.literal === "bigint" && isIntegral(foundType);
  if (sameDigits) results.push({ type: foundType, literal: expected.literal });
  if (typeof expected.literal === "string")
    results.push({ type: parseType("binary"), literal: Buffer.from(expected.literal) });
  if (foundType.kind === "string" && expected.type.kind !== "string")
    results.push(...spellingsOf(expected).map((literal) => ({ type: foundType, literal })));
  const parsed = typeof expected.literal === "string" ? parsedAs(foundType, expected.literal) : undefined;
  if (parsed !== undefined) results.push({ type: foundType, literal: parsed });
  return results
    .map((result) => fitted(result, foundType))
    .flatMap((literal) =>
      typeof literal === "bigint"
        ? [literal, fitted({ type: foundType, literal: literal + 1n }, foundType)]
        : [literal],
    )
    .filter((literal) => literal !== undefined && !(foundType.kind === "uuid" && literal?.length !== 16));
}

/** Ways to put a leaf into a column: its type, and its value. */
const SHAPES = [
  [(type) => type, (literal) => literal],
  [(type) => `list<struct<n:int8,leaf:${type}>>`, (literal) => [[1n, literal], null]],
  [(type) => `map<int8,${type}>`, (literal) => (literal === null ? null : [[1n, literal]])],
];

function expectSameAsOneByOne(pair, rows) {
  const { differing, valueAt } = openCellComparer(workspace, pair);
  const { type } = pair.expected;
  workspace.scratch.scoped(() => {
    const [expected, found] = [type, pair.found.type].map((each, side) =>
      vectorOfLiterals(
        workspace,
        each,
        rows.map((row) => row[side]),
      ),
    );
    const cells = rows.map(([literal], slot) => ({
      expected: { type, literal },
      found: valueAt(found, slot),
      path: [],
      label: "",
    }));
    const { indices, count } = differing({ expected, found }, () => {});
    const inBulk = Array.from({ length: count }, (_, index) => cells[workspace.uint32At(indices, index)]);
    expect(inBulk).toEqual(cells.filter((cell) => !excusesFor(cell, pair.accepted)));
  });
}

function compareBothWays(typeText, foundText, loss, [typeOf, wrap] = SHAPES[0], settings = {}) {
  const [type, foundType] = [parseType(typeText), parseType(foundText)];
  const [expected, found] = [typeText, foundText].map((each) => ({
    name: "x",
    type: parseType(typeOf(each)),
  }));
  const pair = { expected, found, formats: {}, accepted: loss ? [loss] : [], ...settings };
  const { plain, hard } = valuesOf(typeText);
  const unrelated = valuesOf(foundText).hard.slice(0, 2);
  // One value that kernels cannot take sends its whole vector the slow way, so each hard one has a vector of its own.
  for (const values of [plain, ...hard.map((value) => [value])]) {
    const leaves = values.flatMap((literal) => [
      ...candidatesFor({ type, literal }, foundType, loss).map((other) => [literal, other]),
      [literal, null],
      [null, null],
      ...(values === plain
        ? []
        : unrelated.flatMap((other) => [
            [literal, other],
            [null, other],
          ])),
    ]);
    const rows = leaves.map((row) => row.map((literal) => wrap(literal)));
    expectSameAsOneByOne(pair, rows);
    // So does one text that kernels cannot parse.
    if (found.type.kind === "string") for (const row of rows) expectSameAsOneByOne(pair, [row]);
  }
}

const TYPE_PAIRS = FAMILIES.flatMap((family) =>
  family.flatMap((first) => family.map((second) => [first, second])),
);

test("kernels find the same differences between two types as values taken one by one", () => {
  for (const [first, second] of sampledCases(TYPE_PAIRS)) compareBothWays(first, second);
});

test("they read an unparsed column of CSV as single values are read", () => {
  for (const type of new Set(FAMILIES.flat()))
    compareBothWays(type, "string", undefined, undefined, { formats: { target: "csv" }, isUnparsed: true });
});

test.for([...LOSSES].filter(([, loss]) => loss.inBulk || loss.restoreInBulk).map(([name]) => name))(
  "%s excuses the same cells in bulk as one by one",
  (name) => {
    const suited = TYPE_PAIRS.filter(([first]) => LOSSES.get(name).suits(parseType(first)));
    expect(suited).not.toHaveLength(0);
    for (const argument of LOSSES.get(name).argument ? ARGUMENTS[name] : [""])
      for (const [first, second] of sampledCases(suited))
        for (const shape of SHAPES) compareBothWays(first, second, { name, argument, path: [] }, shape);
  },
);
