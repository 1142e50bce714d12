import { flatten } from "../../batch/select.ts";
import { ALL_VALID, type FixedVector, type LeafVector } from "../../batch/vector.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";

export function offset(context: SourceContext, { from, step, ...amount }: ValuesOf<"offset">): ValueSource {
  const { workspace } = context;
  const origins = context.column(from);
  const amounts = context.part(
    "amount",
    context.type,
    step ? { ...amount, step, kind: "multiples" } : { ...amount, kind: "integers" },
  );
  return {
    at(positions, validity) {
      const sums = flatten(workspace, origins.at(positions, validity) as LeafVector) as FixedVector;
      const addends = flatten(workspace, amounts.at(positions, ALL_VALID) as LeafVector) as FixedVector;
      workspace.kernels.addIntegers(sums.values, addends.values, sums.width, sums.width, sums.length);
      return sums;
    },
  };
}
