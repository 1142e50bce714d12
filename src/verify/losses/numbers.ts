import { formatFloat, parseDecimal, unscaled } from "../../schema/literal-number.ts";
import { type DataType, DOUBLE, INT64, isNumber } from "../../schema/types.ts";
import { convert, doubleOf, ratioOf, scaleOf, type Value } from "../cells/values.ts";
import { nearestDoubles, nearestFloats } from "./in-bulk.ts";
import type { Loss } from "./loss.ts";
import { absolute, MOST_STEPS_AWAY } from "./steps.ts";

const FLOATS = {
  32: { round: Math.fround, significantBits: 24, inBulk: nearestFloats },
  64: { round: (value: number) => value, significantBits: 53, inBulk: nearestDoubles },
};
/** Engines scale a decimal by a power of ten on the way there and back, and each step rounds. */
const DECIMAL_ROUNDINGS = 4;
/** So many tell any two floats of 32 bits apart. */
const MOST_FLOAT_DIGITS = 9;

type FloatBits = keyof typeof FLOATS;

export function asDouble(literal: number): Value {
  return { type: DOUBLE, literal };
}

/** Whether a double is a float's text. Printers differ in how many digits they give, and in how they round the last. */
function spellsFloat(double: number, float: number): boolean {
  const decimal = parseDecimal(String(double));
  if (!decimal || String(absolute(decimal.digits)).length > MOST_FLOAT_DIGITS) return false;
  return Math.abs(double - float) <= 10 ** decimal.exponent * MOST_STEPS_AWAY;
}

/** Whether a number is what a float gives: its own value as nearly as the type allows, or its text. */
function comesFromFloat(found: Value, bits: FloatBits): boolean {
  const { type, literal } = found;
  const { round } = FLOATS[bits];
  const float = round(doubleOf(found));
  const shortest = () => formatFloat(bits, float);
  if (typeof literal === "number") return literal === float || spellsFloat(literal, float);
  if (!Number.isFinite(float)) return false;
  const stored = literal as bigint;
  // A decimal's digits may have passed through it without their point.
  const digits = scaleOf(type) === 0 ? float : round(Number(stored));
  if (Number.isFinite(digits) && BigInt(digits) === stored) return true;
  const exact = ratioOf({ type, literal: float });
  const unit = ratioOf({ type, literal: 1n });
  const step = exact.denominator * unit.numerator;
  return (
    absolute(exact.numerator * unit.denominator - stored * step) < step ||
    unscaled(parseDecimal(shortest())!, scaleOf(type)) === stored
  );
}

function isNear(expected: Value, found: Value, bits: FloatBits): boolean {
  const { round, significantBits } = FLOATS[bits];
  const [before, after] = [doubleOf(expected), doubleOf(found)];
  if (scaleOf(expected.type) === 0) return Object.is(round(before), round(after));
  return Math.abs(before - after) <= Math.abs(before) * DECIMAL_ROUNDINGS * 2 ** -significantBits;
}

/** A timestamp passes through a float as its ticks. */
function asNumbers(expected: Value, found: Value): [Value, Value] | undefined {
  if (expected.literal === null || found.literal === null) return undefined;
  if (expected.type.kind !== "timestamp") return isNumber(found.type) ? [expected, found] : undefined;
  const ticks = convert(found, expected.type);
  if (ticks === undefined) return undefined;
  return [
    { type: INT64, literal: expected.literal },
    { type: INT64, literal: ticks },
  ];
}

function through(bits: FloatBits, suits: (type: DataType) => boolean): Loss {
  return {
    suits,
    alter(expected, found) {
      const numbers = asNumbers(expected, found);
      return numbers && isNear(numbers[0], numbers[1], bits) && comesFromFloat(numbers[1], bits)
        ? [found]
        : [];
    },
    inBulk: FLOATS[bits].inBulk,
    typical: (expected) =>
      isNumber(expected.type) ? asDouble(FLOATS[bits].round(doubleOf(expected))) : expected,
    describe: () => `precision lost through a ${bits}-bit float`,
  };
}

export const NUMBER_LOSSES: Record<string, Loss> = {
  "unsigned-as-signed": {
    suits: (type) => type.kind === "int" && !type.signed,
    alter({ type, literal }) {
      if (type.kind !== "int" || literal === null) return [];
      const signed = BigInt.asIntN(type.bits, literal as bigint);
      return signed < 0n ? [{ type: INT64, literal: signed }] : [];
    },
    describe: () => "unsigned read as signed",
  },
  "negative-zero-to-zero": {
    suits: ({ kind }) => kind === "float",
    alter: ({ type, literal }) => (Object.is(literal, -0) ? [{ type, literal: 0 }] : []),
    describe: () => "-0 turned into 0",
  },
  "point-dropped": {
    suits: (type) => scaleOf(type) !== 0,
    alter: ({ literal }) => (literal ? [{ type: INT64, literal }] : []),
    describe: () => "a decimal's point dropped",
  },
  "through-double": through(64, ({ kind }) => kind === "int" || kind === "decimal" || kind === "timestamp"),
  "through-float": through(32, isNumber),
};
