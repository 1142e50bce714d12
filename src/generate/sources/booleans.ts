import type { SourceContext, ValueSource } from "../source.ts";
import { numberLiterals } from "./set.ts";

export function booleans(context: SourceContext): ValueSource {
  const random = context.stream("values");
  return {
    at(positions, validity) {
      return {
        kind: "fixed",
        width: 1,
        length: positions.count,
        validity,
        values: random.flags(positions, 0.5),
      };
    },
    numbered: () => numberLiterals(context, [false, true]),
  };
}
