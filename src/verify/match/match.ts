import { isDeepStrictEqual } from "node:util";
import { type LakeproofError, unsupported } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { sumBy } from "../../base/sum.ts";
import type { ColumnPair } from "../cells/columns.ts";
import type { Digest } from "../cells/digest.ts";
import { ordinalCountOf } from "../expected/expected.ts";
import { MOST_LEDGER_ROWS } from "./ledger.ts";
import { compareByContent } from "./match-content.ts";
import { MOST_PAIRED_ROWS } from "./pairing.ts";
import { type Comparison, compareCells, digestExpected, digestFound, type Subject } from "./passes.ts";
import { provesDamage } from "./proves-damage.ts";

/** Up to this share of the rows count as few. */
const FEW = 0.01;
/** A row that is lost or stray weighs as much as this share of its cells. */
const ROW_WEIGHT = 1 / 3;
/** One mistake in a filter explains any number of unfiltered rows, so each counts less than an extra or doubled row. */
const UNFILTERED_WEIGHT = 1 / 4;

export interface Digests {
  expected: Digest;
  found: Digest;
}

export type MatchResult = Comparison | Digests;

function strayCountOf({ findings, doubled }: Comparison): number {
  return findings.extraCount + findings.unfiltered.count * UNFILTERED_WEIGHT + doubled.count;
}

/** Any matching of rows overstates the damage, if anything, so the one with the least is the truest. */
function damageOf(comparison: Comparison): number {
  const { columns } = comparison.findings;
  const cells = sumBy(columns, ({ differenceCount }) => differenceCount);
  return (
    cells + (comparison.lost.count + strayCountOf(comparison)) * Math.max(columns.length * ROW_WEIGHT, 1)
  );
}

/** Between equals, to know a row for a copy says more than to call it extra. */
function leastDamaged<Kind extends Comparison>(comparisons: Kind[]): Kind {
  return comparisons.toSorted(
    (first, second) =>
      damageOf(first) - damageOf(second) || first.findings.extraCount - second.findings.extraCount,
  )[0]!;
}

/** The place among the pairs of a key that leads back to row numbers. One that may suffer a loss comes last. */
export function chooseKey({ rows, expected, pairs }: Subject): number | undefined {
  if (ordinalCountOf(rows) > MOST_LEDGER_ROWS) return undefined;
  const usable = rows.keys
    .map((name) => pairs.findIndex((pair) => pair.expected.name === name))
    .filter((place) => place >= 0 && expected.inverseOf(pairs[place]!.expected.name));
  return usable.find((place) => pairs[place]!.accepted.length === 0) ?? usable[0];
}

function undecidedError(names: string[]): LakeproofError {
  return unsupported(
    `Column ${names.join(", ")} differs, but the rows cannot be matched to tell whether the accepted losses explain it. ` +
      `Generate and verify with ${option("rowId", "NAME")}, which gives them a key.`,
  );
}

/** Whether rows that were taken in order must really be in order, since few cells differ beyond excuse. */
function confirmsOrder({ findings, lost }: Comparison, { pairs }: Subject, rowCount: number): boolean {
  const isPlausible = findings.columns.every(({ differenceCount, excused }, column) => {
    // Where a loss is accepted, rows out of order would differ instead of being excused.
    const excusedCount = sumBy([...excused], ([, count]) => count);
    const most = pairs[column]!.accepted.length > 0 ? excusedCount : Number.POSITIVE_INFINITY;
    return differenceCount <= Math.min(rowCount * FEW, most);
  });
  return isPlausible && lost.count === 0 && findings.extraCount === 0;
}

/** Digests tell whether anything differs, and in which columns. The order of the rows or their content tells where. */
async function matchWithoutKey(subject: Subject): Promise<MatchResult> {
  const { rows, pairs } = subject;
  const found = await digestFound(subject);
  const expected = await digestExpected(subject);
  const digests: Digests = { expected, found };
  // Without a column, nothing tells which rows are lost.
  if (isDeepStrictEqual(found, expected) || pairs.length === 0) return digests;
  const mostRows = Math.max(found.rowCount, ordinalCountOf(rows));
  // In delimited text, a value with a line break makes several lines of a row.
  if (expected.rowCount !== subject.expectedCount || mostRows > MOST_LEDGER_ROWS) return digests;

  const isIntact = (column: number) => found.columns[column] === expected.columns[column];
  const intact = pairs.filter((_, column) => isIntact(column));
  const inOrder = await compareCells(subject, { by: "order" });
  const agrees = inOrder.findings.columns.map(({ differenceCount }) => differenceCount === 0);
  const keepsIntact = agrees.every((isSame, column) => isSame || !isIntact(column));
  if (keepsIntact && confirmsOrder(inOrder, subject, mostRows)) return inOrder;

  const byContent = mostRows <= MOST_PAIRED_ROWS ? await compareByContent(subject, found, intact) : [];
  const best = leastDamaged([inOrder, ...byContent]);
  if (damageOf(best) === 0) return best;
  const differing = pairs.filter((pair) => !intact.includes(pair));
  const mayBeExcused =
    found.rowCount === expected.rowCount &&
    differing.length > 0 &&
    differing.every(({ accepted }) => accepted.length > 0);
  const isUndecided = mayBeExcused && !byContent.some(({ isGuess, lost }) => !isGuess && lost.count === 0);
  if (isUndecided && !(await provesDamage(subject, differing))) {
    throw undecidedError(differing.map((pair) => pair.expected.name));
  }
  return byContent.length > 0 || (keepsIntact && agrees.includes(true)) ? best : digests;
}

/** Whether it may be the key that was damaged, so that rows were missed or held against the wrong ones. */
function doubtsKey(comparison: Comparison, { accepted }: ColumnPair): boolean {
  const { lost, foundCount } = comparison;
  const strayCount = strayCountOf(comparison);
  if (lost.count === 0 || strayCount === 0) return false;
  return accepted.length > 0 || strayCount > foundCount * FEW || damageOf(comparison) > foundCount;
}

/** Compares the target with the expected rows, in the way that suits them best. */
export async function matchRows(subject: Subject): Promise<MatchResult> {
  const column = chooseKey(subject);
  if (column === undefined) return matchWithoutKey(subject);
  const byKey = await compareCells(subject, { by: "key", column });
  // Where the key is all there is, no other column could show that an unfiltered row is really another.
  if (subject.pairs.length === 1 && byKey.findings.unfiltered.count > 0) return byKey;
  // A wrong merge both loses rows and leaves deleted ones, with no harm to any key.
  if (subject.rows.state && subject.pairs[column]!.accepted.length === 0) return byKey;
  if (!doubtsKey(byKey, subject.pairs[column]!)) return byKey;
  const other = await matchWithoutKey(subject);
  return "finder" in other ? leastDamaged([byKey, other]) : byKey;
}
