import { formatLiteral } from "../schema/literal-format.ts";
import { type DataType, isNumber, type Literal } from "../schema/types.ts";
import type { Bounds, Column, Values } from "../spec/dataset.ts";
import { SpecError } from "../spec/problems.ts";
import type { ColumnSpec } from "../spec/spec-keys.ts";
import type { DraftField } from "./draft.ts";
import { loadColumn } from "./sql/load-column.ts";

// What guesses and profiles share: writing values into a spec, and trying keys before they go there.

const IPV4_LENGTHS = { min: 7, max: 15 };

/** These only narrow what the type allows. */
const LIMITING_KEYS = ["min", "max", "length", "chars", "multipleOf"];

export function clamp<Value extends number | bigint>(value: Value, { min, max }: Bounds<Value>): Value {
  if (value > max) return max;
  if (value < min) return min;
  return value;
}

/** A field's keys that say where it is null, and those that say what it is elsewhere. */
export function splitKeys({ values = {} }: DraftField): { nulls: ColumnSpec; stated: ColumnSpec } {
  const { nullRatio, onlyWith, onlyWithout, ...stated } = values;
  return { nulls: { nullRatio, onlyWith, onlyWithout }, stated };
}

/** Whether the source leaves a field's values to be chosen, within limits and apart from the keys in `besides`. */
export function isOpen(field: DraftField, besides: (keyof ColumnSpec)[] = []): boolean {
  const allowed: string[] = [...LIMITING_KEYS, ...besides];
  const keys = Object.entries(splitKeys(field).stated);
  return !field.isConstrained && keys.every(([key, value]) => value === undefined || allowed.includes(key));
}

/** A value as a person would write it: a bare number where a double keeps it, and a midnight as its day. */
export function writtenValue(type: DataType, literal: Literal): string | number | boolean {
  if (typeof literal === "boolean") return literal;
  const text = formatLiteral(type, literal);
  if (type.kind === "timestamp") return text.replace(/T00:00:00(\.0+)?Z?$|\.0+(?=Z?$)/, "");
  if (!isNumber(type)) return text;
  const plain = text.replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");
  return String(Number(plain)) === plain && Math.abs(Number(plain)) <= Number.MAX_SAFE_INTEGER
    ? Number(plain)
    : plain;
}

/** What a spec makes of these keys, or `undefined` if it refuses them. */
export function tryColumn(type: DataType, values: ColumnSpec, rowCount?: number): Column | undefined {
  try {
    return loadColumn({ type, values }, rowCount);
  } catch (error) {
    if (error instanceof SpecError) return undefined;
    throw error;
  }
}

/** The lengths that the `length` key of a draft allows. */
export function statedLengths({ length }: ColumnSpec): Bounds {
  if (length !== undefined && typeof length !== "object") return { min: Number(length), max: Number(length) };
  return { min: Number(length?.min ?? 0), max: Number(length?.max ?? Infinity) };
}

function lengthsOfWords(words: Literal[]): Bounds {
  const lengths = words.map((word) => Buffer.byteLength(word as string));
  return { min: Math.min(...lengths), max: Math.max(...lengths) };
}

function lengthsOf(values: Values): Bounds | undefined {
  if ("of" in values) return lengthsOf(values.of);
  if (values.kind === "ipv4") return IPV4_LENGTHS;
  if (values.kind === "characters") return values.length;
  if (values.kind === "set") return lengthsOfWords(values.values);
  if (values.kind !== "phrases") return undefined;
  const forms = values.forms.map((form) =>
    form.map(lengthsOfWords).reduce((sum, each) => ({ min: sum.min + each.min, max: sum.max + each.max })),
  );
  return { min: Math.min(...forms.map(({ min }) => min)), max: Math.max(...forms.map(({ max }) => max)) };
}

/** Whether all of a column's text is known to have such a length. Bytes are counted, as some databases do. */
export function fitsLengths({ values }: Column, allowed: Bounds): boolean {
  const lengths = lengthsOf(values);
  return lengths !== undefined && lengths.min >= allowed.min && lengths.max <= allowed.max;
}
