import { isText } from "../../schema/types.ts";
import type { ChangingParent } from "../changes/changes.ts";
import { numberedRows } from "../changes/timeline.ts";
import type { Bounds, Column, Shaped, ValueKinds } from "../dataset.ts";
import type { Facts, FactsOf } from "./kind.ts";
import { exactly, OFFSET_BYTES, sum, type ValueSize } from "./sizes.ts";

/** From the position `first` on, each parent in turn gets a run of so many positions. */
export interface Groups extends Bounds {
  first: bigint;
}

/** `round` divides and takes halves away from 0. */
export type Operator = "+" | "-" | "*" | "/" | "%" | "round";
export type Term = bigint | { input: number } | { operator: Operator; left: Term; right: Term };

declare module "../dataset.ts" {
  interface ValueKinds {
    /** The value of `key` in one of its table's rows or, for an orphan, in one of the rows that would follow them. */
    reference: {
      key: Column;
      table: string;
      firstRow: number;
      rowCount: number;
      orphans?: { ratio: number; rowCount: number };
      /** Picks among the rows before its own. The first has none, and is null or else its own parent. */
      tree?: { hasNullRoot: boolean };
      groups?: Groups;
      /** Set where both tables have changes. `rowCount` is then that of batch 0. */
      changing?: ChangingParent;
    } & Shaped;
    /** The values of a column that shares a foreign key's random streams, and so its picks. */
    companion: { column: Column };
    /** `step` times the position's number within its group, from 1. */
    groupNumbers: { groups: Groups; step: bigint };
    /** Arithmetic on the stored integers of siblings, whose results stay within the bounds. Null where one of them is. */
    formula: { term: Term; inputs: Column[] } & Bounds<bigint>;
    /** Joins constants and the text of siblings. Null where one of them is. */
    template: { parts: (string | Column)[] };
    /** A sibling of the same type plus an amount, in stored integers. Null where the sibling is. */
    offset: { from: Column; step?: bigint } & Bounds<bigint> & Shaped;
  }
}

const NUMBER_TEXT_BYTES = 32;

function textSize(part: string | Column, facts: Facts): ValueSize {
  if (typeof part === "string") return exactly(Buffer.byteLength(part));
  const { typical, largest } = facts.sizeOfValues(part.field.type, part.values);
  if (isText(part.field.type)) return { typical, largest };
  // Bytes take two hex digits, and numbers and times a few characters more.
  return { typical: 2 * typical, largest: 2 * largest + NUMBER_TEXT_BYTES };
}

/** How many rows of the parent a foreign key can lead to, those that orphans stand for included. */
export function referableRows({ rowCount, orphans, changing }: ValueKinds["reference"]): number {
  return (changing ? numberedRows(changing.parent) : rowCount) + (orphans?.rowCount ?? 0);
}

export const DERIVED: FactsOf<
  "reference" | "companion" | "groupNumbers" | "formula" | "template" | "offset"
> = {
  reference: {
    edges: "never",
    distinctCount: ({ orphans, rowCount }) => (orphans ? 0n : BigInt(rowCount)),
    size: ({ key }, _, facts) => facts.sizeOfValues(key.field.type, key.values),
    bounds: (values, _, facts) =>
      facts.boundsOf(values.key.values, BigInt(values.firstRow + referableRows(values))),
    inputs: ({ key }) => [key],
  },
  companion: {
    edges: "never",
    size: ({ column }, type, facts) => facts.sizeOfValues(type, column.values),
    bounds: ({ column }, positionCount, facts) => facts.boundsOf(column.values, positionCount),
    inputs: ({ column }, facts) => facts.inputsOf(column.values),
  },
  groupNumbers: { bounds: ({ groups, step }) => ({ min: step, max: BigInt(groups.max) * step }) },
  formula: { edges: "never", bounds: ({ min, max }) => ({ min, max }), inputs: ({ inputs }) => inputs },
  template: {
    edges: "onRequest",
    size: ({ parts }, _, facts) =>
      sum([exactly(OFFSET_BYTES), ...parts.map((part) => textSize(part, facts))]),
    inputs: ({ parts }) => parts.filter((part) => typeof part !== "string"),
  },
  offset: {
    edges: "never",
    bounds({ from, min, max }, positionCount, facts) {
      const start = facts.boundsOf(from.values, positionCount);
      return { min: start.min + min, max: start.max + max };
    },
    inputs: ({ from }) => [from],
  },
};
