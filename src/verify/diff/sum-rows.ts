import { BUCKET_COUNT } from "#kernels/verify";
import { fixedVector } from "../../batch/vector.ts";
import { handleScan, type Send } from "../../scan/consumer.ts";
import type { ThreadContext } from "../../threads/recipe.ts";
import type { SharedSpillFile } from "../../write/scanned/spill.ts";
import { HASH_BYTES } from "../cells/hash.ts";
import { PartitionWriter, type WrittenBlock } from "./partitions.ts";
import { openSide, type Side } from "./side.ts";

export const BUCKETS_BYTES = BUCKET_COUNT * HASH_BYTES;

interface SumSetup {
  side: Side;
  /** Where to spill the hashes of the keys, so that repeated ones can be found. */
  keyFile?: SharedSpillFile;
}

/** A block of keys, or else a task's sum for each column, which comes with the bytes of its sum for each bucket. */
export type SumPiece = { block: WrittenBlock } | { columnSums: bigint[] };

/** The first pass: sums the hashes of the rows by the buckets of their keys. Without a key, a row is its own. */
export async function openHandler(context: ThreadContext, { side, keyFile }: SumSetup) {
  const { workspace } = context;
  const { kernels } = workspace;
  const rowsOf = openSide(workspace, side);
  const writer = keyFile && new PartitionWriter(workspace, keyFile);
  const buckets = workspace.filled(BUCKETS_BYTES, 0, workspace.constants);
  const columnSums = side.pairs.map(() => 0n);
  const isKeyed = side.key.length > 0;

  async function flushKeys(send: Send<SumPiece>): Promise<void> {
    const block = writer?.flush();
    if (block) await send({ block });
  }

  return handleScan<SumPiece>(context, side.scan, {
    async add(batch, send) {
      const rows = rowsOf(batch);
      const { rowCount } = rows;
      const hashes = workspace.filled(rowCount * HASH_BYTES, 0);
      const keys = isKeyed ? rows.nonNullKeyHashes() : hashes;
      for (const column of columnSums.keys()) {
        // Each column's hashes are used at once and in the same memory, which so stays in the processor's cache.
        columnSums[column]! += workspace.scratch.scoped(() =>
          isKeyed
            ? kernels.foldHashesByKeys(rows.cellHashes(column), keys, rowCount, hashes)
            : kernels.foldHashes(rows.cellHashes(column), rowCount, hashes),
        );
      }
      kernels.finishHashes(hashes, rowCount);
      kernels.addToBuckets(keys, hashes, rowCount, buckets);
      writer?.add({ rowCount, columns: [fixedVector(keys, HASH_BYTES, rowCount)] });
      if (writer?.isFull) await flushKeys(send);
    },
    async finish(send) {
      await flushKeys(send);
      await send({ columnSums: [...columnSums] }, [{ address: buckets, length: BUCKETS_BYTES }]);
      columnSums.fill(0n);
      workspace.bytes.fill(0, buckets, buckets + BUCKETS_BYTES);
    },
  });
}
