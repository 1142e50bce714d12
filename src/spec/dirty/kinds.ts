import type { Literal } from "../../schema/types.ts";

/** A seed picks among these in order, so a new kind goes last. */
export const DIRTY_KINDS = [
  "text-in-number",
  "impossible-date",
  "null-in-required",
  "out-of-range",
  "repeated-key",
  "orphan",
  "short-row",
  "long-row",
  "broken-quotes",
  "broken-json",
  "invalid-utf8",
] as const;

export type DirtyKind = (typeof DIRTY_KINDS)[number];

/** What becomes of one top-level cell, in any format. */
export type CellChange =
  | { action: "null" }
  | { action: "replace"; value: Literal }
  /** A foreign key picks among so many keys past those of its parent. */
  | { action: "orphan"; rowCount: number }
  /** Every cell is that of an earlier, clean row. */
  | { action: "repeat" };

/** What becomes of one field of a line of text. */
export type TextChange =
  /** A string in place of the value, quoted as the format needs. */
  | { action: "spell"; text: string; encoding?: "latin1" }
  /** These characters in place of the value, as they are. */
  | { action: "overwrite"; text: string }
  | { action: "drop" }
  /** A further field after this one. */
  | { action: "extend"; text: string }
  /** These characters after the value, as they are. */
  | { action: "append"; text: string };

/** One way to spoil a row. */
export interface Fault {
  kind: DirtyKind;
  /** The name of the top-level column, unless the whole row is concerned. */
  column?: string;
  cell?: CellChange;
  text?: TextChange;
}

/** Which rows of a table are dirty, which no format changes, and the faults that they can get. Plain data. */
export interface Dirt {
  seed: bigint;
  /** Keys the random streams, with the seed. */
  streamPath: string[];
  share: number;
  /** Set where rows may be repeated, so that each has a clean one before it. */
  keepsFirstRow: boolean;
  faults: Fault[];
}

/** The dirt that a spec asks for, with every fault that some format could hold. */
export interface WantedDirt extends Dirt {
  /** Set if the spec lists them. */
  kinds?: DirtyKind[];
}

export function kindsOf({ faults }: Pick<Dirt, "faults">): DirtyKind[] {
  return DIRTY_KINDS.filter((kind) => faults.some((fault) => fault.kind === kind));
}
