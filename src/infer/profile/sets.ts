import { sumBy } from "../../base/sum.ts";
import { isText, type Literal } from "../../schema/types.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { statedLengths, writtenValue } from "../spec-values.ts";
import { FEW_VALUES, LEAST_SHARING_ROWS } from "./sketch.ts";
import type { ProfiledLeaf } from "./subject.ts";

// The only place where a value of the data becomes a value of the spec.

/** Rare numbers get no stand-ins, so a set of numbers must do for this share of the rows and of the values. */
const LEAST_COVERAGE = { rows: 0.95, values: 0.75 };

interface Entry {
  value: Literal;
  count: number;
}

function byValue(first: Entry, second: Entry): number {
  return first.value! < second.value! ? -1 : 1;
}

function standIns(counts: number[], shared: Entry[], { stated }: ProfiledLeaf): Entry[] {
  const { min, max } = statedLengths(stated);
  const taken = new Set(shared.map(({ value }) => value));
  const names = Array.from({ length: FEW_VALUES }, (_, index) =>
    `other${index + 1}`.padEnd(min, "_").slice(-max),
  );
  const free = names.filter((name) => !taken.has(name));
  return counts
    .toSorted((first, second) => second - first)
    .map((count, index) => ({ value: free[index]!, count }));
}

/** A set with weights, if the column has few values and enough rows share them. Rarer text gets stand-ins. */
export function setKeys(subject: ProfiledLeaf): ColumnSpec | undefined {
  const { profile, mostPerRow, stated } = subject;
  const { type, distinct, firstValues } = profile;
  if (distinct.level > 0 || distinct.counts.length > FEW_VALUES) return undefined;
  // All entries of one row's list may be the same value, and they count as one row.
  const leastCount = type.kind === "boolean" ? 1 : LEAST_SHARING_ROWS * mostPerRow;
  const shared: Entry[] = [];
  const rareCounts: number[] = [];
  for (const [index, count] of distinct.counts.entries()) {
    const value = firstValues.get(distinct.hashes[index]!);
    if (value !== undefined && count >= leastCount) shared.push({ value, count });
    else rareCounts.push(count);
  }
  if (shared.length === 0) return undefined;
  const hasStandIns = isText(type) && type.kind !== "json" && !stated.set;
  const isCovered =
    sumBy(shared, ({ count }) => count) >= LEAST_COVERAGE.rows * profile.count &&
    shared.length >= Math.floor(LEAST_COVERAGE.values * distinct.counts.length);
  if (!hasStandIns && !isCovered) return undefined;
  const entries = [...shared.sort(byValue), ...(hasStandIns ? standIns(rareCounts, shared, subject) : [])];
  const set = entries.map(({ value }) => writtenValue(type, value));
  return { set, weights: set.length > 1 ? entries.map(({ count }) => count) : undefined };
}
