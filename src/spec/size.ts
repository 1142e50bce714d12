import { widthOf } from "../schema/layout.ts";
import { childrenOf } from "../schema/traverse.ts";
import { type DataType, isNested, type Literal } from "../schema/types.ts";
import type { Bounds, Column, Values } from "./dataset.ts";

/** Bytes in memory for one value: on average, and at most. */
export interface ValueSize {
  typical: number;
  largest: number;
}

const OFFSET_BYTES = 4;
const DOCUMENT_BYTES = 64;
const IPV4_TEXT_BYTES = 15;

function sum(sizes: ValueSize[]): ValueSize {
  return {
    typical: sizes.reduce((total, size) => total + size.typical, 0),
    largest: sizes.reduce((total, size) => total + size.largest, 0),
  };
}

function exactly(bytes: number): ValueSize {
  return { typical: bytes, largest: bytes };
}

function oneOf(sizes: number[]): ValueSize {
  return {
    typical: sizes.reduce((total, size) => total + size, 0) / sizes.length,
    largest: sizes.reduce((largest, size) => Math.max(largest, size), 0),
  };
}

function repeated(length: Bounds, each: ValueSize): ValueSize {
  return {
    typical: OFFSET_BYTES + ((length.min + length.max) / 2) * each.typical,
    largest: OFFSET_BYTES + length.max * each.largest,
  };
}

function literalBytes(type: DataType, literal: Literal): number {
  if (!isNested(type)) {
    return (
      widthOf(type) ??
      OFFSET_BYTES + (literal === null ? 0 : Buffer.byteLength(literal as string | Uint8Array))
    );
  }
  const children = childrenOf(type);
  const items = (type.kind === "map" ? ((literal ?? []) as Literal[]).flat() : (literal ?? [])) as Literal[];
  return items.reduce<number>(
    (total, item, index) => total + literalBytes(children[index % children.length]!.type, item),
    OFFSET_BYTES,
  );
}

function sizeOfValues(type: DataType, values: Values): ValueSize {
  const width = isNested(type) ? undefined : widthOf(type);
  if (width !== undefined) return exactly(width);
  switch (values.kind) {
    case "characters":
      return repeated(
        values.length,
        oneOf([...values.chars].map((character) => Buffer.byteLength(character))),
      );
    case "bytes":
      return repeated(values.length, exactly(1));
    case "set":
    case "cycle":
      return oneOf(values.values.map((literal) => literalBytes(type, literal)));
    case "ipv4":
      return exactly(OFFSET_BYTES + IPV4_TEXT_BYTES);
    case "pool":
      return sizeOfValues(type, values.of);
    case "list":
      return repeated(values.length, sizeOf(values.element));
    case "map":
      return repeated(values.length, sum([sizeOf(values.key), sizeOf(values.value)]));
    case "struct":
      return sum(values.fields.map(sizeOf));
    default:
      return exactly(DOCUMENT_BYTES);
  }
}

export function sizeOf({ field, values }: Column): ValueSize {
  return sizeOfValues(field.type, values);
}
