import type { Address } from "../../batch/arena.ts";
import { allocateFixed, type FixedVector, fixedVector } from "../../batch/vector.ts";
import { orderOf, widthOf } from "../../schema/layout.ts";
import type { PrimitiveType } from "../../schema/types.ts";
import { listPositions, narrow, type Positions, positionList, stepPositions } from "../positions.ts";
import type { Inverse, SourceContext, ValueSource, ValuesOf } from "../source.ts";

/** Row numbers take the other 53. */
const WIDE_STEP_BITS = 11;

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
  return fixedVector(width === 8 ? values : narrow(workspace, values, count), width, count, validity);
}

/** The inverse of `steppedIntegers`. A value may lie up to `slack` past its step. Only the low 64 bits are read. */
export function stepCounter(
  { workspace, type }: SourceContext,
  { start, step }: { start: bigint; step: bigint },
  slack = 0n,
): Inverse {
  const signed = orderOf(type as PrimitiveType) === "signed";
  return (vector, isKnown) => {
    const { values, width, length } = vector as FixedVector;
    const out = workspace.scratch.allocate(length * 8);
    workspace.kernels.countSteps(values, width, signed, length, start, step, slack, isKnown, out);
    return out;
  };
}

export function sequence(context: SourceContext, values: ValuesOf<"sequence">): ValueSource {
  const { step } = values;
  // In wider columns, larger steps could take two rows to the same low 64 bits.
  const mostBits = integerWidth(context) > 8 ? WIDE_STEP_BITS : 64;
  const isInvertible = step !== 0n && BigInt.asIntN(mostBits, step) === step;
  return {
    at: (positions, validity) => steppedIntegers(context, positions, validity, values),
    positionsOf: isInvertible ? stepCounter(context, values) : undefined,
  };
}

export function runs(context: SourceContext, values: ValuesOf<"runs">): ValueSource {
  const { workspace } = context;
  return {
    at(positions, validity) {
      const { count } = positions;
      const numbers = workspace.scratch.allocate(count * 8);
      workspace.kernels.dividePositions(listPositions(workspace, positions), count, values.repeat, numbers);
      return steppedIntegers(context, positionList(numbers, count), validity, values);
    },
  };
}
