import { isText, type Literal, SECONDS_PER_DAY, TICKS_PER_SECOND } from "../../../src/schema/types.ts";
import type { Statistics } from "./statistics.ts";
import type { StoredLeaf } from "./written-file.ts";

const JULIAN_DAY_OF_EPOCH = 2_440_588n;

function bigEndian(bytes: Buffer, signed = true): bigint {
  const value = BigInt(`0x${bytes.toString("hex")}`);
  return signed ? BigInt.asIntN(bytes.length * 8, value) : value;
}

function halfFloat(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

/** The value that the hex of one plainly encoded value stands for. Text stays bytes. */
function decode({ type, physicalType }: StoredLeaf, hex: string): Literal {
  const bytes = Buffer.from(hex, "hex");
  switch (physicalType) {
    case "BOOLEAN":
      return bytes[0] === 1;
    case "INT32":
    case "INT64":
      return bigEndian(bytes.reverse(), type.kind !== "int" || type.signed);
    case "INT96": {
      const days = BigInt(bytes.readInt32LE(8)) - JULIAN_DAY_OF_EPOCH;
      return days * SECONDS_PER_DAY * TICKS_PER_SECOND.ns + bytes.readBigUInt64LE(0);
    }
    case "FLOAT":
      return bytes.readFloatLE();
    case "DOUBLE":
      return bytes.readDoubleLE();
    default:
      if (type.kind === "decimal") return bigEndian(bytes);
      return type.kind === "float" ? halfFloat(bytes.readUInt16LE()) : bytes;
  }
}

export function literalOfPlain(leaf: StoredLeaf, hex: string): Literal {
  const value = decode(leaf, hex);
  return isText(leaf.type) ? String(value) : value;
}

/** For statistics whose bounds a reader gave as the hex of their plain encoding. */
export function withDecodedBounds<Reported extends Statistics>(
  leaf: StoredLeaf,
  reported: Reported,
): Reported {
  const bound = (hex: Literal = null) => (hex === null ? null : decode(leaf, hex as string));
  return { ...reported, min: bound(reported.min), max: bound(reported.max) };
}
