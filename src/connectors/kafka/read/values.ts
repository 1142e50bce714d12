import { LakeproofError } from "../../../base/error.ts";
import { sumBy } from "../../../base/sum.ts";
import type { Address, Arena, Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { PIECE_BYTES, type Pieces } from "../../../text/parse-pieces.ts";
import type { Cluster } from "../cluster.ts";
import { createBatchDecompressor } from "../compression.ts";
import type { OffsetRange } from "../offsets.ts";
import { damagedBatch, type IncomingBatch } from "../record-batch.ts";
import { fetchBatches } from "./fetch.ts";

/** Small batches are gathered up to about this much. */
const GROUP_BYTES = 1 << 20;
const FEWEST_RECORD_BYTES = 7;
const MOST_OFFSET_DELTA = 2 ** 31 - 1;
const TOMBSTONE_NOTE = "Tombstones, the messages without a value, give no row and remove none.";

/** The values of some messages of one partition, in order. None is null. */
export interface Values {
  pieces: Pieces;
  offsetOf(slot: number): number;
}

interface Unpacked extends Pick<IncomingBatch, "baseOffset" | "recordCount"> {
  records: Span;
}

export function messageError(
  { offsetOf }: Values,
  slot: number,
  problem: string,
  cause?: unknown,
): LakeproofError {
  return new LakeproofError(`The message at offset ${offsetOf(slot)}: ${problem}`, { cause });
}

function valuesOf(
  workspace: Workspace,
  batches: Unpacked[],
  { start, end }: OffsetRange,
  arena: Arena,
  notes: Set<string>,
  latest: Address,
): Values {
  const most = sumBy(batches, ({ recordCount }) => recordCount);
  const pieces = { address: arena.allocate(most * PIECE_BYTES), count: 0 };
  const deltas = arena.allocate(most * 4);
  const tombstoneCount = workspace.filled(4, 0, arena);
  const firstSlots = batches.map(({ baseOffset, recordCount, records }) => {
    const slot = pieces.count;
    const found = workspace.kernels.findKafkaValues(
      records.address,
      records.length,
      recordCount,
      Math.max(start - baseOffset, 0),
      Math.min(end - 1 - baseOffset, MOST_OFFSET_DELTA),
      pieces.address + slot * PIECE_BYTES,
      deltas + slot * 4,
      tombstoneCount,
      latest,
      BigInt(baseOffset),
    );
    if (found < 0) throw damagedBatch(baseOffset);
    pieces.count += found;
    return slot;
  });
  if (!latest && workspace.uint32At(tombstoneCount, 0) > 0) notes.add(TOMBSTONE_NOTE);
  const batchOf = (slot: number) => batches[firstSlots.findLastIndex((first) => first <= slot)]!;
  return { pieces, offsetOf: (slot) => batchOf(slot).baseOffset + workspace.uint32At(deltas, slot) };
}

/**
 * The messages of a range, but for tombstones. A group may be empty, and lasts until the next is asked for. `notes`
 * hears what is left out. `latest` is a table of `LatestOffsets`, which chooses among the messages.
 */
export async function* readValues(
  workspace: Workspace,
  cluster: Cluster,
  range: OffsetRange,
  notes: Set<string>,
  latest: Address = 0,
): AsyncGenerator<Values> {
  const decompress = createBatchDecompressor(workspace);
  const arena = workspace.createArena();
  let group: Unpacked[] = [];
  let byteLength = 0;
  try {
    for await (const batch of fetchBatches(cluster, range, notes)) {
      const { baseOffset, recordCount } = batch;
      // Compaction leaves batches without records.
      if (recordCount === 0) continue;
      const records = await decompress(batch.codec, batch.records, arena);
      if (recordCount < 0 || recordCount * FEWEST_RECORD_BYTES > records.length)
        throw damagedBatch(baseOffset);
      group.push({ baseOffset, recordCount, records });
      byteLength += records.length;
      if (byteLength < GROUP_BYTES) continue;
      yield valuesOf(workspace, group, range, arena, notes, latest);
      group = [];
      byteLength = 0;
      arena.reset();
    }
    yield valuesOf(workspace, group, range, arena, notes, latest);
  } finally {
    arena.reset();
  }
}
