import type { Literal } from "../schema/types.ts";
import type { Comparison } from "./compare.ts";
import type { Answer, FoundRows } from "./readers/reader.ts";
import type { FindingKind } from "./types.ts";

export interface Failure {
  kind: FindingKind;
  /** What goes wrong, apart from the values. A failure with two symptoms may have two causes. */
  symptoms: string[];
  /** The reader's own words. */
  message?: string;
  /** The rows that should have come, with the query's columns, and those that came. */
  expected: Literal[][];
  found?: FoundRows;
  comparison?: Comparison;
  /** The control file shows it too. */
  isInControl?: boolean;
}

export interface Verdict {
  failure?: Failure;
  /** Something that the layout is not to blame for. */
  difference?: string;
  /** Rows came and were compared. */
  isChecked?: boolean;
  /** For a whole read: the values came back exactly, and in a type that filters can be written for. */
  takesFilters?: boolean;
}

export const HANGS = "hangs";
export const CHANGES_ROWS = "gives other rows";

export function failureWithoutRows(
  answer: Exclude<Answer, { kind: "rows" }>,
  expected: Literal[][],
): Failure {
  const { kind, message } = answer;
  if (kind === "malformed") return { kind: "wrong", symptoms: ["gives invalid values"], message, expected };
  if (kind === "hang") return { kind: "crash", symptoms: [HANGS], message, expected };
  if (kind === "crash") return { kind, symptoms: ["crashes"], message, expected };
  return { kind: "refusal", symptoms: ["refuses"], message, expected };
}
