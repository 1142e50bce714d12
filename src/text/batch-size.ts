import { widened } from "../batch/row-source.ts";
import { walkFields } from "../schema/traverse.ts";
import type { Field } from "../schema/types.ts";

/** Smaller batches would stay in the processor's cache, but planning them costs more than that saves. */
const BATCH_BYTES = 2 << 20;
/** Each level of nesting holds a copy of the text inside it, so deeper tables get smaller batches. */
const LEVELS_PER_BATCH = 4;

/** How many bytes of these fields' values to turn into text at a time. */
export function textBatchBytes(fields: Field[]): number {
  const depth = [...walkFields(fields)].reduce((most, { path }) => Math.max(most, path.length), 1);
  return widened(BATCH_BYTES / Math.ceil(depth / LEVELS_PER_BATCH), fields.length);
}
