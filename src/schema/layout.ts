import type { PrimitiveType } from "./types.ts";

/** Any number of this many digits fits in 64 bits. */
export const INT64_DIGITS = 18;
const INT128_DIGITS = 38;
export const UUID_BYTES = 16;

/** Bytes a value in memory, or `undefined` where values vary in length. Numbers are little-endian. */
export function widthOf(type: PrimitiveType): number | undefined {
  switch (type.kind) {
    case "null":
    case "boolean":
      return 1;
    case "int":
      return type.bits === 64 ? 8 : 4;
    case "float":
      return type.bits / 8;
    case "decimal":
      if (type.precision <= INT64_DIGITS) return 8;
      return type.precision <= INT128_DIGITS ? 16 : 32;
    case "date":
      return 4;
    case "time":
    case "timestamp":
    case "duration":
      return 8;
    case "uuid":
      return 16;
    // Months (int32), days (int32), nanoseconds (int64).
    case "interval":
      return 16;
    case "fixed":
      return type.length;
    case "string":
    case "enum":
    case "json":
    case "binary":
    case "bson":
    case "geometry":
    case "geography":
      return undefined;
  }
}

/** How values compare: as little-endian integers, as IEEE floats, false before true, or byte by byte without sign. */
export type Order = "signed" | "unsigned" | "float" | "flag" | "bytes";

/** `undefined` for the types that have no order. */
export function orderOf(type: PrimitiveType): Order | undefined {
  switch (type.kind) {
    case "int":
      return type.signed ? "signed" : "unsigned";
    case "decimal":
    case "date":
    case "time":
    case "timestamp":
    case "duration":
      return "signed";
    case "float":
      return "float";
    case "boolean":
      return "flag";
    case "string":
    case "enum":
    case "json":
    case "binary":
    case "bson":
    case "uuid":
    case "fixed":
      return "bytes";
    case "null":
    case "interval":
    case "geometry":
    case "geography":
      return undefined;
  }
}

/** The fewest bytes of two's complement that hold every decimal of this precision. */
export function decimalByteLength(precision: number): number {
  const bitsWithSign = (10n ** BigInt(precision) - 1n).toString(2).length + 1;
  return Math.ceil(bitsWithSign / 8);
}
