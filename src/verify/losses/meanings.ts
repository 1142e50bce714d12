import { isUtf8 } from "node:buffer";
import {
  type DataType,
  INT64,
  isBinary,
  isInstant,
  isNumber,
  isText,
  SECONDS_PER_DAY,
} from "../../schema/types.ts";
import { convert, hasZone, isBytes, parsedAs, spellingOf, type Value } from "../cells/values.ts";
import { acrossText, type BulkChange, parsedAsTimes, storedAs } from "./in-bulk.ts";
import type { Loss } from "./loss.ts";

// Changes of type after which every digit is still there, but an engine reads something else.

function isTemporal(type: DataType): boolean {
  return isInstant(type) || type.kind === "time";
}

/** The same reading of the clock, as an instant in UTC or as a local time. */
function withZone({ type, literal }: Value, utc: boolean): Value | undefined {
  if (literal === null || !isTemporal(type) || hasZone(type) === utc) return undefined;
  if ("utc" in type) return { type: { ...type, utc }, literal };
  return { type: { kind: "timestamp", unit: "s", utc }, literal: (literal as bigint) * SECONDS_PER_DAY };
}

function storedWithZone(utc: boolean): BulkChange {
  return storedAs((type) => ("utc" in type ? { ...type, utc } : type));
}

export const MEANING_LOSSES: Record<string, Loss> = {
  "zone-dropped": {
    suits: hasZone,
    restore: (_, found) => withZone(found, true),
    inBulk: storedWithZone(false),
    describe: () => "time zone dropped, which leaves a local time",
  },
  "zone-added": {
    suits: (type) => isTemporal(type) && !hasZone(type),
    restore: (_, found) => withZone(found, false),
    inBulk: storedWithZone(true),
    describe: () => "time zone added, which takes a local time or a date for one in UTC",
  },
  "text-as-bytes": {
    suits: isText,
    restore({ type }, found) {
      const { literal } = found;
      const isReadable = isBinary(found.type) && literal instanceof Uint8Array && isUtf8(literal);
      return isReadable ? { type, literal: Buffer.from(literal).toString() } : undefined;
    },
    inBulk: storedAs(() => ({ kind: "binary" })),
    describe: () => "text turned into bytes",
  },
  "text-parsed": {
    suits: isText,
    restore(expected, found) {
      if (found.literal === null || isText(found.type) || isBytes(found.type)) return undefined;
      // "TRUE" and "2024-01-01 10:00" say no more than their values, but "007" does.
      const mayBeRespelled = typeof expected.literal === "string" && !isNumber(found.type) && !found.parts;
      const isSame = mayBeRespelled && parsedAs(found.type, expected.literal as string) === found.literal;
      return isSame ? expected : { type: expected.type, literal: spellingOf(found) };
    },
    inBulk: parsedAsTimes,
    restoreInBulk: acrossText,
    describe: () => "text turned into the number or other value that it spells",
  },
  "as-text": {
    suits: (type) => !isText(type),
    restore({ type }, found) {
      const literal = typeof found.literal === "string" ? parsedAs(type, found.literal) : undefined;
      return literal === undefined ? undefined : { type, literal };
    },
    restoreInBulk: acrossText,
    describe: () => "turned into text",
  },
  "bytes-as-text": {
    suits: isBinary,
    restore: ({ type }, { literal }) =>
      typeof literal === "string" ? { type, literal: Buffer.from(literal) } : undefined,
    describe: () => "bytes taken for text in UTF-8",
  },
  "as-number": {
    suits: (type) => isTemporal(type) || type.kind === "boolean",
    restore({ type }, found) {
      const stored = isNumber(found.type) ? convert(found, INT64) : undefined;
      if (typeof stored !== "bigint") return undefined;
      if (type.kind !== "boolean") return { type, literal: stored };
      return stored === 0n || stored === 1n ? { type, literal: stored === 1n } : undefined;
    },
    inBulk: storedAs((type) => (isTemporal(type) ? INT64 : type)),
    describe: () => "turned into the number that stores it",
  },
};
