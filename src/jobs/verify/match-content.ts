import { Workspace } from "../../batch/workspace.ts";
import type { ColumnPair } from "../../verify/columns.ts";
import { rowCountOf } from "../../verify/expected.ts";
import { keysOf } from "../../verify/key.ts";
import { Pairing, type PairingMode } from "../../verify/pairing.ts";
import { type Comparison, compareCells, pairRound, type Subject } from "./passes.ts";

export interface ContentComparison extends Comparison {
  /** Whether a row that differs may have been paired with the wrong one. */
  isGuess: boolean;
}

/**
 * Pairs the rows that are equal, and then the rest by the `intact` columns, by all but a key, by that key, or by
 * either half of the columns. Pairing too much can make changed cells of a lost row and an extra one, so it compares both ways.
 */
export async function compareByContent(
  subject: Subject,
  foundCount: number,
  intact: ColumnPair[],
): Promise<ContentComparison[]> {
  const { pool, rows, pairs } = subject;
  const expectedCount = rowCountOf(rows.tables);
  const pairing = new Pairing(new Workspace(pool.kernels), expectedCount, foundCount);
  await pairRound(subject, pairing, pairs, "first");
  const { pairedCount: equalCount, guessCount: harmlessGuesses } = pairing;
  let wentByHalves = false;

  async function compare(): Promise<ContentComparison> {
    const { ordinals, pairedCount } = pairing;
    if (pairedCount < foundCount) await pairRound(subject, pairing, pairs, "twin");
    const comparison = await compareCells(subject, { by: "content", ordinals: pairing.ordinals });
    pairing.restore(ordinals, pairedCount);
    return { ...comparison, isGuess: wentByHalves || pairing.guessCount > harmlessGuesses };
  }

  const strict = await compare();
  const keys = keysOf(rows.tables);
  const middle = Math.ceil(pairs.length / 2);
  async function pairBy(columns: ColumnPair[], mode: PairingMode): Promise<boolean> {
    const before = pairing.pairedCount;
    if (before < Math.min(expectedCount, foundCount) && columns.length > 0)
      await pairRound(subject, pairing, columns, mode);
    return pairing.pairedCount > before;
  }
  await pairBy(intact, "only");
  const key = pairs.find(({ expected }) => keys.includes(expected.name));
  if (key) {
    // A damaged key may be another row's, as after numbering from 1.
    if (!intact.includes(key))
      await pairBy(
        pairs.filter((pair) => pair !== key),
        "only",
      );
    await pairBy([key], "only");
  }
  for (const half of [pairs.slice(0, middle), pairs.slice(middle)]) {
    if (await pairBy(half, "only")) wentByHalves = true;
  }
  await pairBy(intact, "first");
  return pairing.pairedCount > equalCount ? [await compare(), strict] : [strict];
}
