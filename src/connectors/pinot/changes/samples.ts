import { childrenOf } from "../../../schema/traverse.ts";
import { type Field, isIntegral, isNested, isText, type Literal } from "../../../schema/types.ts";
import type { Column, Table, Values } from "../../../spec/dataset.ts";
import { boundsOf, innerColumns } from "../../../spec/facts.ts";
import { hasNulls } from "../config/column-facts.ts";

/** A value of a field at any depth. In a nested one, `SOME` stands for a part that is not null. */
export interface Sample {
  field: Field;
  literal: Exclude<Literal, null>;
}

const SOME = true;

/** A listed value, and all that is inside it. */
function* partsOf(field: Field, literal: Literal): Generator<Sample> {
  if (literal === null) return;
  yield { field, literal };
  if (!isNested(field.type)) return;
  const parts = literal as Literal[];
  const children = childrenOf(field.type);
  const rows = { list: parts.map((part) => [part]), map: parts as Literal[][], struct: [parts] };
  for (const row of rows[field.type.kind]) {
    for (const [index, child] of children.entries()) yield* partsOf(child, row[index]!);
  }
}

/** The shapes of a list, map or struct that have the least in them. */
function sparsestOf(values: Values): Literal[][] {
  if (values.kind === "struct") return values.fields.every(hasNulls) ? [values.fields.map(() => null)] : [];
  if (values.kind !== "list" && values.kind !== "map") return [];
  const shapes: Literal[][] = values.length.min === 0 ? [[]] : [];
  if (values.kind === "list" && hasNulls(values.element)) shapes.push([null]);
  if (values.kind === "map" && hasNulls(values.value)) shapes.push([[SOME, null]]);
  return shapes;
}

function* samplesOfValues(field: Field, values: Values, table: Table): Generator<Sample> {
  switch (values.kind) {
    case "set":
    case "cycle":
      for (const literal of values.values) yield* partsOf(field, literal);
      return;
    case "pool":
    case "unique":
    case "cardinality":
      return yield* samplesOfValues(field, values.of, table);
    case "reference":
      return yield* samplesOf({ ...values.key, field }, table);
    case "companion":
      return yield* samplesOf(values.column, table);
    case "characters":
      return yield { field, literal: values.chars };
    case "template":
      for (const part of values.parts) {
        if (typeof part === "string") yield { field, literal: part };
        else if (isText(part.field.type)) yield* samplesOf({ ...part, field }, table);
      }
      return;
  }
  for (const literal of sparsestOf(values)) yield { field, literal };
  for (const inner of innerColumns(values)) yield* samplesOf(inner, table);
  if (!isIntegral(field.type)) return;
  const { min, max } = boundsOf(values, BigInt(table.firstRow + table.rowCount));
  yield* [min, max].map((literal) => ({ field, literal }));
}

/** The most unusual values that a column can have, told without making its rows: listed ones, bounds and edge values. */
export function* samplesOf({ field, values, edges, nullRatio }: Column, table: Table): Generator<Sample> {
  for (const { value, length } of edges?.pins ?? []) {
    if (value !== undefined) yield* partsOf(field, value);
    if (length === 0) yield { field, literal: [] };
  }
  if (nullRatio < 1) yield* samplesOfValues(field, values, table);
}
