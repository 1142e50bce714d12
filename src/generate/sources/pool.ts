import { entriesOf } from "../entries.ts";
import { createPicker } from "../picker.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";

/** Entry `i` of the pool is the value at position `i`. */
export function pool(context: SourceContext, { size, of, distribution }: ValuesOf<"pool">): ValueSource {
  const lookUp = entriesOf(context, context.part("pool", context.type, of), of, size);
  const picker = createPicker(context, BigInt(size), distribution);
  return { at: (positions, validity) => lookUp(picker.indices64(positions), positions.count, validity) };
}
