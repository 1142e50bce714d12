import { shellWord } from "../../base/options.ts";
import type { ColumnReport, Matching, MergeExample, TableReport } from "./report.ts";

// What the text and the page say in the same words.

const MATCHINGS: Record<Matching, string> = {
  key: "matched by",
  order: "matched by their order",
  content: "matched by their content",
  digest: "compared by digests",
};

export function matchingOf({ matchedBy, key = "" }: TableReport): string {
  return `${MATCHINGS[matchedBy]} ${key}`.trimEnd();
}

export function eventsOf({ key, found, expected }: MergeExample): string {
  const event = ({ sequence, batch }: MergeExample["found"]) => `_seq ${sequence} of batch ${batch}`;
  return `${key} holds ${event(found)}${expected ? `, not ${event(expected)}` : ""}`;
}

/** The column passes only with all of them. */
export function acceptFlags({ name, causes }: ColumnReport): string[] {
  return causes.flatMap(({ loss }) => (loss ? `--accept ${shellWord(`${name}=${loss}`)}` : []));
}
