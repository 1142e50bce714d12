import { childrenOf } from "./traverse.ts";
import type { Field } from "./types.ts";

/** Numbers fields in place as Iceberg does: all siblings, then what is inside each. Returns the last id. */
export function assignFieldIds(fields: Field[], lastId = 0): number {
  for (const [index, field] of fields.entries()) field.id = lastId + index + 1;
  return fields.reduce((last, field) => assignFieldIds(childrenOf(field.type), last), lastId + fields.length);
}
