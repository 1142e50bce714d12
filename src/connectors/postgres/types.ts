import { rangeOf } from "../../schema/literal-primitive.ts";
import {
  type DataType,
  DOUBLE,
  INT32,
  INT64,
  type IntegralType,
  isNested,
  type NestedType,
  type PrimitiveType,
  SECONDS_PER_DAY,
  STRING,
  TICKS_PER_SECOND,
} from "../../schema/types.ts";

/** A type of PostgreSQL that is no array and no domain. */
export interface BaseType {
  oid: number;
  /** As pg_type has it, such as `int4`. Every enum is `anyenum`, and a type outside pg_catalog has its schema too. */
  name: string;
  /** What its brackets say, as atttypmod encodes it; or -1. */
  modifier: number;
}

/** The types that have a binary form here, but for `numeric`. All others travel as their text. */
const TYPES: Record<string, PrimitiveType> = {
  bool: { kind: "boolean" },
  int2: { kind: "int", bits: 16, signed: true },
  int4: INT32,
  int8: INT64,
  float4: { kind: "float", bits: 32 },
  float8: DOUBLE,
  text: STRING,
  varchar: STRING,
  bpchar: STRING,
  anyenum: { kind: "enum" },
  json: { kind: "json" },
  jsonb: { kind: "json" },
  bytea: { kind: "binary" },
  uuid: { kind: "uuid" },
  date: { kind: "date" },
  time: { kind: "time", unit: "us", utc: false },
  timetz: { kind: "time", unit: "us", utc: true },
  timestamp: { kind: "timestamp", unit: "us", utc: false },
  timestamptz: { kind: "timestamp", unit: "us", utc: true },
  interval: { kind: "interval" },
};

export function primitiveOf({ name }: BaseType): PrimitiveType | undefined {
  return Object.hasOwn(TYPES, name) ? TYPES[name] : undefined;
}

/** As numeric.c packs them: after an offset of 4, the precision above 16 bits and a signed scale in 11. */
export function numericDigits({ modifier }: BaseType): { precision: number; scale: number } | undefined {
  if (modifier < 0) return undefined;
  return { precision: (modifier - 4) >> 16, scale: (((modifier - 4) & 0x7ff) ^ 0x400) - 0x400 };
}

/** From 1970-01-01 to 2000-01-01, from which PostgreSQL counts. */
export const EPOCH_DAYS = 10_957n;
export const MICROS_PER_DAY = SECONDS_PER_DAY * TICKS_PER_SECOND.us;
// In days from 1970: 4714-11-24 BC, and the first days past the ranges, as datatype/timestamp.h has them.
const FIRST_DAY = -2_440_588n;
const END_OF_DATES = 2_147_483_494n + FIRST_DAY;
const END_OF_TIMESTAMPS = 109_203_528n + FIRST_DAY;

/** Those of a type's values that lie within the range of PostgreSQL's type of the same kind. */
export function heldRange(type: IntegralType): { min: bigint; max: bigint } {
  const { min, max } = rangeOf(type);
  const within = (least: bigint, most: bigint) => ({
    min: least > min ? least : min,
    max: most < max ? most : max,
  });
  if (type.kind === "date") return within(FIRST_DAY, END_OF_DATES - 1n);
  if (type.kind !== "timestamp" && type.kind !== "duration") return { min, max };
  const ticks = TICKS_PER_SECOND[type.unit];
  if (type.kind === "timestamp")
    return within(FIRST_DAY * SECONDS_PER_DAY * ticks, END_OF_TIMESTAMPS * SECONDS_PER_DAY * ticks - 1n);
  // An interval holds more, but is read back with its time in nanoseconds.
  return within((min * ticks) / TICKS_PER_SECOND.ns, (max * ticks) / TICKS_PER_SECOND.ns);
}

/** PostgreSQL's own types for these end at microseconds, so a new column holds them as text. */
export function hasNanoseconds(type: DataType): boolean {
  return "unit" in type && type.unit === "ns";
}

/** PostgreSQL has no such type, so a value lies in a column as JSON. */
export function isDocument(type: DataType): type is NestedType | { kind: "variant" } {
  return isNested(type) || type.kind === "variant";
}
