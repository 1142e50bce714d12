import { Workspace } from "../../batch/workspace.ts";
import { LakeproofError } from "../../schema/error.ts";
import type { Digest } from "../../verify/digest.ts";
import { rowCountOf } from "../../verify/expected.ts";
import { inverseOf, keysOf } from "../../verify/key.ts";
import { MOST_LEDGER_ROWS } from "../../verify/ledger.ts";
import { MOST_PAIRED_ROWS } from "../../verify/pairing.ts";
import { compareByContent } from "./match-content.ts";
import { type Comparison, compareCells, digestBoth, type Subject } from "./passes.ts";

/** With more strays than this share of the rows, it is the key that was damaged. */
const MOST_STRAY_SHARE = 0.01;
/** A row that is lost or stray weighs as much as this share of its cells. */
const ROW_WEIGHT = 1 / 3;

export interface Digests {
  by: "digest";
  expected: Digest;
  found: Digest;
}

export type Outcome = (Comparison & { key?: string }) | Digests;

function strayCountOf({ findings, doubled }: Comparison): number {
  return findings.extraCount + doubled.count;
}

/** Any matching of rows overstates the damage, if anything, so the one with the least is the truest. */
function damageOf(comparison: Comparison): number {
  const { columns } = comparison.findings;
  const cells = columns.reduce((sum, { differenceCount }) => sum + differenceCount, 0);
  return (
    cells + (comparison.lost.count + strayCountOf(comparison)) * Math.max(columns.length * ROW_WEIGHT, 1)
  );
}

function leastDamaged<Kind extends Comparison>(comparisons: Kind[]): Kind {
  return comparisons.reduce((best, other) => (damageOf(other) < damageOf(best) ? other : best));
}

/** The place among the pairs of a key that leads back to row numbers. One that may suffer a loss comes last. */
function chooseKey({ pool, rows, pairs }: Subject): number | undefined {
  if (rows.lines || rowCountOf(rows.tables) > MOST_LEDGER_ROWS) return undefined;
  const workspace = new Workspace(pool.kernels);
  const usable = keysOf(rows.tables)
    .map((name) => pairs.findIndex(({ expected }) => expected.name === name))
    .filter((place) => place >= 0 && inverseOf(workspace, rows.tables, pairs[place]!.expected.name));
  return usable.find((place) => pairs[place]!.accepted.length === 0) ?? usable[0];
}

function undecidedError(names: string[]): LakeproofError {
  return new LakeproofError(
    `Column ${names.join(", ")} differs, but the rows cannot be matched to tell whether the accepted losses explain it. ` +
      "Generate and verify with --row-id NAME, which gives them a key.",
  );
}

/** Digests tell whether anything differs, and in which columns. The order of the rows or their content tells where. */
async function matchWithoutKey(subject: Subject): Promise<Outcome> {
  const { rows, pairs } = subject;
  const { expected, found } = await digestBoth(subject);
  const digests: Digests = { by: "digest", expected, found };
  const isCountRight = found.rowCount === expected.rowCount;
  const isIntact = (column: number) => found.columns[column] === expected.columns[column];
  if (isCountRight && found.rows === expected.rows && pairs.every((_, column) => isIntact(column)))
    return digests;

  const mostRows = Math.max(found.rowCount, expected.rowCount);
  const linesAreRows = expected.rowCount === rowCountOf(rows.tables);
  const tried: Comparison[] = [];
  const sure: Comparison[] = [];
  if (linesAreRows && mostRows <= MOST_LEDGER_ROWS) {
    const inOrder = await compareCells(subject, { by: "order" });
    const counts = inOrder.findings.columns.map(({ differenceCount }) => differenceCount);
    const keepsIntact = counts.every((count, column) => count === 0 || !isIntact(column));
    if (damageOf(inOrder) === 0 || (isCountRight && keepsIntact && Math.max(...counts) < mostRows / 100))
      return inOrder;
    tried.push(inOrder);
    const isFailing = (column: number) => counts[column]! >= mostRows / 2;
    if (keepsIntact && !pairs.every((_, column) => isFailing(column))) sure.push(inOrder);
  }
  if (linesAreRows && mostRows <= MOST_PAIRED_ROWS) {
    const intact = pairs.filter((_, column) => isIntact(column));
    const byContent = await compareByContent(subject, found.rowCount, intact);
    tried.push(...byContent);
    sure.push(...byContent.filter(({ isGuess, lost }) => !isGuess && lost.count === 0));
  }

  const candidates = mostRows <= MOST_PAIRED_ROWS ? tried : sure;
  const best = candidates.length > 0 ? leastDamaged(candidates) : undefined;
  if (best && (damageOf(best) === 0 || sure.includes(best))) return best;
  const differing = pairs.filter((_, column) => !isIntact(column));
  if (isCountRight && differing.length > 0 && differing.every(({ accepted }) => accepted.length > 0)) {
    throw undecidedError(differing.map((pair) => pair.expected.name));
  }
  return best ?? digests;
}

/** Compares the target with the expected rows, in the way that suits them best. */
export async function matchRows(subject: Subject): Promise<Outcome> {
  const column = chooseKey(subject);
  if (column === undefined) return matchWithoutKey(subject);
  const { expected, accepted } = subject.pairs[column]!;
  const byKey = { ...(await compareCells(subject, { by: "key", column })), key: expected.name };
  const tolerance = accepted.length > 0 ? 0 : byKey.foundCount * MOST_STRAY_SHARE;
  if (byKey.lost.count === 0 || strayCountOf(byKey) <= tolerance) return byKey;
  const other = await matchWithoutKey(subject);
  return other.by === "digest" ? byKey : leastDamaged([byKey, other]);
}
