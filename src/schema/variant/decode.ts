import { isUtf8 } from "node:buffer";
import { badInput, type LakeproofError, unsupported } from "../../base/error.ts";
import { STRING } from "../types.ts";
import {
  BASIC_TYPES,
  METADATA_VERSION,
  MOST_VARIANT_DEPTH,
  MOST_VARIANT_DIGITS,
  PRIMITIVES,
  type Scalar,
  TRUE_ID,
  tooDeep,
  VARIANT_NULL,
  type Variant,
} from "./value.ts";

export function invalidVariant(reason: string): LakeproofError {
  return badInput(`A variant is invalid: ${reason}. The file is damaged, or its writer has a fault.`);
}

/** A copy, since V8 takes far longer to give a small array a `buffer` to share. */
function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes);
}

function unsignedAt(bytes: Buffer, start: number, width: number): number {
  if (start + width > bytes.length) throw invalidVariant("it is cut short");
  return width === 1 ? bytes[start]! : bytes.readUIntLE(start, width);
}

function signedAt(bytes: Buffer, start: number, width: number): bigint {
  if (width < 8) return BigInt(bytes.readIntLE(start, width));
  if (width === 8) return bytes.readBigInt64LE(start);
  return (bytes.readBigInt64LE(start + 8) << 64n) | bytes.readBigUInt64LE(start);
}

function textAt(bytes: Buffer, start: number, end: number): string {
  const text = bytes.toString("utf8", start, end);
  if (text.includes("\ufffd") && !isUtf8(bytes.subarray(start, end)))
    throw invalidVariant("it holds text that is not UTF-8");
  return text;
}

/** The dictionary of keys in the metadata that `stored` starts with, and that metadata's length. */
export function decodeMetadata(stored: Uint8Array): { keys: string[]; length: number } {
  const bytes = bufferOf(stored);
  const header = unsignedAt(bytes, 0, 1);
  if ((header & 15) !== METADATA_VERSION)
    throw unsupported(`A variant has version ${header & 15}, and lakeproof reads ${METADATA_VERSION}.`);
  const width = (header >> 6) + 1;
  const count = unsignedAt(bytes, 1, width);
  const texts = 1 + (count + 2) * width;
  // VariantShredding.md itself writes an empty dictionary without its one offset.
  if (count === 0) return { keys: [], length: texts };
  const startOf = (index: number) => texts + unsignedAt(bytes, 1 + (index + 1) * width, width);
  const length = startOf(count);
  if (length > bytes.length) throw invalidVariant("its metadata is cut short");
  // Where each character is one byte, the keys are slices of a single text.
  const all = bytes.toString("utf8", texts, length);
  const isAscii = all.length === length - texts && !all.includes("\ufffd");
  const keys: string[] = [];
  for (let index = 0; index < count; index++) {
    const start = startOf(index);
    const end = startOf(index + 1);
    if (start > end || end > length) throw invalidVariant("the offsets of its keys are out of order");
    keys.push(isAscii ? all.slice(start - texts, end - texts) : textAt(bytes, start, end));
  }
  return { keys, length };
}

class ValueDecoder {
  readonly #bytes: Buffer;
  readonly #keys: string[];
  /** Counting down keeps offsets that all lead to the same bytes from making a huge value of a small one. */
  #unreadBytes: number;

  constructor(bytes: Buffer, keys: string[], start = 0) {
    this.#bytes = bytes;
    this.#keys = keys;
    this.#unreadBytes = bytes.length - start;
  }

  #claim(start: number, end: number): void {
    if (end > this.#bytes.length) throw invalidVariant("it is cut short");
    this.#unreadBytes -= end - start;
    if (this.#unreadBytes < 0) throw invalidVariant("its values overlap");
  }

  #primitive(id: number, start: number): Scalar {
    const bytes = this.#bytes;
    const [type, width] = PRIMITIVES[id] ?? [];
    if (!type) throw unsupported(`A variant holds a value of type ${id}, which lakeproof does not know.`);
    if (width === undefined) {
      const end = start + 4 + unsignedAt(bytes, start, 4);
      this.#claim(start, end);
      const isText = type.kind === "string";
      return { type, literal: isText ? textAt(bytes, start + 4, end) : bytes.subarray(start + 4, end) };
    }
    this.#claim(start, start + width + Number(type.kind === "decimal"));
    switch (type.kind) {
      case "null":
        return VARIANT_NULL;
      case "boolean":
        return { type, literal: id === TRUE_ID };
      case "float":
        return { type, literal: width === 8 ? bytes.readDoubleLE(start) : bytes.readFloatLE(start) };
      case "uuid":
        return { type, literal: bytes.subarray(start, start + width) };
      case "decimal": {
        const scale = bytes[start]!;
        if (scale > MOST_VARIANT_DIGITS) throw invalidVariant(`a decimal has a scale of ${scale}`);
        return { type: { ...type, scale }, literal: signedAt(bytes, start + 1, width) };
      }
      default:
        return { type, literal: signedAt(bytes, start, width) };
    }
  }

  #collection(isObject: boolean, header: number, start: number, depth: number): Variant {
    if (depth >= MOST_VARIANT_DEPTH) throw tooDeep();
    const bytes = this.#bytes;
    const offsetWidth = (header & 3) + 1;
    const idWidth = isObject ? ((header >> 2) & 3) + 1 : 0;
    const countWidth = header & (isObject ? 16 : 4) ? 4 : 1;
    const count = unsignedAt(bytes, start, countWidth);
    const ids = start + countWidth;
    const offsets = ids + count * idWidth;
    const values = offsets + (count + 1) * offsetWidth;
    this.#claim(start, values);
    const elements: Variant[] = [];
    for (let index = 0; index < count; index++)
      elements.push(
        this.read(values + unsignedAt(bytes, offsets + index * offsetWidth, offsetWidth), depth + 1),
      );
    if (!isObject) return elements;
    const object = new Map<string, Variant>();
    for (let index = 0; index < count; index++) {
      const key = this.#keys[unsignedAt(bytes, ids + index * idWidth, idWidth)];
      if (key === undefined) throw invalidVariant("a key is missing from its metadata");
      if (object.has(key)) throw invalidVariant(`an object has the key ${JSON.stringify(key)} twice`);
      object.set(key, elements[index]!);
    }
    return object;
  }

  read(start: number, depth: number): Variant {
    this.#claim(start, start + 1);
    const basicType = this.#bytes[start]! & 3;
    const header = this.#bytes[start]! >> 2;
    if (basicType === BASIC_TYPES.primitive) return this.#primitive(header, start + 1);
    if (basicType !== BASIC_TYPES.shortString)
      return this.#collection(basicType === BASIC_TYPES.object, header, start + 1, depth);
    this.#claim(start + 1, start + 1 + header);
    return { type: STRING, literal: textAt(this.#bytes, start + 1, start + 1 + header) };
  }
}

/** Checks every offset and length. Binary values are views of `bytes`. */
export function decodeValue(bytes: Uint8Array, keys: string[]): Variant {
  return new ValueDecoder(bufferOf(bytes), keys).read(0, 0);
}

/** Takes a literal of the type apart. */
export function decodeVariant(literal: Uint8Array): Variant {
  const bytes = bufferOf(literal);
  const { keys, length } = decodeMetadata(bytes);
  return new ValueDecoder(bytes, keys, length).read(length, 0);
}
