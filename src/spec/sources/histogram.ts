import { badSpec } from "../../base/error.ts";
import { sumBy } from "../../base/sum.ts";
import { parseFloatLiteral } from "../../schema/literal-primitive.ts";
import { type IntegralType, isIntegral, type PrimitiveType } from "../../schema/types.ts";
import type { Written } from "../../schema/written.ts";
import { amount, listOf, wholeNumber, written } from "../key-kinds.ts";
import { type Checked, group } from "../keys.ts";
import { MOST_ROWS } from "../limits.ts";
import type { Bucket } from "../values/numbers.ts";
import { FLOAT_KEYS, parseBound } from "./range.ts";
import type { SourceContext, SourceDefinition } from "./source.ts";
import { parseStep } from "./steps.ts";

const HISTOGRAM_KEYS = {
  histogram: group(
    {
      bounds: listOf(
        written("A value of the type."),
        "The ends of the buckets, from the least to the greatest.",
      ),
      weights: listOf(amount("A weight."), "How often each bucket comes. By default, all alike."),
      distinct: wholeNumber(1, MOST_ROWS, "About how many different values there are to pick from."),
    },
    "Values that are uniform within each of several buckets.",
  ),
};
const INTEGRAL_KEYS = { ...HISTOGRAM_KEYS, multipleOf: written("Every value is a multiple of this.") };
const FLOATING_KEYS = { ...HISTOGRAM_KEYS, decimals: FLOAT_KEYS.decimals };

/** Doubles count exactly up to here. */
const MOST_STEPS = 2 ** 52;

type Keys = NonNullable<Checked<typeof HISTOGRAM_KEYS>["histogram"]>;

/** Shares `total` by the weights. What a bucket has no room for goes to the others. */
function shareOut(total: number, weights: number[], rooms: number[]): number[] {
  const counts = [...rooms];
  const byRoom = [...rooms.keys()].sort((a, b) => rooms[a]! / weights[a]! - rooms[b]! / weights[b]!);
  let left = total;
  let weightLeft = sumBy(weights, (weight) => weight);
  for (const index of byRoom) {
    const share = Math.round((left * weights[index]!) / weightLeft) || 1;
    counts[index] = Math.max(Math.min(share, rooms[index]!), 1);
    left -= counts[index];
    weightLeft -= weights[index]!;
  }
  return counts;
}

/** Values lie `grain` apart or, if it is 0, anywhere. Only the last bucket includes its upper bound. */
export function bucketsOf(bounds: number[], grain: number, keys: Keys): Bucket[] {
  const bucketCount = bounds.length - 1;
  const { weights = Array<number>(bucketCount).fill(1), distinct } = keys;
  const widths = bounds.slice(1).map((end, index) => end - bounds[index]!);
  if (!widths.every((width) => width >= 0 && width < Infinity))
    throw badSpec('"bounds" must be finite numbers that never fall. Sort them.');
  if (weights.length !== bucketCount || weights.includes(0)) {
    throw badSpec(
      `Give "weights" a number above 0 for each of the ${bucketCount} buckets between the bounds.`,
    );
  }
  if (grain > 0) widths[bucketCount - 1]! += grain;
  const rooms = widths.map((width) =>
    width === 0 ? 1 : Math.min(Math.max(Math.round(width / grain), 1), MOST_STEPS),
  );
  const counts = distinct === undefined ? rooms : shareOut(distinct, weights, rooms);
  return counts.map((count, index) => {
    const stride = widths[index]! / count;
    // Each value stands in the middle of those that it replaces.
    const start = bounds[index]! + Math.max(stride - grain, 0) / 2;
    return { start, stride, count, weight: weights[index]! };
  });
}

function readBounds<Value>({ bounds = [] }: Keys, parse: (value: Written) => Value): Value[] {
  if (bounds.length < 2) throw badSpec('A histogram needs two "bounds" or more, such as [0, 10, 1000].');
  return bounds.map(parse);
}

function attempt<Result>({ place }: SourceContext, read: () => Result): Result | undefined {
  return place.at("histogram").attempt(read);
}

export const integralHistogram: SourceDefinition<typeof INTEGRAL_KEYS> = {
  keys: INTEGRAL_KEYS,
  askedBy: "histogram",
  suits: isIntegral,
  read: ({ histogram = {}, multipleOf }, context) =>
    attempt(context, () => {
      const type = context.field.type as IntegralType;
      const bounds = readBounds(histogram, (value) => parseBound(type, value));
      const grain = multipleOf === undefined ? 1n : parseStep(type, multipleOf);
      if (grain <= 0n || bounds.some((bound) => bound % grain !== 0n))
        throw badSpec('Each of the "bounds" must be a multiple of "multipleOf", which must be above 0.');
      const [min, max] = [bounds[0]!, bounds.at(-1)!];
      const step = max < min ? grain : grain * ((max - min) / grain / BigInt(MOST_STEPS) + 1n);
      const steps = bounds.map((bound) => Number((bound - min) / step));
      return { kind: "integralHistogram", min, max, step, buckets: bucketsOf(steps, 1, histogram) } as const;
    }),
};

export const floatHistogram: SourceDefinition<typeof FLOATING_KEYS> = {
  keys: FLOATING_KEYS,
  askedBy: "histogram",
  suits: (type) => type.kind === "float",
  read: ({ histogram = {}, decimals }, context) =>
    attempt(context, () => {
      const type = context.field.type as PrimitiveType & { kind: "float" };
      const bounds = readBounds(histogram, (value) => parseFloatLiteral(type, value));
      const isRound = (bound: number): boolean => parseFloatLiteral(type, bound.toFixed(decimals)) === bound;
      if (decimals !== undefined && !bounds.every((bound) => isRound(bound) && Math.abs(bound) < MOST_STEPS))
        throw badSpec(`Values cannot be rounded to ${decimals} places between these "bounds". Round those.`);
      const grain = decimals === undefined ? 0 : Number(`1e-${decimals}`);
      return { kind: "floatHistogram", decimals, buckets: bucketsOf(bounds, grain, histogram) } as const;
    }),
};
