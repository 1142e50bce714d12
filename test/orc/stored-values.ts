import { childrenOf } from "../../src/schema/traverse.ts";
import type { DataType, Field, Literal } from "../../src/schema/types.ts";

export interface ColumnSlots {
  type: DataType;
  path: string[];
  /** One for each value of the parent. */
  slots: Literal[];
}

/** What ORC's columns hold of these values of a field, in the order of the columns' ids. */
export function slotsOf({ name, type }: Field, slots: Literal[], parent: string[] = []): ColumnSlots[] {
  const path = [...parent, name];
  const values = slots.filter((slot) => slot !== null) as Literal[][];
  const entries = (type.kind === "struct" ? values : values.flat()) as Literal[][];
  const inner = childrenOf(type).flatMap((child, index) =>
    slotsOf(child, type.kind === "list" ? entries : entries.map((entry) => entry[index]!), path),
  );
  return [{ type, path, slots }, ...inner];
}

/** Orders text by its UTF-8 bytes. */
export function compareValues(first: Literal, second: Literal): number {
  if (typeof first === "string") return Buffer.compare(Buffer.from(first), Buffer.from(second as string));
  return Number(first! > second!) - Number(first! < second!);
}

/** Leaves nulls and NaN out. */
export function sortedValues(slots: Literal[]): Literal[] {
  return slots.filter((slot) => slot !== null && !Number.isNaN(slot)).sort(compareValues);
}
