import { sumBy } from "../../base/sum.ts";
import type { Joined } from "./passes.ts";
import { sampleSurplus } from "./sample-surplus.ts";

const SAMPLED_ROWS = 2000;
/** A column is shared if its overlap is at least this share of the median column's. */
const LEAST_RELATIVE_OVERLAP = 0.8;

/** The share of the smaller sample that the other holds too. Nothing if the column's few values were all missed. */
function overlapOf(first: Map<number, number>, second: Map<number, number>): number | undefined {
  if (first.size + second.size === 0) return undefined;
  const sizeOf = (counts: Map<number, number>) => sumBy([...counts.values()], (count) => count);
  const common = sumBy([...first], ([hash, count]) => Math.min(count, second.get(hash) ?? 0));
  return common / Math.max(Math.min(sizeOf(first), sizeOf(second)), 1);
}

/**
 * The columns in which the lost and the extra rows of a join mostly have the same values, and by which changed rows
 * can therefore be paired. There are none unless they are at least half of the columns.
 */
export async function sharedColumns(joined: Joined): Promise<number[]> {
  const { pairs } = joined.job;
  const { rows } = joined.result;
  const surplusCount = Math.max(rows.expected.unmatched.count, rows.found.unmatched.count);
  const { expected, found } = await sampleSurplus(joined, Math.min(SAMPLED_ROWS / surplusCount, 1));
  const overlaps = pairs.map((_, column) => overlapOf(expected[column]!, found[column]!));
  const known = overlaps.filter((overlap) => overlap !== undefined).sort((first, second) => first - second);
  const median = known[Math.floor(known.length / 2)];
  if (!median) return [];
  return [...pairs.keys()].filter((column) => (overlaps[column] ?? 0) >= median * LEAST_RELATIVE_OVERLAP);
}
