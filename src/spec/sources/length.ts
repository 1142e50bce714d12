import { describe, union } from "zod/mini";
import type { Bounds } from "../dataset.ts";
import { wholeNumber } from "../key-kinds.ts";
import { type Checked, group } from "../keys.ts";
import { MOST_COUNT } from "../limits.ts";
import type { Place } from "../problems.ts";

export const LENGTH_KEYS = {
  length: union([
    wholeNumber(0, MOST_COUNT, "An exact length."),
    group(
      { min: wholeNumber(0, MOST_COUNT, "The shortest."), max: wholeNumber(0, MOST_COUNT, "The longest.") },
      "A range of lengths.",
    ),
  ]).check(describe("Characters of a string, bytes of a binary, or entries of a list or map.")),
};

/** An end that is left out takes its default, unless that lies beyond the other end. */
export function readLength(
  { length = {} }: Checked<typeof LENGTH_KEYS>,
  defaults: Bounds,
  place: Place,
): Bounds {
  if (typeof length === "number") return { min: length, max: length };
  const max = length.max ?? Math.max(defaults.max, length.min ?? 0);
  const min = length.min ?? Math.min(defaults.min, max);
  if (min > max) place.at("length").report(`In "length": "min" (${min}) is above "max" (${max}). Swap them.`);
  return { min, max };
}
