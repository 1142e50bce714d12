import { formatLiteral } from "../../schema/literal-format.ts";
import { nearestFloat, parseDecimal, unscaled } from "../../schema/literal-number.ts";
import { type DataType, isNumber } from "../../schema/types.ts";
import { doubleOf, scaleOf, type Value } from "../cells/values.ts";
import { doublesToPlaces, inSteps } from "./in-bulk.ts";
import type { Loss, LossArgument } from "./loss.ts";
import { asDouble } from "./numbers.ts";
import { absolute, MOST_STEPS_AWAY, roundings } from "./steps.ts";

/** Zeros at the end hide some of the digits that were kept. */
const HIDDEN_ZEROS = [0, 1, 2, 3];

/** A way to keep some of a number's digits. */
interface Rounding {
  spell(value: number, count: number): string;
  /** The distance between two results near `value`. */
  stepAt(value: number, count: number): number;
}

const TO_PLACES: Rounding = {
  spell: (value, places) => value.toFixed(places),
  stepAt: (_, places) => 10 ** -places,
};
const TO_DIGITS: Rounding = {
  spell: (value, digits) => value.toPrecision(digits),
  // A logarithm would round 999999999999999 up to the next power of ten.
  stepAt: (value, digits) =>
    value === 0 ? 0 : 10 ** (Number(value.toExponential().split("e")[1]) + 1 - digits),
};

function isFiniteNumber({ type, literal }: Value): boolean {
  return isNumber(type) && (typeof literal === "bigint" || Number.isFinite(literal));
}

function isRound(value: Value, { spell }: Rounding, count: number): boolean {
  const { type, literal } = value;
  const text = spell(doubleOf(value), count);
  if (type.kind === "float") return nearestFloat(type.bits, text) === literal;
  return unscaled(parseDecimal(text)!, scaleOf(type)) === literal;
}

function isRounded(expected: Value, found: Value, rounding: Rounding, count: number): boolean {
  if (!isFiniteNumber(expected) || !isFiniteNumber(found)) return false;
  const [before, after] = [doubleOf(expected), doubleOf(found)];
  // Only what is negative rounds to -0.
  if (Object.is(after, -0) && before >= 0) return false;
  const own = Number(rounding.spell(before, count));
  // Digits are finer below a power of ten: to one digit, 1000 does not become 900.
  const nearerZero = Math.min(Math.abs(before), Math.abs(after));
  const isNear =
    after === own || Math.abs(after - before) <= rounding.stepAt(nearerZero, count) * MOST_STEPS_AWAY;
  return isNear && isRound(found, rounding, count);
}

/** `countIn` tells how many digits a found number shows, from its digits and its exponent. */
function countArgument(pattern: RegExp, countIn: (digits: number, exponent: number) => number): LossArgument {
  return {
    example: "10",
    pattern,
    guess(_, found) {
      if (!isFiniteNumber(found)) return [];
      const { digits, exponent } = parseDecimal(formatLiteral(found.type, found.literal))!;
      return HIDDEN_ZEROS.map((zeros) => String(countIn(String(absolute(digits)).length, exponent) + zeros));
    },
  };
}

function roundedBy(rounding: Rounding): Required<Pick<Loss, "alter" | "typical">> {
  return {
    alter: (expected, found, count) => (isRounded(expected, found, rounding, Number(count)) ? [found] : []),
    typical: (expected, count) => asDouble(Number(rounding.spell(doubleOf(expected), Number(count)))),
  };
}

const FLOAT_TO_PLACES = roundedBy(TO_PLACES);

/** What the last of these places counts, in a decimal's digits. */
function stepOf(type: DataType, places: string): bigint {
  return 10n ** BigInt(Math.max(scaleOf(type) - Number(places), 0));
}

const decimalsToPlaces = inSteps((type, places) => {
  const step = stepOf(type, places);
  return { bias: step / 2n, step, factor: step };
});

export const ROUNDING_LOSSES: Record<string, Loss> = {
  rounded: {
    suits: (type) => type.kind === "float" || scaleOf(type) > 0,
    argument: countArgument(/^[12]?\d$/, (_, exponent) => Math.max(-exponent, 0)),
    alter(expected, found, places) {
      const { type, literal } = expected;
      if (typeof literal !== "bigint") return FLOAT_TO_PLACES.alter(expected, found, places);
      const step = stepOf(type, places);
      return literal % step === 0n ? [] : roundings(literal, step).map((each) => ({ type, literal: each }));
    },
    inBulk: (workspace, column, ...rest) =>
      (column.type.kind === "float" ? doublesToPlaces : decimalsToPlaces)(workspace, column, ...rest),
    typical: (expected, places) =>
      expected.type.kind === "float" ? FLOAT_TO_PLACES.typical(expected, places) : expected,
    describe: (places) => `rounded to ${places} decimal places`,
  },
  "significant-digits": {
    suits: isNumber,
    // A double holds every number of 15 digits.
    argument: countArgument(/^([1-9]|1[0-5])$/, (digits) => digits),
    ...roundedBy(TO_DIGITS),
    describe: (digits) => `rounded to ${digits} significant digits`,
  },
};
