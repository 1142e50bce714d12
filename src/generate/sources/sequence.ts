import type { Address } from "../../batch/arena.ts";
import { allocateFixed, type FixedVector } from "../../batch/vector.ts";
import { widthOf } from "../../schema/layout.ts";
import type { PrimitiveType } from "../../schema/types.ts";
import { listPositions, narrow, type Positions, stepPositions } from "../positions.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";

export function integerWidth({ type }: SourceContext): number {
  return widthOf(type as PrimitiveType)!;
}

/** `start + position * step` in the column's width. */
export function steppedIntegers(
  context: SourceContext,
  positions: Positions,
  validity: Address,
  { start, step }: { start: bigint; step: bigint },
): FixedVector {
  const { workspace } = context;
  const { count } = positions;
  const width = integerWidth(context);
  if (width === 16) {
    const vector = allocateFixed(workspace, width, count);
    const list = listPositions(workspace, positions);
    workspace.kernels.multiplyAdd128(list, count, step, step >> 64n, start, start >> 64n, vector.values);
    return { ...vector, validity };
  }
  const values = stepPositions(workspace, positions, start, step);
  return {
    kind: "fixed",
    width,
    length: count,
    validity,
    values: width === 8 ? values : narrow(workspace, values, count),
  };
}

export function sequence(context: SourceContext, values: ValuesOf<"sequence">): ValueSource {
  return { at: (positions, validity) => steppedIntegers(context, positions, validity, values) };
}
