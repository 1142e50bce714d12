import { Arithmetic } from "#kernels/shape";
import type { Address } from "../../batch/arena.ts";
import { flatten } from "../../batch/select.ts";
import {
  ALL_VALID,
  type FixedVector,
  fixedVector,
  intersectValidity,
  type LeafVector,
} from "../../batch/vector.ts";
import { orderOf } from "../../schema/layout.ts";
import type { PrimitiveType } from "../../schema/types.ts";
import type { Operator, Term } from "../../spec/values/derived.ts";
import { positionRange, stepPositions } from "../positions.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";
import { integerWidth } from "./sequence.ts";

const OPERATORS: Record<Operator, number> = {
  "+": Arithmetic.add,
  "-": Arithmetic.subtract,
  "*": Arithmetic.multiply,
  "/": Arithmetic.divide,
  "%": Arithmetic.remainder,
  round: Arithmetic.divideRounding,
};

export function formula(context: SourceContext, { term, inputs }: ValuesOf<"formula">): ValueSource {
  const { workspace } = context;
  const { kernels, scratch } = workspace;
  const sources = inputs.map((input) => context.column(input));

  function inWidth({ values, width, length }: FixedVector, signed: boolean, outWidth: number): Address {
    const out = scratch.allocate(length * outWidth);
    kernels.changeIntegerWidth(values, width, signed, length, outWidth, out);
    return out;
  }

  /** A new array of int64 values. */
  function evaluate(part: Term, vectors: FixedVector[], count: number): Address {
    if (typeof part === "bigint") return stepPositions(workspace, positionRange(0, count), part, 0n);
    if ("input" in part) {
      const type = inputs[part.input]!.field.type as PrimitiveType;
      return inWidth(vectors[part.input]!, orderOf(type) === "signed", 8);
    }
    const left = evaluate(part.left, vectors, count);
    kernels.combineInt64(
      OPERATORS[part.operator],
      left,
      evaluate(part.right, vectors, count),
      8,
      count,
      left,
    );
    return left;
  }

  return {
    at(positions, outerValidity) {
      const { count } = positions;
      const vectors = sources.map(
        (source) => flatten(workspace, source.at(positions, ALL_VALID) as LeafVector) as FixedVector,
      );
      const validity = vectors.reduce(
        (both, vector) => intersectValidity(workspace, both, vector.validity, count),
        outerValidity,
      );
      const results = fixedVector(evaluate(term, vectors, count), 8, count);
      const width = integerWidth(context);
      return fixedVector(inWidth(results, true, width), width, count, validity);
    },
  };
}
