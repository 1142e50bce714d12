import type { DataType } from "../../schema/types.ts";
import type { Bounds, Column, Values } from "../dataset.ts";
import type { ValueSize } from "./sizes.ts";

/** Distinct values are numbered by 64-bit indices, so no source offers more than this. */
export const MOST_DISTINCT = 2n ** 63n;

/** The functions of facts.ts. A kind is handed them, to ask about the values that it is made of. */
export interface Facts {
  distinctCount(column: Column): bigint;
  distinguishingField(fields: Column[]): Column | undefined;
  sizeOfValues(type: DataType, values: Values): ValueSize;
  boundsOf(values: Values, positionCount: bigint): Bounds<bigint>;
  inputsOf(values: Values): Column[];
}

/** What can be told of one kind of values without making them. A kind leaves out what does not apply to it. */
export interface KindFacts<Own = Values> {
  /**
   * Whether edge values may replace these: "never" where they would break what the values promise, and "onRequest"
   * for text of a stated form, which only the column's own "edges" may break.
   */
  edges?: "never" | "onRequest";
  /** How many different values the generator can number. */
  distinctCount?(values: Own, type: DataType, facts: Facts): bigint;
  /** Asked only for a type whose values vary in length. */
  size?(values: Own, type: DataType, facts: Facts): ValueSize;
  /** The stored integers that the positions below `positionCount` stay within. */
  bounds?(values: Own, positionCount: bigint, facts: Facts): Bounds<bigint>;
  /** The other columns that the values are made from. */
  inputs?(values: Own, facts: Facts): Column[];
  /** The columns inside a value that is made field by field. */
  inner?(values: Own): Column[];
}

export type FactsOf<Kinds extends Values["kind"]> = {
  [Kind in Kinds]: KindFacts<Extract<Values, { kind: Kind }>>;
};

export function countWords(symbols: number, length: number): bigint {
  return BigInt(symbols) ** BigInt(Math.min(length, 64));
}

export function spanning(integers: bigint[]): Bounds<bigint> {
  const sorted = integers.toSorted((first, second) => Number(first - second));
  return { min: sorted[0] ?? 0n, max: sorted.at(-1) ?? 0n };
}
