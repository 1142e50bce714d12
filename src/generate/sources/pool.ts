import { positionList } from "../positions.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";

/** The pool is never stored: its entry `i` is made again, as the value at position `i`. */
export function pool(context: SourceContext, { size, of }: ValuesOf<"pool">): ValueSource {
  const entries = context.part("pool", context.type, of);
  const random = context.stream("values");
  return {
    at: (positions, validity) =>
      entries.at(positionList(random.uniform64(positions, BigInt(size)), positions.count), validity),
  };
}
