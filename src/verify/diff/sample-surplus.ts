import { setImmediate as nextTurn } from "node:timers/promises";
import { RowClass } from "#kernels/verify";
import { take } from "../../batch/select.ts";
import type { FixedVector } from "../../batch/vector.ts";
import { Workspace } from "../../batch/workspace.ts";
import { readRuns } from "../../write/scanned/spill.ts";
import { type Chunk, groupPartitions, KEY_COLUMN } from "./partitions.ts";
import type { Joined } from "./passes.ts";
import { type BySide, createHasher, type SideName } from "./side.ts";
import { FIRST_VALUE_COLUMN } from "./spill-suspects.ts";
import { selectClass, type Tally, tallyChunks } from "./tally.ts";

/** For each column, how often each sampled value occurs, by 32 bits of its hash. */
export type ValueCounts = Map<number, number>[];

/**
 * Samples the values of the rows that have no equal on the other side, in a join by equality. It takes `share` of all
 * values, chosen by their hashes so that both sides give the same ones.
 */
export async function sampleSurplus(
  { pool, suspects, job: { pairs } }: Joined,
  share: number,
): Promise<BySide<ValueCounts>> {
  const { workspace, throwIfStopped } = pool.contextFor(new Workspace(pool.kernels));
  const spills = { expected: suspects.expected.rows.spill, found: suspects.found.rows.spill };
  const { scratch, kernels } = workspace;
  const limit = share * 2 ** 32;
  const readHashes = (side: SideName, chunk: Chunk) =>
    readRuns(workspace, spills[side], KEY_COLUMN, chunk) as FixedVector;

  function sampleChunk(side: SideName, chunk: Chunk, { address, mask }: Tally, counts: ValueCounts): void {
    const { values, length } = readHashes(side, chunk);
    const classes = scratch.allocate(length);
    kernels.classifyByContent(address, mask, values, length, side === "found", RowClass.unmatched, classes);
    const surplus = selectClass(workspace, classes, length, "unmatched");
    for (const [column, sampled] of counts.entries()) {
      scratch.scoped(() => {
        const vector = take(
          workspace,
          readRuns(workspace, spills[side], FIRST_VALUE_COLUMN + column, chunk),
          surplus,
        );
        const hashes = createHasher(workspace, side, pairs[column]!, true)(vector);
        for (let slot = 0; slot < surplus.count; slot++) {
          const hash = workspace.uint32At(hashes, slot * 2);
          if (hash < limit) sampled.set(hash, (sampled.get(hash) ?? 0) + 1);
        }
      });
    }
  }

  const counts: BySide<ValueCounts> = {
    expected: pairs.map(() => new Map()),
    found: pairs.map(() => new Map()),
  };
  const { expected, found } = suspects;
  for (const group of groupPartitions([expected.rows, found.rows])) {
    const chunks = { expected: expected.rows.chunksOf(group), found: found.rows.chunksOf(group) };
    const tally = tallyChunks(workspace, chunks, readHashes);
    for (const side of ["expected", "found"] as const)
      for (const chunk of chunks[side]) scratch.scoped(() => sampleChunk(side, chunk, tally, counts[side]));
    scratch.reset();
    // A signal arrives only when the event loop turns.
    await nextTurn();
    throwIfStopped();
  }
  return counts;
}
