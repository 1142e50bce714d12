import { isNumber } from "../../schema/types.ts";
import { doubleOf } from "../cells/values.ts";
import { LOSSES, lossText } from "../losses/registry.ts";
import type { Diagnosis, JudgedCell } from "./diagnose.ts";
import { type CellExample, MOST_EXAMPLES } from "./report.ts";
import { showDifference } from "./show.ts";

/** A number that is off by more than this share of itself is not merely rounded. */
const FAR_SHARE = 0.01;

function isFarOff({ difference: { expected, found } }: JudgedCell): boolean {
  if (!found || ![expected, found].every(({ type, literal }) => isNumber(type) && literal !== null))
    return false;
  return !(Math.abs(doubleOf(found) - doubleOf(expected)) <= Math.abs(doubleOf(expected)) * FAR_SHARE);
}

/** What no loss explains is worst, then a changed value, and then a changed type. */
function severityOf({ losses }: JudgedCell): number {
  if (!losses) return 2;
  return Number(losses.some(({ name }) => LOSSES.get(name)!.alter));
}

/** Cells of one category differ in the same way, so one example stands for them all. */
function categoryOf(cell: JudgedCell): string {
  const { expected, found, path } = cell.difference;
  const losses = cell.losses?.map(lossText).sort();
  return JSON.stringify([losses, path, expected.literal === null, found?.literal === null, isFarOff(cell)]);
}

/** One cell of each category, and then more of the worst. The worst come first, and among equals the rarest. */
export function tellingExamples({ cells }: Diagnosis): CellExample[] {
  const byCategory = new Map<string, JudgedCell[]>();
  for (const cell of cells)
    byCategory.set(categoryOf(cell), [...(byCategory.get(categoryOf(cell)) ?? []), cell]);
  const categories = [...byCategory.values()].sort(
    (first, second) => severityOf(second[0]!) - severityOf(first[0]!) || first.length - second.length,
  );
  const ranked = categories.flat();
  const chosen = [...new Set([...categories.map(([first]) => first!), ...ranked])].slice(0, MOST_EXAMPLES);
  return ranked
    .filter((cell) => chosen.includes(cell))
    .map(({ row, difference }) => ({
      row,
      path: difference.label,
      ...showDifference(difference.expected, difference.found),
    }));
}
