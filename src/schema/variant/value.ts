import { type LakeproofError, unsupported } from "../../base/error.ts";
import { DOUBLE, INT32, INT64, type Literal, type PrimitiveType, STRING } from "../types.ts";

// Names and numbers follow VariantEncoding.md in parquet-format.

export interface Scalar {
  /** One of `PRIMITIVES`, but for a decimal's precision and scale. */
  type: PrimitiveType;
  literal: Literal;
}

/** A variant taken apart. A literal of the type holds the same as bytes: the metadata, and then the value. */
export type Variant = Scalar | Variant[] | Map<string, Variant>;

export const VARIANT_NULL: Scalar = { type: { kind: "null" }, literal: null };
export const BOOLEAN: PrimitiveType = { kind: "boolean" };
/** How deep arrays and objects may nest. */
export const MOST_VARIANT_DEPTH = 500;
export const MOST_VARIANT_DIGITS = 38;
export const METADATA_VERSION = 1;
export const BASIC_TYPES = { primitive: 0, shortString: 1, object: 2, array: 3 };
export const TRUE_ID = 1;
export const FALSE_ID = 2;

/** By type id, each with the bytes of its value. Binary and strings state their own length. */
export const PRIMITIVES: [type: PrimitiveType, width?: number][] = [
  [VARIANT_NULL.type, 0],
  [BOOLEAN, 0],
  [BOOLEAN, 0],
  [{ kind: "int", bits: 8, signed: true }, 1],
  [{ kind: "int", bits: 16, signed: true }, 2],
  [INT32, 4],
  [INT64, 8],
  [DOUBLE, 8],
  [{ kind: "decimal", precision: 9, scale: 0 }, 4],
  [{ kind: "decimal", precision: 18, scale: 0 }, 8],
  [{ kind: "decimal", precision: MOST_VARIANT_DIGITS, scale: 0 }, 16],
  [{ kind: "date" }, 4],
  [{ kind: "timestamp", unit: "us", utc: true }, 8],
  [{ kind: "timestamp", unit: "us", utc: false }, 8],
  [{ kind: "float", bits: 32 }, 4],
  [{ kind: "binary" }],
  [STRING],
  [{ kind: "time", unit: "us", utc: false }, 8],
  [{ kind: "timestamp", unit: "ns", utc: true }, 8],
  [{ kind: "timestamp", unit: "ns", utc: false }, 8],
  [{ kind: "uuid" }, 16],
];

function holds(primitive: PrimitiveType, type: PrimitiveType): boolean {
  if (primitive.kind !== type.kind) return false;
  switch (type.kind) {
    case "decimal":
      return type.scale >= 0 && Math.max(type.precision, type.scale) <= (primitive as typeof type).precision;
    case "int":
      return type.signed && type.bits === (primitive as typeof type).bits;
    case "float":
      return type.bits === (primitive as typeof type).bits;
    case "time":
    case "timestamp":
      return type.unit === (primitive as typeof type).unit && type.utc === (primitive as typeof type).utc;
    default:
      return true;
  }
}

/** Decoded values have these very objects as their types. */
const IDS_BY_TYPE = new Map(PRIMITIVES.map(([type], id) => [type, type === BOOLEAN ? TRUE_ID : id]));

/** -1 for a type that a variant cannot hold. */
export function typeIdOf(type: PrimitiveType): number {
  return IDS_BY_TYPE.get(type) ?? PRIMITIVES.findIndex((primitive) => holds(primitive[0], type));
}

export function isScalar(variant: Variant): variant is Scalar {
  return !Array.isArray(variant) && !(variant instanceof Map);
}

export function tooDeep(): LakeproofError {
  return unsupported(`A variant nests more than ${MOST_VARIANT_DEPTH} levels deep. Flatten it.`);
}

const SURROGATES = { first: 0xd800, last: 0xdfff };

function rank(unit: number): number {
  return unit >= SURROGATES.first && unit <= SURROGATES.last ? unit + 0x10000 : unit;
}

/** The order of UTF-8, in which surrogate pairs come after all other characters. */
export function compareKeys(first: string, second: string): number {
  for (let index = 0; index < first.length && index < second.length; index++) {
    const difference = rank(first.charCodeAt(index)) - rank(second.charCodeAt(index));
    if (difference !== 0) return difference;
  }
  return first.length - second.length;
}

export function sortedMembers(object: Map<string, Variant>): [string, Variant][] {
  return [...object].sort(([first], [second]) => compareKeys(first, second));
}

export function mapScalars(variant: Variant, change: (scalar: Scalar) => Variant): Variant {
  if (isScalar(variant)) return change(variant);
  if (Array.isArray(variant)) return variant.map((element) => mapScalars(element, change));
  return new Map(Array.from(variant, ([key, member]) => [key, mapScalars(member, change)]));
}
