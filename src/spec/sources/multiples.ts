import type { IntegralType } from "../../schema/types.ts";
import type { Written } from "../../schema/written.ts";
import type { Bounds, Distribution, Shaped } from "../dataset.ts";
import { written } from "../key-kinds.ts";
import type { SourceContext } from "./source.ts";
import { parseStep } from "./steps.ts";

export const MULTIPLE_KEYS = {
  multipleOf: written('Keeps to the multiples of this. For dates and times, their unit or a span like "1s".'),
};

type Range = Bounds<bigint> & Shaped;

function floorTo(value: bigint, step: bigint): bigint {
  return value - (((value % step) + step) % step);
}

/** A distribution counts from the least value, and now in steps. */
function inSteps(distribution: Distribution, shift: bigint, step: bigint): Distribution {
  if (distribution.kind === "zipf") return distribution;
  const { origin, scale } = distribution;
  return { ...distribution, origin: (origin - Number(shift)) / Number(step), scale: scale / Number(step) };
}

/** The multiples within a range. `undefined` after reporting a problem. */
export function readMultiples(
  multipleOf: Written,
  range: Range,
  context: SourceContext,
): (Range & { step: bigint }) | undefined {
  const place = context.place.at("multipleOf");
  const step = place.attempt(() => parseStep(context.field.type as IntegralType, multipleOf));
  if (step === undefined) return undefined;
  if (step <= 0n) return place.report('"multipleOf" must be above 0.');
  const [min, max] = [-floorTo(-range.min, step), floorTo(range.max, step)];
  if (min > max) return place.report('No multiple lies between "min" and "max". Widen the range.');
  if (max - min >= 2n ** 64n)
    return place.report('The range is too wide for "multipleOf". Narrow it with "min" and "max".');
  const distribution = range.distribution && inSteps(range.distribution, min - range.min, step);
  return { min, max, step, ...(distribution && { distribution }) };
}
