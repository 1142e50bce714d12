import { LatestOffsetsLayout } from "#kernels/kafka";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Cluster } from "../cluster.ts";
import type { OffsetRange } from "../offsets.ts";
import { fetchBatches } from "./fetch.ts";
import { readValues, type Values } from "./values.ts";

const SLOT_BYTES = 16;
/** Their table takes 64 MB. */
const MOST_KEYS = 2_000_000;

/** No fewer than the range has keys. Compaction can leave far fewer messages than offsets. */
async function mostKeysIn(cluster: Cluster, range: OffsetRange, keysAtOnce: number): Promise<number> {
  if (range.end - range.start <= keysAtOnce) return range.end - range.start;
  let count = 0;
  for await (const { recordCount } of fetchBatches(cluster, range, new Set())) count += recordCount;
  return count;
}

/**
 * What compaction will leave of a partition: the last message of each key, unless that is a tombstone. One pass finds
 * their offsets and another gives them. So that memory stays flat, a large partition takes two for each share of its keys.
 */
export async function* readLatestValues(
  workspace: Workspace,
  cluster: Cluster,
  range: OffsetRange,
  notes: Set<string>,
  keysAtOnce = MOST_KEYS,
): AsyncGenerator<Values> {
  const keyCount = await mostKeysIn(cluster, range, keysAtOnce);
  const shareCount = Math.ceil(keyCount / keysAtOnce);
  const slotCount = 2 * Math.ceil(keyCount / shareCount);
  const arena = workspace.createArena();
  try {
    for (let share = 0; share < shareCount; share++) {
      const slots = workspace.filled(slotCount * SLOT_BYTES, 0, arena);
      for (const isFilling of [1, 0]) {
        const table = { slots, slotCount, share, shareCount, isFilling };
        const latest = workspace.copyInStructs(LatestOffsetsLayout, [table], arena).address;
        yield* readValues(workspace, cluster, range, notes, latest);
      }
      arena.reset();
    }
  } finally {
    arena.reset();
  }
}
