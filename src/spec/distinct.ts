import type { DataType, Literal } from "../schema/types.ts";
import type { Bounds, Column, Values } from "./dataset.ts";

/** Distinct values are numbered by 64-bit indices, so no source offers more than this. */
export const MOST_DISTINCT = 2n ** 63n;
/** The bytes of a UUID before its version. */
export const UUID_FREE_BYTES = 6;
/** JSON and BSON documents and points differ in their first number. */
export const DOCUMENT_ID_DIGITS = 9;

const FLOAT_FORMATS = {
  16: { fractionBits: 10, smallestStep: 2 ** -24 },
  32: { fractionBits: 23, smallestStep: 2 ** -149 },
  64: { fractionBits: 52, smallestStep: Number.MIN_VALUE },
};

/** The multiples `first * step`, `(first + 1) * step`, … of a range, all of which its float type holds exactly. */
export function floatGrid(
  bits: 16 | 32 | 64,
  { min, max }: Bounds,
): { step: number; first: bigint; count: bigint } {
  const { fractionBits, smallestStep } = FLOAT_FORMATS[bits];
  const magnitude = Math.max(Math.abs(min), Math.abs(max));
  let step = smallestStep;
  while (magnitude / step >= 2 ** (fractionBits + 1)) step *= 2;
  const first = BigInt(Math.ceil(min / step));
  return { step, first, count: BigInt(Math.floor(max / step)) - first + 1n };
}

function spellingOf(literal: Literal): string {
  return Array.isArray(literal) ? JSON.stringify(literal.map(spellingOf)) : `${typeof literal}:${literal}`;
}

/** Each value once, in order, without null. */
export function distinctLiterals(literals: Literal[]): Literal[] {
  const distinct = new Map<Literal, Literal>();
  for (const literal of literals) {
    // A value file has up to millions, so only those that cannot be a key themselves are spelt out.
    if (literal !== null) distinct.set(typeof literal === "object" ? spellingOf(literal) : literal, literal);
  }
  return [...distinct.values()];
}

function countWords(symbols: number, length: number): bigint {
  return BigInt(symbols) ** BigInt(Math.min(length, 64));
}

/** How many of a form's first lists an index can pick the words of, and the phrases that this gives. */
export function numberedLists(form: string[][]): { listCount: number; count: bigint } {
  let listCount = 0;
  let count = 1n;
  for (const { length } of form) {
    if (count * BigInt(length) > MOST_DISTINCT) break;
    count *= BigInt(length);
    listCount++;
  }
  return { listCount, count };
}

function countOf(type: DataType, values: Values): bigint {
  switch (values.kind) {
    case "integers":
      return values.max - values.min + 1n;
    case "ipv4":
      return BigInt(values.max - values.min + 1);
    case "floats":
      return type.kind === "float" && values.decimals === undefined ? floatGrid(type.bits, values).count : 0n;
    case "booleans":
      return 2n;
    case "characters":
      return countWords(new Set(values.chars).size, values.length.max);
    case "bytes":
      return countWords(256, values.length.max);
    case "uuids":
      return countWords(256, UUID_FREE_BYTES);
    case "jsonDocuments":
    case "bsonDocuments":
    case "points":
      return countWords(10, DOCUMENT_ID_DIGITS - 1);
    case "set":
    case "cycle":
      return BigInt(distinctLiterals(values.values).length);
    case "struct": {
      const field = distinguishingField(values.fields);
      return field ? distinctCount(field) : 0n;
    }
    case "phrases":
      return numberedLists(values.forms[0]!).count;
    case "cardinality":
      return BigInt(values.size);
    case "reference":
      return values.orphans ? 0n : BigInt(values.rowCount);
    case "sequence":
    case "unique":
    case "template":
    case "pool":
    case "offset":
    case "list":
    case "map":
      return 0n;
  }
}

/** The field that keeps structs apart: of those that are never null, the one with the most values. */
export function distinguishingField(fields: Column[]): Column | undefined {
  const candidates = fields.filter((field) => field.nullRatio === 0);
  return candidates.toSorted((first, second) => Number(distinctCount(second) - distinctCount(first)))[0];
}

/**
 * How many different values the generator can number for this column, as it does for a map's keys.
 * 0 where it cannot. What `differsEverywhere` needs no numbering.
 */
export function distinctCount({ field, values }: { field: { type: DataType }; values: Values }): bigint {
  const count = countOf(field.type, values);
  return count < MOST_DISTINCT ? count : MOST_DISTINCT;
}

/** Whether no two positions that a run asks for have the same value. */
export function differsEverywhere(values: Values): boolean {
  if (values.kind !== "template")
    return values.kind === "unique" || (values.kind === "sequence" && values.step !== 0n);
  const inputs = values.parts.filter((part) => typeof part !== "string");
  return inputs.length === 1 && differsEverywhere(inputs[0]!.values);
}
