import { sumBy } from "../../base/sum.ts";
import type { Column } from "../../spec/dataset.ts";
import { distinctCount } from "../../spec/facts.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { fitsLengths } from "../spec-values.ts";
import type { Profile } from "./measure.ts";
import { LEAST_SHARING_ROWS } from "./sketch.ts";
import type { ProfiledLeaf } from "./subject.ts";

// How often values repeat: the keys `unique`, `cardinality`, `pool` and a `zipf` distribution.

/** A count of distinct values that is this near the data's needs no key. */
const TOLERANCE = 0.04;
const BISECTIONS = 50;
const MOST_EXPONENT = 10;
/** The most frequent value shows skew if its count is so many standard deviations above twice the even one. */
const LEAST_SKEW_DEVIATIONS = 4;
const LEAST_SKEW_ROWS = 12;
/** `unique` limits the rows, so it is only chosen freely where they can still grow so many times. */
const LEAST_UNIQUE_HEADROOM = 1000;
const EXACT_RANKS = 100;

/** Where a rising function reaches `target`. */
export function solve(rising: (x: number) => number, target: number, low: number, high: number): number {
  let [below, above] = [low, high];
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = Math.sqrt(below * above);
    if (rising(middle) < target) below = middle;
    else above = middle;
  }
  return above;
}

export function toDigits(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}

/** How many different values are expected among uniform draws. */
export function expectedDistinct(choices: number, draws: number): number {
  return choices <= 1 ? Math.min(draws, 1) : -choices * Math.expm1(draws * Math.log1p(-1 / choices));
}

export function isNear(count: number, { distinctCount }: Profile): boolean {
  return Math.abs(count / distinctCount - 1) <= TOLERANCE;
}

export function hasEnough(count: number, profile: Profile): boolean {
  return count > profile.distinctCount || isNear(count, profile);
}

/** The sum of `rank ** -exponent`. */
function harmonic(ranks: number, exponent: number): number {
  const head = Math.min(ranks, EXACT_RANKS);
  const rise = 1 - exponent || Number.EPSILON;
  const tail = ((head + 0.5) ** rise * Math.expm1(rise * Math.log((ranks + 0.5) / (head + 0.5)))) / rise;
  return sumBy([...Array(head).keys()], (index) => (index + 1) ** -exponent) + tail;
}

/** The Zipf distribution that gives the most frequent value its share, if that is far from even. */
export function skewKeys(profile: Profile): ColumnSpec {
  const { distinctCount } = profile;
  const sample = profile.sample();
  const counts = new Map<unknown, number>();
  for (const value of sample) counts.set(value, (counts.get(value) ?? 0) + 1);
  const most = Math.max(0, ...counts.values());
  const share = most / sample.length;
  const even = sample.length / distinctCount;
  if (most < Math.max(LEAST_SKEW_ROWS, 2 * even + LEAST_SKEW_DEVIATIONS * Math.sqrt(even))) return {};
  const exponent = solve((each) => 1 / harmonic(distinctCount, each), share, 0.01, MOST_EXPONENT);
  return { distribution: { type: "zipf", exponent: toDigits(exponent, 2) } };
}

/** How many different values a column gives in so many rows. */
export function distinctAmong(column: Column, draws: number): number {
  const { values } = column;
  if (values.kind !== "phrases") return expectedDistinct(Number(distinctCount(column)), draws);
  return sumBy(values.forms, (form) => {
    const choices = form.reduce(
      (product, words) => Math.min(product * words.length, Number.MAX_SAFE_INTEGER),
      1,
    );
    return expectedDistinct(choices, draws / values.forms.length);
  });
}

/** The pool that gives the data's distinct count, from a source that gives `distinctIn` so many draws. */
export function poolSize(distinctIn: (draws: number) => number, { count, distinctCount }: Profile): number {
  return Math.round(
    solve((size) => distinctIn(expectedDistinct(size, count)), distinctCount, 1, count * 100),
  );
}

/** The keys that give a column as many distinct values as the data has, or `undefined` if it has too few. */
export function repetitionKeys(
  column: Column,
  { profile, isKey, mostPerRow }: ProfiledLeaf,
): ColumnSpec | undefined {
  const { count, distinctCount: wanted } = profile;
  const available = Number(distinctCount(column));
  if (isKey) return available >= profile.slotCount ? { unique: true } : undefined;
  // Codes of one length that never repeat are a key under any name.
  const isCode = fitsLengths(column, { min: Math.round(profile.totalLength / count), max: Infinity });
  const canDiffer = available >= profile.slotCount && mostPerRow === 1;
  if (isCode && canDiffer && profile.isUnique && count >= LEAST_SHARING_ROWS)
    return available >= profile.slotCount * LEAST_UNIQUE_HEADROOM
      ? { unique: true }
      : { cardinality: wanted };
  const skew = skewKeys(profile);
  const natural = distinctAmong(column, count);
  if (isNear(natural, profile) && !skew.distribution) return {};
  // A cardinality would take all its values from the first form, and so give them one length.
  const hasForms = column.values.kind === "phrases" && column.values.forms.length > 1;
  if (!hasForms || natural <= wanted)
    return available >= wanted ? { cardinality: wanted, ...skew } : undefined;
  return { pool: poolSize((draws) => distinctAmong(column, draws), profile), ...skew };
}
