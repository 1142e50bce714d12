import { badValue } from "../../base/error.ts";
import { typeName } from "../type-syntax.ts";
import {
  BASIC_TYPES,
  compareKeys,
  FALSE_ID,
  isScalar,
  METADATA_VERSION,
  MOST_VARIANT_DEPTH,
  PRIMITIVES,
  type Scalar,
  sortedMembers,
  tooDeep,
  typeIdOf,
  type Variant,
} from "./value.ts";

const LONGEST_SHORT_STRING = 63;
const LARGEST_SMALL_COUNT = 255;
const SORTED_STRINGS = 1 << 4;

/** Each key's place in the metadata. */
type KeyIds = Map<string, number>;

/** Sizes come first, since a collection's offsets lie before its values and are as narrow as those allow. */
interface Sized {
  length: number;
  write(out: Buffer, start: number): void;
}

function widthFor(largest: number): number {
  return Math.max(1, Math.ceil((32 - Math.clz32(largest)) / 8));
}

function writeSigned(out: Buffer, value: bigint, start: number, width: number): void {
  if (width < 8) out.writeIntLE(Number(value), start, width);
  else out.writeBigInt64LE(BigInt.asIntN(64, value), start);
  if (width > 8) out.writeBigInt64LE(value >> 64n, start + 8);
}

function sizeBytes(id: number, content: string | Uint8Array): Sized {
  const length = Buffer.byteLength(content);
  const isShort = typeof content === "string" && length <= LONGEST_SHORT_STRING;
  const prefix = isShort ? 1 : 5;
  return {
    length: prefix + length,
    write(out, start) {
      out[start] = isShort ? (length << 2) | BASIC_TYPES.shortString : id << 2;
      if (!isShort) out.writeUint32LE(length, start + 1);
      if (typeof content === "string") out.write(content, start + prefix);
      else out.set(content, start + prefix);
    },
  };
}

function sizeScalar({ type, literal }: Scalar): Sized {
  const id = literal === false ? FALSE_ID : typeIdOf(type);
  if (id < 0) throw badValue(`A variant cannot hold a ${typeName(type)}.`);
  const width = PRIMITIVES[id]![1];
  if (width === undefined) return sizeBytes(id, literal as string | Uint8Array);
  const prefix = type.kind === "decimal" ? 2 : 1;
  return {
    length: prefix + width,
    write(out, start) {
      out[start] = id << 2;
      if (type.kind === "decimal") out[start + 1] = type.scale;
      if (typeof literal === "bigint") writeSigned(out, literal, start + prefix, width);
      else if (literal instanceof Uint8Array) out.set(literal, start + prefix);
      else if (width === 8) out.writeDoubleLE(literal as number, start + prefix);
      else if (width === 4) out.writeFloatLE(literal as number, start + prefix);
    },
  };
}

/** An object has `ids`, and an array has none. */
function sizeCollection(elements: Sized[], ids?: number[]): Sized {
  const count = elements.length;
  const valueBytes = elements.reduce((sum, { length }) => sum + length, 0);
  const offsetWidth = widthFor(valueBytes);
  const idWidth = ids ? widthFor(ids.reduce((most, id) => Math.max(most, id), 0)) : 0;
  const isLarge = Number(count > LARGEST_SMALL_COUNT);
  const countWidth = isLarge ? 4 : 1;
  const header = (ids ? (isLarge << 4) | ((idWidth - 1) << 2) : isLarge << 2) | (offsetWidth - 1);
  const prefix = 1 + countWidth + count * idWidth + (count + 1) * offsetWidth;
  return {
    length: prefix + valueBytes,
    write(out, start) {
      out[start] = (header << 2) | (ids ? BASIC_TYPES.object : BASIC_TYPES.array);
      let next = out.writeUIntLE(count, start + 1, countWidth);
      for (const id of ids ?? []) next = out.writeUIntLE(id, next, idWidth);
      let offset = 0;
      for (const element of elements) {
        next = out.writeUIntLE(offset, next, offsetWidth);
        element.write(out, start + prefix + offset);
        offset += element.length;
      }
      out.writeUIntLE(offset, next, offsetWidth);
    },
  };
}

function sizeValue(variant: Variant, ids: KeyIds): Sized {
  if (isScalar(variant)) return sizeScalar(variant);
  if (Array.isArray(variant)) return sizeCollection(variant.map((element) => sizeValue(element, ids)));
  const members = sortedMembers(variant);
  return sizeCollection(
    members.map((member) => sizeValue(member[1], ids)),
    members.map((member) => ids.get(member[0])!),
  );
}

function sizeMetadata(keys: string[]): Sized {
  const textBytes = keys.reduce((sum, key) => sum + Buffer.byteLength(key), 0);
  const width = widthFor(Math.max(textBytes, keys.length));
  const prefix = 1 + (keys.length + 2) * width;
  return {
    length: prefix + textBytes,
    write(out, start) {
      out[start] = METADATA_VERSION | (keys.length > 0 ? SORTED_STRINGS : 0) | ((width - 1) << 6);
      let next = out.writeUIntLE(keys.length, start + 1, width);
      let offset = 0;
      for (const key of keys) {
        next = out.writeUIntLE(offset, next, width);
        offset += out.write(key, start + prefix + offset);
      }
      out.writeUIntLE(offset, next, width);
    },
  };
}

function collectKeys(variant: Variant, keys: Set<string>, depth: number): void {
  if (isScalar(variant)) return;
  if (depth >= MOST_VARIANT_DEPTH) throw tooDeep();
  if (variant instanceof Map) for (const key of variant.keys()) keys.add(key);
  for (const inner of variant.values()) collectKeys(inner, keys, depth + 1);
}

/** A literal of the type. Its keys are sorted and its offsets narrow, so the same variant has the same bytes. */
export function encodeVariant(variant: Variant): Uint8Array {
  const used = new Set<string>();
  collectKeys(variant, used, 0);
  const keys = [...used].sort(compareKeys);
  const metadata = sizeMetadata(keys);
  const value = sizeValue(variant, new Map(keys.map((key, id) => [key, id])));
  const out = Buffer.allocUnsafe(metadata.length + value.length);
  metadata.write(out, 0);
  value.write(out, metadata.length);
  return out;
}
