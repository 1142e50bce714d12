import type { Address } from "../../batch/arena.ts";
import { type FixedVector, fixedVector } from "../../batch/vector.ts";
import { floatGrid } from "../../spec/values/numbers.ts";
import { createCurve } from "../curve.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";

/** Rounds doubles, in place, to the column's float type. */
export function floatsOfDoubles(
  { workspace, type }: SourceContext,
  values: Address,
  count: number,
  validity: Address,
): FixedVector {
  const width = type.kind === "float" ? type.bits / 8 : 8;
  if (width < 8) workspace.kernels.narrowDoubles(values, count, width, values);
  return fixedVector(values, width, count, validity);
}

export function floats(
  context: SourceContext,
  { min, max, decimals, distribution }: ValuesOf<"floats">,
): ValueSource {
  const { kernels, scratch } = context.workspace;
  const bits = context.type.kind === "float" ? context.type.bits : 64;
  const random = context.stream("values");
  const scale = decimals === undefined ? 0 : Number(`1e${decimals}`);
  const curve = distribution && createCurve(context, distribution, { min, max });
  return {
    at(positions, validity) {
      const values = curve ? curve.at(positions) : random.bits64(positions);
      if (!curve) kernels.scaleDrawsToDoubles(values, positions.count, min, max, scale);
      else if (scale) kernels.roundToPlaces(values, positions.count, scale);
      return floatsOfDoubles(context, values, positions.count, validity);
    },
    numbered() {
      const { first, step, count } = floatGrid(bits, { min, max });
      return {
        count,
        at(indices, positions, validity) {
          const values = scratch.allocate(positions.count * 8);
          kernels.gridDoubles(indices, positions.count, first, step, values);
          return floatsOfDoubles(context, values, positions.count, validity);
        },
      };
    },
  };
}
