import { widthOf } from "../schema/layout.ts";
import { rangeOf } from "../schema/literal-primitive.ts";
import { type DataType, type Field, type IntegralType, isNested } from "../schema/types.ts";
import type { Bounds, Column, Table, Values } from "./dataset.ts";
import { MOST_ROWS } from "./limits.ts";
import { DERIVED } from "./values/derived.ts";
import { type Facts, type FactsOf, type KindFacts, MOST_DISTINCT } from "./values/kind.ts";
import { LISTED } from "./values/listed.ts";
import { NESTED } from "./values/nested.ts";
import { NUMBERS } from "./values/numbers.ts";
import { REPEATED } from "./values/repeated.ts";
import { exactly, type ValueSize } from "./values/sizes.ts";
import { TEXTS } from "./values/texts.ts";
import { VARIANTS } from "./values/variants.ts";

// What can be told of a column's values without making them.

const KINDS: FactsOf<Values["kind"]> = {
  ...NUMBERS,
  ...TEXTS,
  ...LISTED,
  ...REPEATED,
  ...DERIVED,
  ...NESTED,
  ...VARIANTS,
};
const FACTS: Facts = { distinctCount, distinguishingField, sizeOfValues, boundsOf, inputsOf };
/** Enough for a document or a point, whose kinds state no size. */
const DEFAULT_BYTES = 64;

export function factsOf({ kind }: Values): KindFacts {
  return KINDS[kind];
}

/** The column in the type that its values are made in. */
export function asMade(column: Column): Column {
  const { madeAs, ...rest } = column;
  return madeAs ? { ...rest, field: { ...rest.field, type: madeAs } } : column;
}

/** The columns that these values are made from. */
export function inputsOf(values: Values): Column[] {
  return "of" in values ? inputsOf(values.of) : (factsOf(values).inputs?.(values, FACTS) ?? []);
}

/** The columns that decide a column's values or its nulls. */
export function dependenciesOf({ values, presence }: Column): Column[] {
  return [...inputsOf(values), ...(presence?.with ?? []), ...(presence?.without ?? [])];
}

/** The columns inside a list, map or struct that is made field by field. */
export function innerColumns(values: Values): Column[] {
  return factsOf(values).inner?.(values) ?? [];
}

/** Each column and all inside it, each parent first. */
export function* walkColumns(columns: Column[]): Generator<Column> {
  for (const column of columns) {
    yield column;
    yield* walkColumns(innerColumns(column.values));
  }
}

function isReference(values: Values): boolean {
  return "of" in values ? isReference(values.of) : values.kind === "reference";
}

export function hasForeignKeys(columns: Column[]): boolean {
  return [...walkColumns(columns)].some(({ values }) => isReference(values));
}

function givesNull(values: Values): boolean {
  if (values.kind === "set" || values.kind === "cycle") return values.values.includes(null);
  if (values.kind === "companion") return mayBeNull(values.column);
  if (values.kind === "reference" && values.tree?.hasNullRoot) return true;
  return values.kind === "pool" ? givesNull(values.of) : inputsOf(values).some(mayBeNull);
}

/** Whether a column has nulls where its parent has none. */
export function mayBeNull({ nullRatio, presence, values }: Column): boolean {
  return nullRatio > 0 || presence !== undefined || givesNull(values);
}

/** The stored integers that the positions below `positionCount` stay within. */
export function boundsOf(values: Values, positionCount: bigint): Bounds<bigint> {
  if ("of" in values) return boundsOf(values.of, positionCount);
  const { bounds } = factsOf(values);
  if (!bounds) throw new Error(`The values of "${values.kind}" are not integers.`);
  return bounds(values, positionCount, FACTS);
}

/** The size of ordinary values, without edge values. */
export function sizeOfValues(type: DataType, values: Values): ValueSize {
  const width = isNested(type) ? undefined : widthOf(type);
  if (width !== undefined) return exactly(width);
  if ("of" in values) return sizeOfValues(type, values.of);
  return factsOf(values).size?.(values, type, FACTS) ?? exactly(DEFAULT_BYTES);
}

/** The field that keeps structs apart: of those that are never null, the one with the most values. */
export function distinguishingField(fields: Column[]): Column | undefined {
  const candidates = fields.filter((field) => field.nullRatio === 0 && !field.presence);
  return candidates.toSorted((first, second) => Number(distinctCount(second) - distinctCount(first)))[0];
}

/** How many different values the generator can number for this column, as for a map's keys. 0 where it cannot. */
export function distinctCount({ field, values }: { field: { type: DataType }; values: Values }): bigint {
  const count = factsOf(values).distinctCount?.(values, field.type, FACTS) ?? 0n;
  return count < MOST_DISTINCT ? count : MOST_DISTINCT;
}

/** Whether no two positions that a run asks for have the same value. */
export function hasUniqueValues(values: Values): boolean {
  if (values.kind !== "template")
    return values.kind === "unique" || (values.kind === "sequence" && values.step !== 0n);
  const inputs = inputsOf(values);
  return inputs.length === 1 && hasUniqueValues(inputs[0]!.values);
}

/** For a column of unique values: how many positions it can fill before one would repeat. */
export function capacityOf({ field, values }: Column): bigint {
  if (values.kind === "unique") return values.first + distinctCount({ field, values: values.of });
  if (values.kind === "template") return capacityOf(inputsOf(values)[0]!);
  if (values.kind !== "sequence" || values.step === 0n) return BigInt(MOST_ROWS);
  const { min, max } = rangeOf(field.type as IntegralType);
  return ((values.step > 0n ? max : min) - values.start) / values.step + 1n;
}

/** The columns that a table starts with, and those that its history adds at any depth. */
export function everyColumnOf({ columns, history }: Pick<Table, "columns" | "history">): Column[] {
  return [...columns, ...(history?.addedColumns.map(({ column }) => column) ?? [])];
}

export function fieldsOf({ columns }: Pick<Table, "columns">): Field[] {
  return columns.map(({ field }) => field);
}
