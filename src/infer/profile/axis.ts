import { parseFloatLiteral, parseIntegral, rangeOf } from "../../schema/literal-primitive.ts";
import { formatDate, parseDate, ticksPerDay } from "../../schema/literal-time.ts";
import { type IntegralType, isExactNumber, type PrimitiveType } from "../../schema/types.ts";
import type { Written } from "../../schema/written.ts";
import { parseStep } from "../../spec/sources/steps.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { clamp, writtenValue } from "../spec-values.ts";
import { LEAST_SHARING_ROWS, type Ordered } from "./sketch.ts";
import type { ProfiledLeaf } from "./subject.ts";

// Rounds a column's numbers, dates or times, so that no bound in a spec need be some row's own value.

export type Direction = "down" | "up";

export interface Axis {
  /** The distance between neighbouring values, in stored units. 0 for floats that are not rounded. */
  grain: number;
  /** The keys that keep values on that grain. */
  grainKeys: ColumnSpec;
  /** A round value, at most `slack` away where the grain allows it, and within the column's limits. */
  round(value: Ordered, slack: number, direction: Direction): Ordered;
  write(value: Ordered): string | number;
}

const MOST_DECIMALS = 6;
const DAYS_PER_MONTH = 31;
/** How many of each span a day has. */
const SPANS = { d: 1n, h: 24n, m: 1440n, s: 86_400n, ms: 86_400_000n, us: 86_400_000_000n };

/** The greatest of 1, 2, 5, 10, 20 and so on, or of their fractions, that is at most `most`. */
function roundUnit(most: number): number {
  const exponent = Math.floor(Math.log10(most));
  return [5, 2, 1].map((digit) => Number(`${digit}e${exponent}`)).find((unit) => unit <= most) ?? most;
}

function toMultiple(value: bigint, unit: bigint, direction: Direction): bigint {
  const below = value - (((value % unit) + unit) % unit);
  return direction === "up" && below < value ? below + unit : below;
}

function spansOf(type: IntegralType): [name: string, ticks: bigint][] {
  const day = "unit" in type ? ticksPerDay(type.unit) : 1n;
  return Object.entries(SPANS).flatMap(([name, perDay]) =>
    day % perDay === 0n ? [[name, day / perDay]] : [],
  );
}

/** A distance between two values, as a spec writes it. */
export function writtenStep(type: IntegralType, step: bigint): string | number {
  if (isExactNumber(type)) return writtenValue(type, step) as string | number;
  const span = spansOf(type).find(([, ticks]) => step % ticks === 0n);
  return span ? `${step / span[1]}${span[0]}` : `${step}ns`;
}

function integralGrain(type: IntegralType, { profile, stated }: ProfiledLeaf): bigint {
  if (stated.multipleOf !== undefined) return parseStep(type, stated.multipleOf as Written);
  const values = profile.sample() as bigint[];
  const candidates = isExactNumber(type)
    ? Array.from({ length: 19 }, (_, index) => 10n ** BigInt(18 - index))
    : spansOf(type).map(([, ticks]) => ticks);
  if (profile.distinctCount < 2 || (type.kind === "int" && profile.count < LEAST_SHARING_ROWS)) return 1n;
  return candidates.find((grain) => values.every((value) => value % grain === 0n)) ?? 1n;
}

function roundInstant(type: IntegralType, value: bigint, slack: number, direction: Direction): bigint {
  const spans = spansOf(type).map(([, ticks]) => ticks);
  const day = spans[0]!;
  if (type.kind === "time" || slack < Number(day) * DAYS_PER_MONTH)
    return toMultiple(value, spans.find((ticks) => ticks <= slack) ?? 1n, direction);
  const days = toMultiple(value, day, direction) / day;
  const monthOf = (each: bigint): bigint => parseDate(formatDate(each).replace(/\d\d$/, "01")) ?? each;
  const start = monthOf(days);
  return day * (direction === "up" && start < days ? monthOf(start + BigInt(DAYS_PER_MONTH)) : start);
}

/** A number that would become 0 keeps its first digit, since a price or an id of 0 means something else. */
function slackFor(value: Ordered, slack: number, direction: Direction): number {
  const nearsZero = direction === "down" ? value > 0 : value < 0;
  return nearsZero ? Math.min(slack, 10 ** Math.floor(Math.log10(Math.abs(Number(value))))) : slack;
}

export function integralAxis(type: IntegralType, subject: ProfiledLeaf): Axis {
  const grain = integralGrain(type, subject);
  const { stated } = subject;
  const limit = (end: "min" | "max"): bigint =>
    stated[end] === undefined ? rangeOf(type)[end] : parseIntegral(type, stated[end] as Written);
  const [least, most] = [toMultiple(limit("min"), grain, "up"), toMultiple(limit("max"), grain, "down")];
  return {
    grain: Number(grain),
    grainKeys: grain > 1n ? { multipleOf: writtenStep(type, grain) } : {},
    round(value: bigint, slack, direction) {
      const unit = BigInt(roundUnit(Math.min(Math.max(slackFor(value, slack, direction), 1), 1e21)));
      const round = isExactNumber(type)
        ? toMultiple(value, unit, direction)
        : roundInstant(type, value, slack, direction);
      return clamp(toMultiple(round, grain, direction), { min: least, max: most });
    },
    write: (value) => writtenValue(type, value) as string | number,
  };
}

export function floatAxis(type: PrimitiveType & { kind: "float" }, { profile, stated }: ProfiledLeaf): Axis {
  const values = (profile.sample() as number[]).filter(Number.isFinite);
  const keeps = (places: number): boolean =>
    values.every(
      (value) => Math.abs(value) < 1e12 && parseFloatLiteral(type, value.toFixed(places)) === value,
    );
  const decimals = [...Array(MOST_DECIMALS + 1).keys()].find(keeps);
  const grain = decimals === undefined ? 0 : Number(`1e-${decimals}`);
  return {
    grain,
    grainKeys: { decimals },
    round(value: number, slack, direction) {
      const unit = Math.max(roundUnit(slackFor(value, slack, direction)), grain);
      const round = unit > 0 ? (direction === "up" ? Math.ceil : Math.floor)(value / unit) * unit : value;
      const within = Math.min(
        Math.max(round, Number(stated.min ?? -Infinity)),
        Number(stated.max ?? Infinity),
      );
      return Number(within.toPrecision(15));
    },
    write: Number,
  };
}
