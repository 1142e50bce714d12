import type { DataType, TextStyle } from "../../schema/types.ts";
import type { Column, Values } from "../dataset.ts";
import { type Checked, isGiven } from "../keys.ts";
import type { Place } from "../problems.ts";
import type { FIELD_KEYS, FieldType, POOL } from "./keys.ts";

export type KeysOf<Type extends FieldType> = Checked<(typeof FIELD_KEYS)[Type]>;

export interface FieldContext {
  /** The field's object as it was written. */
  given: Record<string, unknown>;
  /** In the field's first column. */
  place: Place;
  /** The path of each of its columns. */
  paths: string[][];
  /** The columns of a nested field's entries, which lie under `parentPath`. */
  readFields(entries: unknown[], parentPath: string[]): Column[];
}

/** Gives a field's columns, or `undefined` after reporting a problem. Its keys have passed their checks. */
export type Translate<Type extends FieldType> = (
  keys: KeysOf<Type>,
  context: FieldContext,
) => Column[] | undefined;

/** A column without nulls. */
export function columnOf(path: string[], type: DataType, values: Values, style?: TextStyle): Column {
  const field = { name: path.at(-1)!, type, nullable: false, ...(style && { style }) };
  return { field, streamPath: path, nullRatio: 0, values };
}

export function withPool(values: Values, { pool }: Checked<typeof POOL>, place: Place): Values {
  if (!pool) return values;
  if (pool.size === undefined) place.at("pool").report('The pool has no size. Add "size".');
  return { kind: "pool", size: pool.size ?? 1, of: values };
}

/** Reports two keys of which only one could take effect. */
export function checkOneOf({ given, place }: FieldContext, first: string, second: string): void {
  if (isGiven(given, first) && isGiven(given, second)) {
    place.at(second).report(`"${first}" and "${second}" cannot both take effect. Keep one.`);
  }
}
