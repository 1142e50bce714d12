import { LakeproofError } from "../../base/error.ts";
import { entryTypeOf } from "../../batch/literals.ts";
import { formatLiteral, parseLiteral } from "../../schema/literal.ts";
import { childrenOf } from "../../schema/traverse.ts";
import {
  type DataType,
  type Field,
  isBinary,
  isInstant,
  isNested,
  isNumber,
  isText,
  type Literal,
  SECONDS_PER_DAY,
  TICKS_PER_SECOND,
} from "../../schema/types.ts";
import { identityOf } from "../../schema/variant/compare.ts";
import { decodeVariant } from "../../schema/variant/decode.ts";
import { matchFields, NO_PLACE } from "./match-fields.ts";

// Which values of different types are the same value. These go one by one, for cells that differ and rare types.

export interface Value {
  type: DataType;
  literal: Literal;
  /** Of a number or a nested value that was read from JSON: its text. */
  source?: string;
  /** Of a nested value that was read from JSON, where each item has a type of its own. */
  parts?: Value[];
}

/** Gives a value that is not the same in another type its meaning back, if it can. */
export type Restorer = (value: Value, to: DataType) => Value | undefined;

export const NANOSECONDS_PER_DAY = SECONDS_PER_DAY * TICKS_PER_SECOND.ns;

const NANOSECONDS = { s: 1_000_000_000n, ms: 1_000_000n, us: 1_000n, ns: 1n };
export const DOUBLE_DIGITS = 15;
const KEY_NAME = /^(k|keys?)$/i;
const VALUE_NAME = /^(v|val|values?)$/i;

export function isBytes(type: DataType): boolean {
  return isBinary(type) || type.kind === "uuid";
}

export function hasZone(type: DataType): boolean {
  return "utc" in type && type.utc;
}

/** Whether the same stored values mean something else: an instant and a local time, or text and bytes. */
export function differInMeaning(first: DataType, second: DataType): boolean {
  if (hasZone(first) !== hasZone(second)) return true;
  return (isText(first) && isBinary(second)) || (isBinary(first) && isText(second));
}

/** A value's text, without quotes. */
export function spellingOf({ type, literal, source }: Value): string {
  return source ?? formatLiteral(type, literal);
}

export function scaleOf(type: DataType): number {
  return type.kind === "decimal" ? type.scale : 0;
}

/** Of a date, a time or a timestamp. */
export function nanosecondsPerTick(type: DataType): bigint {
  return "unit" in type ? NANOSECONDS[type.unit] : NANOSECONDS_PER_DAY;
}

/** The exact value of a finite number. The denominator is positive. */
export function ratioOf({ type, literal }: Value): { numerator: bigint; denominator: bigint } {
  if (typeof literal === "bigint") {
    const scale = scaleOf(type);
    const power = 10n ** BigInt(Math.abs(scale));
    return scale < 0
      ? { numerator: literal * power, denominator: 1n }
      : { numerator: literal, denominator: power };
  }
  let whole = literal as number;
  let denominator = 1n;
  for (; !Number.isInteger(whole); whole *= 2) denominator *= 2n;
  return { numerator: BigInt(whole), denominator };
}

/** The double that is nearest to a number. */
export function doubleOf({ type, literal }: Value): number {
  if (typeof literal === "number") return literal;
  const scale = scaleOf(type);
  const digits = Number(literal);
  if (scale === 0) return digits;
  // The quotient of two exact doubles is rounded once.
  const isShort = Number.isSafeInteger(digits) && scale > 0 && scale <= DOUBLE_DIGITS;
  return isShort ? digits / 10 ** scale : Number(`${literal}e${-scale}`);
}

/** The value that a text spells, if it spells one of this type. */
export function parsedAs(type: DataType, text: string): Literal | undefined {
  try {
    return parseLiteral(type, text);
  } catch (error) {
    if (error instanceof LakeproofError) return undefined;
    throw error;
  }
}

function wholeQuotient(dividend: bigint, divisor: bigint): bigint | undefined {
  if (divisor === 1n) return dividend;
  return dividend % divisor === 0n ? dividend / divisor : undefined;
}

function convertNumber(value: Value, to: DataType): Literal | undefined {
  const { type, literal } = value;
  if (to.kind === "float") {
    if (type.kind === "float") return literal;
    const double = doubleOf(value);
    return convertNumber({ type: to, literal: double }, type) === literal ? double : undefined;
  }
  if (typeof literal === "number") {
    // A float has as many decimal places as binary ones.
    const fits = Number.isInteger((literal % 1) * 2 ** Math.max(scaleOf(to), 0));
    if (!fits || Object.is(literal, -0)) return undefined;
  } else if (scaleOf(type) === scaleOf(to)) return literal;
  const { numerator, denominator } = ratioOf(value);
  const unit = ratioOf({ type: to, literal: 1n });
  return wholeQuotient(numerator * unit.denominator, denominator * unit.numerator);
}

function convertBytes({ type, literal }: Value, to: DataType): Literal | undefined {
  if (isText(type) === isText(to)) return literal;
  return to.kind === "uuid" ? parsedAs(to, literal as string) : formatLiteral(type, literal);
}

/** The fields of an entry of a map, or of a list of pairs, as formats without such maps store them. */
export function entryFieldsOf(type: DataType): Field[] | undefined {
  if (type.kind === "map") return childrenOf(type);
  const entry = type.kind === "list" ? type.element.type : undefined;
  return entry?.kind === "struct" && entry.fields.length === 2 ? entry.fields : undefined;
}

/** Where the key and the value lie among `entryFieldsOf`. In a list of pairs, their names count before their order. */
export function entryPlacesOf(type: DataType): [key: number, value: number] {
  const [first, second] = entryFieldsOf(type) as [Field, Field];
  const isValueFirst = type.kind === "list" && (VALUE_NAME.test(first.name) || KEY_NAME.test(second.name));
  return isValueFirst ? [1, 0] : [0, 1];
}

/** The items of a list, the fields of a struct, or the entries of a map as structs. The value is not null. */
export function partsOf({ type, literal, parts }: Value): Value[] {
  if (parts) return parts;
  const literals = literal as Literal[];
  if (type.kind === "struct")
    return type.fields.map((field, place) => ({ type: field.type, literal: literals[place]! }));
  const item = entryTypeOf(type as DataType & { kind: "list" | "map" });
  return literals.map((each) => ({ type: item, literal: each }));
}

/** The keys and values of a map or a list of pairs that is not null. */
export function entriesOf(value: Value): [key: Value, value: Value][] | undefined {
  if (!entryFieldsOf(value.type) || (value.literal as Literal[]).includes(null)) return undefined;
  const [keyPlace, valuePlace] = entryPlacesOf(value.type);
  return partsOf(value)
    .map(partsOf)
    .map((sides) => [sides[keyPlace]!, sides[valuePlace]!]);
}

function convertAll<Item>(items: Item[], convertOne: (item: Item, index: number) => Literal | undefined) {
  const converted = items.map(convertOne);
  return converted.includes(undefined) ? undefined : (converted as Literal[]);
}

function convertNested(value: Value, to: DataType, restore?: Restorer): Literal | undefined {
  const { type } = value;
  const children = childrenOf(to);
  const convertPart = (part: Value, place: number) => convert(part, children[place]!.type, restore);
  if (to.kind === "list" && type.kind === "list")
    return convertAll(partsOf(value), (item) => convertPart(item, 0));
  if (to.kind === "struct" && type.kind === "struct") {
    const places = matchFields(type.fields, to.fields);
    if (places.includes(NO_PLACE)) return undefined;
    const parts = partsOf(value);
    return convertAll(places, (place, index) => convertPart(parts[place]!, index));
  }
  const entries = to.kind === "map" ? entriesOf(value) : undefined;
  return entries && convertAll(entries, (entry) => convertAll(entry, convertPart));
}

/** Such as an Avro record without fields, which a spec states as the JSON `{}`. */
export function isEmptyStruct(type: DataType): boolean {
  return type.kind === "struct" && type.fields.length === 0;
}

function convertPresent(value: Value, to: DataType, restore?: Restorer): Literal | undefined {
  const { type, literal } = value;
  if (isEmptyStruct(type) && to.kind === "json") return "{}";
  if (isNested(type) || isNested(to)) return convertNested(value, to, restore);
  if (type === to) return literal;
  if (type.kind === "json" && to.kind === "variant") return parsedAs(to, literal as string);
  if (isNumber(type) && isNumber(to)) return convertNumber(value, to);
  if (differInMeaning(type, to)) return undefined;
  if (("unit" in type && type.kind === to.kind) || (isInstant(type) && isInstant(to))) {
    return wholeQuotient((literal as bigint) * nanosecondsPerTick(type), nanosecondsPerTick(to));
  }
  if ((isText(type) || isBytes(type)) && (isText(to) || isBytes(to))) return convertBytes(value, to);
  return type.kind === to.kind ? literal : undefined;
}

/** The same value as a literal of another type, whatever that type's range; `undefined` if it is none. */
export function convert(value: Value, to: DataType, restore?: Restorer): Literal | undefined {
  if (value.literal === null) return null;
  const literal = convertPresent(value, to, restore);
  const restored = literal === undefined ? restore?.(value, to) : undefined;
  return restored ? convert(restored, to) : literal;
}

/** For values that are not nested, and for nulls. */
export function isSameValue(expected: Value, found: Value): boolean {
  if (typeof expected.literal === "string" && typeof found.literal === "string")
    return expected.literal === found.literal;
  const literal = convert(found, expected.type);
  if (literal instanceof Uint8Array && expected.literal instanceof Uint8Array) {
    if (expected.type.kind === "variant")
      return identityOf(decodeVariant(literal)) === identityOf(decodeVariant(expected.literal));
    return Buffer.compare(literal, expected.literal) === 0;
  }
  return Object.is(literal, expected.literal);
}
