import { childrenOf } from "../../schema/traverse.ts";
import { type DataType, type Literal, TICKS_PER_SECOND } from "../../schema/types.ts";

export const MOST_DECIMAL_DIGITS = 38;
/** Statistics and Java's readers count milliseconds in 64 bits. */
const MOST_SECONDS = 2n ** 63n / 1000n;

/**
 * Whether ORC can hold a value, at any depth. It stores a time before 1970 with the next second if it has a
 * millisecond or more of fraction, so that the last 999 milliseconds of 1969 would read as the first of 1970.
 */
export function canHold(type: DataType, literal: Literal): boolean {
  if (literal === null) return true;
  const items = literal as Literal[];
  switch (type.kind) {
    case "timestamp": {
      const ticks = literal as bigint;
      if (type.unit === "s") return ticks >= -MOST_SECONDS && ticks <= MOST_SECONDS;
      return ticks >= 0n || ticks * 1000n < -999n * TICKS_PER_SECOND[type.unit];
    }
    case "list":
      return items.every((item) => canHold(type.element.type, item));
    case "map":
      return items.every((entry) => canHold({ kind: "struct", fields: childrenOf(type) }, entry));
    case "struct":
      return type.fields.every((field, index) => canHold(field.type, items[index]!));
    default:
      return true;
  }
}
