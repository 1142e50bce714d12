import type { Bounds, Distribution, Shaped } from "../dataset.ts";
import { type FactsOf, spanning } from "./kind.ts";

declare module "../dataset.ts" {
  interface ValueKinds {
    booleans: unknown;
    /** The stored integers of an int, decimal, date, time or timestamp. */
    integers: Bounds<bigint> & Shaped;
    /** The same in steps. Both bounds are multiples of `step`, and a distribution counts steps. */
    multiples: { step: bigint } & Bounds<bigint> & Shaped;
    /** Both bounds are finite values of the column's float type. `decimals` rounds to so many places. */
    floats: { decimals?: number } & Bounds & Shaped<Exclude<Distribution, { kind: "zipf" }>>;
    /** `start + position * step`, in stored integers. */
    sequence: { start: bigint; step: bigint };
    /** `start + floor(position / repeat) * step`, where `repeat` is above 1. */
    runs: { start: bigint; step: bigint; repeat: number };
    /** The buckets count steps from `min`. */
    integralHistogram: Bounds<bigint> & { step: bigint; buckets: Bucket[] };
    floatHistogram: { decimals?: number; buckets: Bucket[] };
  }
}

/** The values `start`, `start + stride`, …, `count` of them, of which each is as likely as any other. */
export interface Bucket {
  start: number;
  stride: number;
  count: number;
  weight: number;
}

/** How many steps a sequence has taken at the last of so many positions. */
export function stepsTaken(positionCount: bigint, repeat = 1): bigint {
  const last = positionCount > 0n ? positionCount - 1n : 0n;
  return repeat === 1 ? last : BigInt(Math.floor(Number(last) / repeat));
}

const FLOAT_FORMATS = {
  16: { fractionBits: 10, smallestStep: 2 ** -24 },
  32: { fractionBits: 23, smallestStep: 2 ** -149 },
  64: { fractionBits: 52, smallestStep: Number.MIN_VALUE },
};

/** The multiples `first * step`, `(first + 1) * step`, … of a range, all of which its float type holds exactly. */
export function floatGrid(
  bits: 16 | 32 | 64,
  { min, max }: Bounds,
): { step: number; first: bigint; count: bigint } {
  const { fractionBits, smallestStep } = FLOAT_FORMATS[bits];
  const magnitude = Math.max(Math.abs(min), Math.abs(max));
  let step = smallestStep;
  while (magnitude / step >= 2 ** (fractionBits + 1)) step *= 2;
  const first = BigInt(Math.ceil(min / step));
  return { step, first, count: BigInt(Math.floor(max / step)) - first + 1n };
}

export const NUMBERS: FactsOf<
  | "booleans"
  | "integers"
  | "multiples"
  | "floats"
  | "sequence"
  | "runs"
  | "integralHistogram"
  | "floatHistogram"
> = {
  booleans: { distinctCount: () => 2n },
  integers: { distinctCount: ({ min, max }) => max - min + 1n, bounds: ({ min, max }) => ({ min, max }) },
  multiples: {
    edges: "onRequest",
    distinctCount: ({ min, max, step }) => (max - min) / step + 1n,
    bounds: ({ min, max }) => ({ min, max }),
  },
  floats: {
    distinctCount: (values, type) =>
      type.kind === "float" && values.decimals === undefined ? floatGrid(type.bits, values).count : 0n,
  },
  sequence: {
    edges: "never",
    bounds: ({ start, step }, count) => spanning([start, start + stepsTaken(count) * step]),
  },
  runs: {
    edges: "never",
    bounds: ({ start, step, repeat }, count) => spanning([start, start + stepsTaken(count, repeat) * step]),
  },
  integralHistogram: { bounds: ({ min, max }) => ({ min, max }) },
  floatHistogram: {},
};
