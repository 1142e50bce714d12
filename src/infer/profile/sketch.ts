import { Trend } from "#kernels/profile";
import type { Literal } from "../../schema/types.ts";
import type { Bounds } from "../../spec/dataset.ts";

// A sketch is plain data of a bounded size. Those of a table's tasks merge to the same one at any thread count.

/** A column with more distinct values than this has none of them copied. */
export const FEW_VALUES = 100;
/** A value that fewer rows share is never copied into a spec. */
export const LEAST_SHARING_ROWS = 20;
/** Longer text is cut in samples, and so is never copied. */
export const MOST_SAMPLED_BYTES = 512;

const MOST_CAPACITY = 4096;
const LEAST_CAPACITY = 256;
const TOTAL_CAPACITY = 1 << 20;

export type Ordered = bigint | number;

export interface RowOrder {
  /** One of `Trend`. */
  trend: number;
  first: bigint;
  last: bigint;
}

/** Of a field at any depth, without its nulls. */
export interface Sketch {
  count: number;
  /** Of numbers, dates and times. */
  range?: Bounds<Ordered>;
  /** In bytes, or in a list's entries. */
  lengths?: Bounds;
  totalLength: number;
  order?: RowOrder;
  /** The first values that came, by their hashes. */
  firstValues: Map<bigint, Literal>;
}

export function emptySketch(): Sketch {
  return { count: 0, totalLength: 0, firstValues: new Map() };
}

/** The most rows in each field's sample, and the most distinct values that are counted. Very wide tables get fewer. */
export function capacityFor(fieldCount: number): number {
  const share = 2 ** Math.floor(Math.log2(TOTAL_CAPACITY / fieldCount));
  return Math.min(Math.max(share, LEAST_CAPACITY), MOST_CAPACITY);
}

export function joinBounds<Value extends Ordered>(
  first: Bounds<Value> | undefined,
  second: Bounds<Value> | undefined,
): Bounds<Value> | undefined {
  if (!first || !second) return first ?? second;
  const joined = { ...first };
  if (second.min < first.min) joined.min = second.min;
  if (second.max > first.max) joined.max = second.max;
  return joined;
}

export function joinOrders(before: RowOrder | undefined, after: RowOrder | undefined): RowOrder | undefined {
  if (!before || !after) return before ?? after;
  const tied = before.last === after.first ? Trend.neverFalling : Trend.unordered;
  const across = before.last < after.first ? Trend.rising : tied;
  return { trend: Math.min(before.trend, across, after.trend), first: before.first, last: after.last };
}

/** Adds the sketch of the rows that come next. */
export function mergeSketch(total: Sketch, next: Sketch): void {
  total.count += next.count;
  total.totalLength += next.totalLength;
  total.range = joinBounds(total.range, next.range);
  total.lengths = joinBounds(total.lengths, next.lengths);
  total.order = joinOrders(total.order, next.order);
  for (const [hash, value] of next.firstValues)
    if (total.firstValues.size < FEW_VALUES) total.firstValues.set(hash, value);
}
