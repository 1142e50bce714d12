import { badSpec } from "../../base/error.ts";
import { formatLiteral } from "../../schema/literal-format.ts";
import { misfit, parseFloatLiteral, parseIntegral, rangeOf } from "../../schema/literal-primitive.ts";
import { type IntegralType, isExactNumber, isIntegral, type PrimitiveType } from "../../schema/types.ts";
import { isNumeric, type Written } from "../../schema/written.ts";
import type { Bounds } from "../dataset.ts";
import {
  DISTRIBUTION_KEYS,
  naturalMin,
  readFloatDistribution,
  readIntegralDistribution,
} from "../distribution.ts";
import { readEnds } from "../ends.ts";
import { wholeNumber, written } from "../key-kinds.ts";
import type { Checked } from "../keys.ts";
import { MULTIPLE_KEYS, readMultiples } from "./multiples.ts";
import type { SourceContext, SourceDefinition } from "./source.ts";
import { parseStep } from "./steps.ts";

const DEFAULT_PERIODS = {
  date: ["1970-01-01", "2030-12-31"],
  timestamp: ["2000-01-01", "2030-01-01"],
} as const;
const MOST_PLACES = 15;
const DEFAULT_MAGNITUDES = { 16: 1e3, 32: 1e6, 64: 1e15 };

const RANGE_KEYS = {
  min: written("The least value, written as a value of the type."),
  max: written("The greatest value, written as a value of the type."),
  ...DISTRIBUTION_KEYS,
};
const INTEGER_KEYS = { ...RANGE_KEYS, ...MULTIPLE_KEYS };
export const FLOAT_KEYS = {
  ...RANGE_KEYS,
  decimals: wholeNumber(0, MOST_PLACES, "Rounds to so many decimal places."),
};

export function defaultRange(type: IntegralType): Bounds<bigint> {
  if (type.kind !== "date" && type.kind !== "timestamp") return rangeOf(type);
  const [first, last] = DEFAULT_PERIODS[type.kind];
  return { min: parseIntegral(type, first), max: parseIntegral(type, last) };
}

/** Refuses a bare number for a date or time, where 2024 would mean a day in 1975. */
export function parseBound(type: IntegralType, value: Written): bigint {
  if (!isExactNumber(type) && isNumeric(value)) {
    throw misfit(type, value, `it as text, such as "${formatLiteral(type, defaultRange(type).max)}"`);
  }
  return parseIntegral(type, value);
}

function readRange<Value extends number | bigint>(
  keys: Checked<typeof RANGE_KEYS>,
  { field, place }: SourceContext,
  defaults: Bounds<Value>,
  parse: (value: Written) => Value,
): Bounds<Value> | undefined {
  return readEnds(keys, place, defaults, parse, (end) => formatLiteral(field.type, end));
}

export const integers: SourceDefinition<typeof INTEGER_KEYS> = {
  keys: INTEGER_KEYS,
  suits: isIntegral,
  read(keys, context) {
    const type = context.field.type as IntegralType;
    const natural = isExactNumber(type) ? naturalMin(keys) : undefined;
    const defaults = { ...defaultRange(type), ...(natural !== undefined && { min: natural }) };
    const range = readRange(keys, context, defaults, (value) => parseBound(type, value));
    const parsers = { value: parseBound, span: parseStep };
    if (!range) return undefined;
    const shaped = readIntegralDistribution(keys, type, range, parsers, context.place);
    if (keys.multipleOf === undefined) return { kind: "integers", ...shaped };
    const multiples = readMultiples(keys.multipleOf, shaped, context);
    return multiples && { kind: "multiples", ...multiples };
  },
};

export const floats: SourceDefinition<typeof FLOAT_KEYS> = {
  keys: FLOAT_KEYS,
  suits: (type) => type.kind === "float",
  read(keys, context) {
    const type = context.field.type as PrimitiveType & { kind: "float" };
    const magnitude = DEFAULT_MAGNITUDES[type.bits];
    const defaults = { min: Number(naturalMin(keys) ?? -magnitude), max: magnitude };
    const range = readRange(keys, context, defaults, (value) => {
      const float = parseFloatLiteral(type, value);
      if (Number.isFinite(float)) return float;
      throw badSpec(`A range cannot end at ${float}. Write a number, or list it in "set".`);
    });
    if (!range) return undefined;
    const { decimals } = keys;
    const values = {
      kind: "floats",
      ...range,
      ...readFloatDistribution(keys, range, context.place),
    } as const;
    if (decimals === undefined) return values;
    const isRound = (end: number): boolean => parseFloatLiteral(type, end.toFixed(decimals)) === end;
    const isScalable = Number.isFinite(Math.max(-range.min, range.max) * 10 ** MOST_PLACES);
    if (isScalable && isRound(range.min) && isRound(range.max)) return { ...values, decimals };
    return context.place
      .at("decimals")
      .report(
        `Values cannot be rounded to ${decimals} places between "min" and "max". Round those, or narrow them.`,
      );
  },
};
