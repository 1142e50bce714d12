import { parseFloatLiteral, parseIntegral, rangeOf } from "../../schema/literal-primitive.ts";
import { type IntegralType, isExactNumber, type PrimitiveType } from "../../schema/types.ts";
import type { Written } from "../../schema/written.ts";
import type { Bounds } from "../../spec/dataset.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { clamp, writtenValue } from "../spec-values.ts";
import { guessNumber, guessPeriod, type NumberGuess } from "./names.ts";

const USUAL_DECIMALS = 2;
const LARGEST_FLOAT16 = 65_504;

/** A stated end stays. A guessed one on the wrong side of it moves, so that the range keeps its width. */
function besideStated(guess: Bounds<bigint>, { min, max }: Partial<Bounds<bigint>>): Bounds<bigint> {
  const width = guess.max - guess.min;
  if (min !== undefined) return { min, max: guess.max > min ? guess.max : min + width };
  if (max !== undefined) return { min: guess.min < max ? guess.min : max - width, max };
  return guess;
}

function skewed({ median }: NumberGuess, min: number, max: number): ColumnSpec {
  const isInside = median !== undefined && min >= 0 && min < median && median * 2 < max;
  return isInside ? { distribution: { type: "logNormal", median } } : {};
}

function unitOf(type: IntegralType): bigint {
  return type.kind === "decimal" ? 10n ** BigInt(type.scale) : 1n;
}

function guessStored(type: IntegralType, name: string): Bounds<bigint> {
  if (!isExactNumber(type)) {
    const [first, last] = guessPeriod(name);
    return { min: parseIntegral(type, first), max: parseIntegral(type, last) };
  }
  const { min, max, wholeMax = max } = guessNumber(name);
  const unit = unitOf(type);
  return { min: BigInt(min) * unit, max: BigInt(unit === 1n ? wholeMax : max) * unit };
}

/** For a column that states one end of its range at most. */
export function guessIntegralRange(type: IntegralType, name: string, stated: ColumnSpec): ColumnSpec {
  const parse = (end: unknown) => (end === undefined ? undefined : parseIntegral(type, end as Written));
  const limits = rangeOf(type);
  const guess = guessStored(type, name);
  // A type that is too narrow for the guess holds something else.
  if (guess.min > limits.max) guess.min = 0n;
  const wanted = besideStated(guess, { min: parse(stated.min), max: parse(stated.max) });
  const min = clamp(wanted.min, limits);
  const max = clamp(wanted.max, limits);
  const range = { min: stated.min ?? writtenValue(type, min), max: stated.max ?? writtenValue(type, max) };
  if (!isExactNumber(type)) return range;
  const number = guessNumber(name);
  const places = number.decimals ?? USUAL_DECIMALS;
  const isTooFine = type.kind === "decimal" && type.scale > places && stated.multipleOf === undefined;
  const grid = isTooFine ? { multipleOf: Number(`1e-${places}`) } : {};
  return { ...range, ...grid, ...skewed(number, Number(range.min), Number(range.max)) };
}

/** The same for floats. */
export function guessFloatRange(
  type: PrimitiveType & { kind: "float" },
  name: string,
  stated: ColumnSpec,
): ColumnSpec {
  const guess = guessNumber(name);
  const parse = (end: unknown, round: (value: number) => number) =>
    end === undefined ? undefined : BigInt(round(parseFloatLiteral(type, end as Written)));
  const { min, max } = besideStated(
    {
      min: BigInt(guess.min),
      max: BigInt(type.bits === 16 ? Math.min(guess.max, LARGEST_FLOAT16) : guess.max),
    },
    { min: parse(stated.min, Math.ceil), max: parse(stated.max, Math.floor) },
  );
  return {
    min: Number(min),
    max: Number(max),
    decimals: guess.decimals ?? USUAL_DECIMALS,
    ...skewed(guess, Number(min), Number(max)),
  };
}
