import fc from "fast-check";
import type { ColumnSpec, Spec } from "../../src/spec/load.ts";
import { hardValuesOf, PRIMITIVE_TYPES } from "./hard-values.ts";

export interface RandomSpecOptions {
  /** The types of the leaves; by default all. */
  types?: string[];
  /** The types of map keys. */
  keyTypes?: string[];
  /** Adds a format's own keys to a leaf. */
  decorateLeaf?: (leaf: ColumnSpec) => fc.Arbitrary<ColumnSpec>;
  writerOptions?: fc.Arbitrary<Spec["writerOptions"]>;
}

const MOST_DEPTH = 3;
const KEY_TYPES = ["string", "int8", "int32", "uint64", "date", "uuid", "binary", "decimal(19,4)"];

const nulls = fc.constantFrom<ColumnSpec>(
  { repetition: "REQUIRED" },
  ...[0, 0.02, 0.3, 0.9, 1].map((nullRatio) => ({ nullRatio })),
);
const lengths = fc.constantFrom(
  { min: 0, max: 3 },
  { min: 1, max: 1 },
  { min: 0, max: 1 },
  { min: 2, max: 6 },
);

function leafOf(type: string): fc.Arbitrary<ColumnSpec> {
  const choices: fc.Arbitrary<ColumnSpec>[] = [fc.constant({})];
  const hard = hardValuesOf(type);
  if (hard) {
    const some = fc.shuffledSubarray(hard, { minLength: 1 });
    choices.push(fc.record({ set: some }), fc.record({ fixedValues: some }));
  }
  if (/^u?int/.test(type)) choices.push(fc.record({ min: fc.nat(3), max: fc.integer({ min: 3, max: 127 }) }));
  if (/^int(32|64)/.test(type)) choices.push(fc.constant({ sequence: { start: 100, step: -3 } }));
  if (type === "string") choices.push(fc.constant({ chars: "aé€😀", length: { min: 0, max: 90 } }));
  return fc.oneof(...choices).map((values) => ({ type, ...values }));
}

function named(columns: ColumnSpec[]): ColumnSpec[] {
  return columns.map((column, index) => ({ name: `c${index}`, ...column }));
}

function columnOf(options: RandomSpecOptions, depth: number): fc.Arbitrary<ColumnSpec> {
  const { types = PRIMITIVE_TYPES, keyTypes = KEY_TYPES, decorateLeaf = fc.constant } = options;
  const leaf = fc
    .constantFrom(...types)
    .chain(leafOf)
    .chain(decorateLeaf);
  const choices = [{ arbitrary: leaf, weight: 5 }];
  if (depth < MOST_DEPTH) {
    const child = columnOf(options, depth + 1);
    const key = fc.record({ type: fc.constantFrom(...keyTypes) });
    const fields = fc.array(child, { minLength: 1, maxLength: 3 }).map(named);
    const nested = fc.oneof(
      fc.record({ type: fc.constant("list"), length: lengths, element: child }),
      fc.record({ type: fc.constant("map"), length: lengths, key, value: child }),
      fc.record({ type: fc.constant("struct"), fields }),
    );
    choices.push({ arbitrary: nested, weight: 3 });
  }
  return fc.tuple(fc.oneof(...choices), nulls).map(([column, presence]) => ({ ...column, ...presence }));
}

/** Small specs of any types, nesting, null patterns and value sources. */
export function randomSpec(options: RandomSpecOptions = {}): fc.Arbitrary<Spec> {
  return fc.record({
    name: fc.constant("random"),
    numRows: fc.oneof(fc.nat(10), fc.integer({ min: 11, max: 600 }), fc.integer({ min: 120, max: 140 })),
    seed: fc.nat(),
    writerOptions: options.writerOptions ?? fc.constant({}),
    columns: fc.array(columnOf(options, 0), { minLength: 1, maxLength: 6 }).map(named),
  });
}
