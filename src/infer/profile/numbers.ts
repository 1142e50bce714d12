import { Trend } from "#kernels/profile";
import { sumBy } from "../../base/sum.ts";
import { ticksPerDay } from "../../schema/literal-time.ts";
import {
  type IntegralType,
  isExactNumber,
  isInstant,
  isIntegral,
  type PrimitiveType,
} from "../../schema/types.ts";
import type { Bounds } from "../../spec/dataset.ts";
import { bucketsOf } from "../../spec/sources/histogram.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { type Axis, floatAxis, integralAxis, writtenStep } from "./axis.ts";
import { expectedDistinct, hasEnough, isNear, solve, toDigits } from "./repetition.ts";
import { LEAST_SHARING_ROWS, type Ordered } from "./sketch.ts";
import type { ProfiledLeaf } from "./subject.ts";

// The keys of numbers, dates and times: a sequence, a range or a histogram.

/** A bound moves by up to this share of the range. */
const BOUND_SLACK = 1 / 25;
/** A histogram's bound moves by up to this share of the way to its neighbour. */
const BUCKET_SLACK = 1 / 8;
/** Values are uniform if no decile is further than this share of the range from where it would then be. */
const UNIFORM_TOLERANCE = 0.02;
const DECILES = [10, 20, 30, 40, 50, 60, 70, 80, 90];
const TAIL_PERCENTS = [5, 2, 0.5, 0.1];
const LEAST_TAIL_STRETCH = 1.3;
/** Unique values that take less of their range than this are not a counter with gaps. */
const LEAST_COUNTER_DENSITY = 1e-3;

/**
 * An end below so many units is not rounded: it is a count, a rank or a flag, which a wider range would only make
 * wrong.
 */
const LEAST_ROUNDED_GRAINS = 100;

/** A column with its axis and its finite values. */
interface Spread extends ProfiledLeaf, Bounds<Ordered> {
  axis: Axis;
  sorted: Ordered[];
}

function distance(from: Ordered, to: Ordered): number {
  return Number((to as number) - (from as number));
}

function percentile({ sorted }: Spread, percent: number): Ordered {
  return sorted[Math.floor((percent / 100) * sorted.length)]!;
}

/** How far to round the bounds of a column whose few rows, or whose one value, they would otherwise give away. */
function slackOfFew({ profile: { type, count }, min, max }: Spread): number {
  if (count >= LEAST_SHARING_ROWS && min < max) return 0;
  const day = "unit" in type ? Number(ticksPerDay(type.unit)) : 1;
  if (isInstant(type)) return day * 31;
  return type.kind === "time" ? day / 24 : Math.max(-Number(min), Number(max)) / 10;
}

/**
 * How far to round an end that few rows have, so that the spec does not reveal it: by five units, or a month. A
 * share of a narrow range would be too small to move it.
 */
function slackOfRare({ profile: { type, count }, axis, sorted }: Spread, end: Ordered): number {
  const sampled = sorted.lastIndexOf(end) - sorted.indexOf(end) + 1;
  if (sampled > 1 && (sampled * count) / sorted.length >= LEAST_SHARING_ROWS) return 0;
  if (isInstant(type)) return axis.grain * 31;
  return Math.abs(Number(end)) >= axis.grain * LEAST_ROUNDED_GRAINS ? axis.grain * 5 : 0;
}

function outerBounds(spread: Spread): Bounds<Ordered> {
  const { axis, min, max } = spread;
  const slack = Math.max(distance(min, max) * BOUND_SLACK, slackOfFew(spread));
  return {
    min: axis.round(min, Math.max(slack, slackOfRare(spread, min)), "down"),
    max: axis.round(max, Math.max(slack, slackOfRare(spread, max)), "up"),
  };
}

function isUniform(spread: Spread, { min, max }: Bounds<Ordered>): boolean {
  const span = distance(min, max) + spread.axis.grain;
  return DECILES.every((percent) => {
    const offset = distance(min, percentile(spread, percent)) + spread.axis.grain / 2;
    return Math.abs(offset - (span * percent) / 100) <= span * UNIFORM_TOLERANCE + spread.axis.grain / 2;
  });
}

/** For a column that rises, and for a key that is a counter in some other order. */
function sequenceKeys(spread: Spread): ColumnSpec | undefined {
  const { profile, axis, min, max, isKey, stated } = spread;
  const { type, order, count, slotCount, distinctCount, isUnique } = profile;
  if (!isIntegral(type) || spread.mostPerRow > 1 || stated.max !== undefined) return undefined;
  const grains = distance(min, max) / axis.grain;
  const rises = order!.trend !== Trend.unordered && count >= LEAST_SHARING_ROWS && distinctCount > 1;
  if (!rises && !(isKey && count >= grains * LEAST_COUNTER_DENSITY)) return undefined;
  // Nulls take the places of values.
  const valueCount = isUnique ? slotCount : Math.min(distinctCount, grains + 1);
  const steps = Math.max(Math.round(toDigits(grains / Math.max(valueCount - 1, 1), 3)), 1);
  const step = BigInt(steps) * BigInt(axis.grain);
  const repeat = isUnique ? 1 : toDigits(slotCount / valueCount, 3);
  const slack = Math.max(
    distance(min, max) * BOUND_SLACK * (isExactNumber(type) ? 1 / 4 : 1),
    slackOfFew(spread),
  );
  return {
    sequence: {
      start: axis.write(axis.round(min, slack, "down")),
      step: step === 1n && type.kind === "int" ? undefined : writtenStep(type, step),
      repeat: repeat > 1 ? repeat : undefined,
    },
  };
}

/** Further percentiles near one end, which keep outliers rare. Each leaves enough rows beyond it. */
function tailOf(spread: Spread, end: "min" | "max"): number[] {
  const percentAt = (share: number): number => (end === "min" ? share : 100 - share);
  const reach = (share: number): number =>
    Math.abs(distance(percentile(spread, percentAt(share)), spread[end]));
  const usable = TAIL_PERCENTS.filter((share) => (spread.profile.count * share) / 100 >= LEAST_SHARING_ROWS);
  // A bound is worth having where the bucket around it is far from uniform.
  let inner = DECILES[0]!;
  return usable.flatMap((share) => {
    if (reach(share) <= (LEAST_TAIL_STRETCH * reach(inner) * share) / inner) return [];
    inner = share;
    return [percentAt(share)];
  });
}

function histogramKeys(spread: Spread): ColumnSpec | undefined {
  const { axis, profile } = spread;
  const ends = [...tailOf(spread, "min"), ...DECILES, ...tailOf(spread, "max")].sort((a, b) => a - b);
  const exact = [spread.min, ...ends.map((percent) => percentile(spread, percent)), spread.max];
  const outer = outerBounds(spread);
  const inner = exact.slice(1, -1).map((value) => {
    const gaps = exact.map((other) => Math.abs(distance(value, other))).filter((gap) => gap > 0);
    return axis.round(value, Math.min(...gaps) * BUCKET_SLACK, "down");
  });
  const lowest = axis.round(
    spread.min,
    Math.max(distance(spread.min, exact[2]!) * BUCKET_SLACK * 2, axis.grain, slackOfRare(spread, spread.min)),
    "down",
  );
  const bounds = [lowest, ...inner, outer.max].sort((first, second) => distance(second, first));
  const percents = [0, ...ends, 100];
  const weights = percents.slice(1).map((percent, index) => toDigits(percent - percents[index]!, 3));

  const offsets = bounds.map((bound) => distance(bounds[0]!, bound));
  if (!offsets.every(Number.isFinite)) return undefined;
  const distinctWith = (distinct?: number): number =>
    sumBy(bucketsOf(offsets, axis.grain, { weights, distinct }), ({ count, weight, stride }) =>
      stride > 0 ? expectedDistinct(count, (profile.count * weight) / 100) : 0,
    );
  const most = distinctWith();
  if (!hasEnough(most, profile) && isUniform(spread, outer)) return undefined;
  const isSparse = most > profile.distinctCount && !isNear(most, profile);
  const distinct = isSparse
    ? Math.round(solve(distinctWith, profile.distinctCount, 1, profile.count * 100))
    : undefined;
  return {
    histogram: {
      bounds: bounds.map(axis.write),
      weights: ends.length === DECILES.length ? undefined : weights,
      distinct,
    },
    ...axis.grainKeys,
  };
}

function spreadOf(subject: ProfiledLeaf): Spread | undefined {
  const { type, sample, range } = subject.profile;
  const isFiniteValue = (value: unknown): boolean => typeof value === "bigint" || Number.isFinite(value);
  const sorted = (sample().filter(isFiniteValue) as Ordered[]).sort((a, b) => (a < b ? -1 : Number(a > b)));
  if (!range || sorted.length === 0) return undefined;
  const axis = isIntegral(type)
    ? integralAxis(type as IntegralType, subject)
    : floatAxis(type as PrimitiveType & { kind: "float" }, subject);
  const min = isFiniteValue(range.min) ? range.min : sorted[0]!;
  return { ...subject, axis, sorted, min, max: isFiniteValue(range.max) ? range.max : sorted.at(-1)! };
}

/** From the best fit to the plainest. */
export function* numberKeys(subject: ProfiledLeaf): Generator<ColumnSpec | undefined> {
  const spread = spreadOf(subject);
  if (!spread) return;
  const { axis, profile } = spread;
  yield sequenceKeys(spread);

  const bounds = outerBounds(spread);
  const range = { min: axis.write(bounds.min), max: axis.write(bounds.max), ...axis.grainKeys };
  if (subject.isKey) yield { ...range, unique: true };
  if (profile.count >= LEAST_SHARING_ROWS && spread.min < spread.max) {
    const choices = Math.min(distance(bounds.min, bounds.max) / axis.grain + 1, Number.MAX_SAFE_INTEGER);
    if (isUniform(spread, bounds) && isNear(expectedDistinct(choices, profile.count), profile)) yield range;
    yield histogramKeys(spread);
    yield { ...range, cardinality: profile.distinctCount };
  }
  yield range;
}
