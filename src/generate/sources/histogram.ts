import { HistogramBucketLayout } from "#kernels/profile";
import type { Address } from "../../batch/arena.ts";
import type { Bucket } from "../../spec/values/numbers.ts";
import { weightedPicker } from "../picker.ts";
import { type Positions, positionList } from "../positions.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";
import { floatsOfDoubles } from "./floats.ts";
import { steppedIntegers } from "./sequence.ts";

/** Gives a double for each position. */
function drawer(context: SourceContext, buckets: Bucket[]): (positions: Positions) => Address {
  const { workspace } = context;
  const picker = weightedPicker(
    context,
    buckets.map(({ weight }) => weight),
  );
  const random = context.stream("within buckets");
  const table = workspace.copyInStructs(HistogramBucketLayout, buckets, workspace.constants).address;
  return (positions) => {
    const values = random.bits64(positions);
    workspace.kernels.drawFromBuckets(values, picker.indices32(positions), positions.count, table);
    return values;
  };
}

export function integralHistogram(
  context: SourceContext,
  { min, max, step, buckets }: ValuesOf<"integralHistogram">,
): ValueSource {
  const draw = drawer(context, buckets);
  return {
    at(positions, validity) {
      const steps = draw(positions);
      context.workspace.kernels.roundToSteps(steps, positions.count, 1, (max - min) / step);
      return steppedIntegers(context, positionList(steps, positions.count), validity, { start: min, step });
    },
  };
}

export function floatHistogram(
  context: SourceContext,
  { decimals, buckets }: ValuesOf<"floatHistogram">,
): ValueSource {
  const draw = drawer(context, buckets);
  return {
    at(positions, validity) {
      const values = draw(positions);
      if (decimals !== undefined)
        context.workspace.kernels.roundToPlaces(values, positions.count, Number(`1e${decimals}`));
      return floatsOfDoubles(context, values, positions.count, validity);
    },
  };
}
