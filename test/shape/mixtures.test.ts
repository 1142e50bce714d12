import fc from "fast-check";
import { expect, test } from "vitest";
import { childrenOf } from "../../src/schema/traverse.ts";
import { loadDataset, SpecError } from "../../src/spec/load.ts";
import { cellsOf } from "./support.ts";

const LEAVES = [
  ...["boolean", "int8", "uint64", "float16", "double", "decimal(1,1)", "decimal(38,4)"].map((type) => ({
    type,
  })),
  ...["date", "time(ms)", "timestamp(ns)", "string", "binary", "fixed(1)", "uuid", "json", "enum"].map(
    (type) => ({ type }),
  ),
  { type: "int32", min: 0, max: 3 },
  { type: "string", length: { max: 1 } },
  { type: "string", pattern: "#?" },
  { type: "int64", sequence: { jitter: 2 } },
  { type: "int64", references: "t.id" },
  { type: "int64", set: [1, 2, 3] },
];
const EXTRAS = [
  ...[{ unique: true }, { cardinality: 2 }, { pool: 3 }, { edges: false }, { edges: { ratio: 1 } }],
  ...[
    { distribution: "zipf" },
    { distribution: "logNormal" },
    { nullRatio: 0.5 },
    { repetition: "REQUIRED" },
  ],
];

const extras = fc.oneof(fc.constant({}), fc.constant({}), fc.constantFrom(...EXTRAS));
const lengths = fc.constantFrom(undefined, 0, 1, 2, { min: 1 }, { max: 2 });
const { column } = fc.letrec((tie) => {
  const shapes = fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...LEAVES),
    fc.record({ type: fc.constant("list"), length: lengths, element: tie("column") }),
    fc.record({
      type: fc.constant("map"),
      length: lengths,
      key: fc.constantFrom(...LEAVES),
      value: tie("column"),
    }),
    fc.tuple(tie("column"), tie("column")).map((fields) => ({
      type: "struct",
      fields: fields.map((field, index) => ({ ...field, name: `f${index}` })),
    })),
  );
  return { column: fc.tuple(shapes, extras).map(([shape, extra]) => ({ ...shape, ...extra })) };
});

function isSound({ type, nullable }, value) {
  if (value === null) return nullable;
  const children = childrenOf(type);
  if (type.kind === "list") return value.every((element) => isSound(type.element, element));
  const fieldsAreSound = (fields) => children.every((child, index) => isSound(child, fields[index]));
  if (type.kind !== "map") return fieldsAreSound(value);
  return value.every(fieldsAreSound) && new Set(value.map(([key]) => String(key))).size === value.length;
}

test("any mixture of keys is refused, or gives sound rows in any order", async () => {
  let accepted = 0;
  const property = fc.asyncProperty(column, async (keys) => {
    const columns = [
      { name: "c", ...keys },
      { name: "id", type: "int64", sequence: {}, nullRatio: 0 },
      { name: "other", type: "boolean" },
    ];
    const dataset = await loadDataset({ name: "t", numRows: 100, edges: { ratio: 0.5 }, columns }).catch(
      (error) => error,
    );
    if (dataset instanceof SpecError) return;
    accepted++;
    const [table] = dataset.tables;
    const values = cellsOf(table).c;
    expect(values.every((value) => isSound(table.columns[0].field, value))).toBe(true);
    const rows = [99, 2, 41, 40];
    expect(cellsOf(table, rows).c).toEqual(rows.map((row) => values[row]));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(accepted).toBeGreaterThan(150);
});
