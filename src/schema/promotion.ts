import { UUID_BYTES } from "./layout.ts";
import { ticksPerDay } from "./literal-time.ts";
import { isBinary, isShape, isText, type PrimitiveType, TICKS_PER_SECOND } from "./types.ts";

/** How stored values become those of another type. None changes a value: where one would, the read fails. */
export type Promotion =
  /** The same number in as many or more bytes, or the same bytes under another name. */
  | { kind: "keep" }
  /** Days, ticks or unscaled digits, times `multiplier`, over `divisor`. */
  | { kind: "rescale"; multiplier: bigint; divisor: bigint };

/** A promotion, or the reading of an integer of up to 32 bits as a double. */
export type Widening = Promotion | { kind: "toDouble" };

const KEEP: Promotion = { kind: "keep" };
export const UINT64_DIGITS = 20;

function rescale(from: bigint, to: bigint): Promotion {
  if (from === to) return KEEP;
  return from < to
    ? { kind: "rescale", multiplier: to / from, divisor: 1n }
    : { kind: "rescale", multiplier: 1n, divisor: from / to };
}

function fixedLengthOf(type: PrimitiveType): number | undefined {
  if (type.kind === "fixed") return type.length;
  return type.kind === "uuid" ? UUID_BYTES : undefined;
}

function keepsValues(from: PrimitiveType, to: PrimitiveType): boolean {
  if (isShape(to) && from.kind === "binary") return true;
  switch (to.kind) {
    case "int":
      // Iceberg has no finer time than microseconds, and stores a count of nanoseconds.
      if (from.kind === "time") return from.unit === "ns" && to.bits === 64 && to.signed;
      if (from.kind !== "int") return false;
      return from.signed === to.signed ? from.bits <= to.bits : to.signed && from.bits < to.bits;
    case "float":
      return from.kind === "float" && from.bits <= to.bits;
    case "decimal":
      if (from.kind === "int")
        return from.bits === 64 && !from.signed && to.scale === 0 && to.precision >= UINT64_DIGITS;
      return from.kind === "decimal" && from.scale === to.scale && from.precision <= to.precision;
    case "string":
      return isText(from);
    case "binary":
      return isText(from) || isBinary(from) || from.kind === "uuid";
    case "fixed":
    case "uuid":
      return fixedLengthOf(from) === fixedLengthOf(to);
    default:
      return from.kind === to.kind;
  }
}

/**
 * Iceberg's promotions, and the like for the types that Iceberg lacks; `undefined` where there is none. Units and
 * the UTC flag may differ, because INT96 and ORC do not record what a table's schema says of them.
 */
export function promotionOf(from: PrimitiveType, to: PrimitiveType): Promotion | undefined {
  if (from.kind === "date" && to.kind === "timestamp")
    return to.utc ? undefined : rescale(1n, ticksPerDay(to.unit));
  if ("unit" in from && "unit" in to && from.kind === to.kind) {
    return rescale(TICKS_PER_SECOND[from.unit], TICKS_PER_SECOND[to.unit]);
  }
  return keepsValues(from, to) ? KEEP : undefined;
}

/** The further promotions of Delta Lake's type widening: integers to doubles and decimals, and to more decimal places. */
export function wideningOf(from: PrimitiveType, to: PrimitiveType): Widening | undefined {
  if (from.kind === "int" && from.bits <= 32 && to.kind === "float" && to.bits === 64)
    return { kind: "toDouble" };
  if (to.kind !== "decimal" || (from.kind !== "int" && from.kind !== "decimal")) return undefined;
  const { precision, scale } =
    from.kind === "int" ? { precision: String(2n ** BigInt(from.bits)).length, scale: 0 } : from;
  if (to.scale < scale || to.precision - to.scale < precision - scale) return undefined;
  return { kind: "rescale", multiplier: 10n ** BigInt(to.scale - scale), divisor: 1n };
}
