import { PARTITION_COUNT } from "#kernels/verify";
import { unsupported } from "../../base/error.ts";
import { sumBy } from "../../base/sum.ts";
import { formatCount } from "../../base/units.ts";
import type { RowRange } from "../../batch/row-range.ts";
import { take } from "../../batch/select.ts";
import type { Batch, FixedVector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { RowBuffer } from "../../write/scanned/row-buffer.ts";
import {
  type SharedSpillFile,
  type Spill,
  type SpilledColumn,
  type SpillFile,
  spillVector,
} from "../../write/scanned/spill.ts";

// Rows are spilled in blocks that are each sorted by the partition of a hash, which is their first column. So the
// rows of both sides that share a key can be brought together, a few partitions at a time.

/** The column of the hashes that choose the partitions. */
export const KEY_COLUMN = 0;

/** A spilled row's number is a uint32. */
const MOST_ROWS = 2 ** 32 - 1;
const BLOCK_BYTES = 16 << 20;
const BLOCK_ROWS = 1 << 17;
/** What is joined at a go: few enough rows for the processor's cache, but runs that are worth a read each. */
const GROUP_ROWS = 1 << 15;
const LEAST_RUN_ROWS = 1 << 9;
const GROUP_BYTES = 12 << 20;
/** A group is read in one piece, unless many of its rows share a key. */
const CHUNK_BYTES = 16 << 20;
const MOST_PARTITION_BYTES = 32 << 20;

export interface WrittenBlock {
  count: number;
  byteLength: number;
  columns: SpilledColumn[];
  /** Where each partition ends in the block. */
  ends: Uint32Array;
}

/** One thread's means to spill rows. */
export class PartitionWriter {
  readonly #workspace: Workspace;
  readonly #file: SharedSpillFile;
  readonly #held: RowBuffer;
  #columnCount = 0;

  constructor(workspace: Workspace, file: SharedSpillFile) {
    this.#workspace = workspace;
    this.#file = file;
    this.#held = new RowBuffer(workspace);
  }

  get isFull(): boolean {
    return this.#held.byteLength >= BLOCK_BYTES || this.#held.rowCount >= BLOCK_ROWS;
  }

  add(batch: Batch): void {
    this.#columnCount = batch.columns.length;
    this.#held.add(batch);
  }

  /** Writes the rows that were added, if there are any. */
  flush(): WrittenBlock | undefined {
    const workspace = this.#workspace;
    const { scratch, kernels } = workspace;
    const held = this.#held;
    const { rowCount: count, byteLength } = held;
    if (count === 0) return undefined;
    return scratch.scoped(() => {
      const ends = workspace.filled(PARTITION_COUNT * 4, 0);
      const indices = scratch.allocate(count * 4);
      kernels.sortKeysByPartition(
        (held.read(KEY_COLUMN, 0, count) as FixedVector).values,
        count,
        ends,
        indices,
      );
      const columns = Array.from({ length: this.#columnCount }, (_, column) =>
        scratch.scoped(() =>
          spillVector(
            workspace,
            this.#file,
            take(workspace, held.read(column, 0, count), { indices, count }),
          ),
        ),
      );
      held.drop(count);
      const { buffer } = workspace.copyOut({ address: ends, length: PARTITION_COUNT * 4 });
      return { count, byteLength, columns, ends: new Uint32Array(buffer) };
    });
  }
}

/** Runs of spilled rows that are read together. */
export type Chunk = RowRange[];

export function rowCountOf(chunks: Chunk[]): number {
  return sumBy(chunks.flat(), ({ count }) => count);
}

/** The main thread's index of one side's blocks. */
export class PartitionedRows {
  readonly spill: Spill;
  rowCount = 0;
  readonly #blocks: WrittenBlock[] = [];
  readonly #rows = new Float64Array(PARTITION_COUNT);
  readonly #bytes = new Float64Array(PARTITION_COUNT);

  constructor({ descriptor, location }: SpillFile) {
    this.spill = { descriptor, location, blocks: [] };
  }

  add(block: WrittenBlock): void {
    const { count, byteLength, columns, ends } = block;
    this.spill.blocks.push({ start: this.rowCount, count, columns });
    this.#blocks.push(block);
    this.rowCount += count;
    if (this.rowCount > MOST_ROWS)
      throw unsupported(
        `More than ${formatCount(MOST_ROWS)} rows of one table would have to be joined. Compare the tables in parts.`,
      );
    for (let partition = 0; partition < PARTITION_COUNT; partition++) {
      const rows = ends[partition]! - (partition === 0 ? 0 : ends[partition - 1]!);
      this.#rows[partition]! += rows;
      this.#bytes[partition]! += (rows * byteLength) / count;
    }
  }

  /** Rows that are paired by a few common values crowd into a few partitions, each of which is held in memory. */
  get isCrowded(): boolean {
    return Math.max(...this.#bytes) > MOST_PARTITION_BYTES;
  }

  /** How much of a group one partition fills. */
  shareOf(partition: number): number {
    const mostRows = Math.max(GROUP_ROWS, this.#blocks.length * LEAST_RUN_ROWS);
    return Math.max(this.#rows[partition]! / mostRows, this.#bytes[partition]! / GROUP_BYTES);
  }

  chunksOf({ start: first, count: partitionCount }: RowRange): Chunk[] {
    const chunks: Chunk[] = [];
    let chunkBytes = Number.POSITIVE_INFINITY;
    for (const [index, block] of this.#blocks.entries()) {
      const start = first === 0 ? 0 : block.ends[first - 1]!;
      const count = block.ends[first + partitionCount - 1]! - start;
      if (count === 0) continue;
      const bytes = (count * block.byteLength) / block.count;
      if (chunkBytes + bytes > CHUNK_BYTES) {
        chunks.push([]);
        chunkBytes = 0;
      }
      chunks.at(-1)!.push({ start: this.spill.blocks[index]!.start + start, count });
      chunkBytes += bytes;
    }
    return chunks;
  }
}

/** Ranges of neighbouring partitions, each of which is one task's work. */
export function groupPartitions(sides: PartitionedRows[]): RowRange[] {
  const groups = [{ start: 0, count: 0 }];
  let filled = 0;
  for (let partition = 0; partition < PARTITION_COUNT; partition++) {
    const share = Math.max(...sides.map((side) => side.shareOf(partition)));
    if (filled > 0 && filled + share > 1) {
      groups.push({ start: partition, count: 0 });
      filled = 0;
    }
    groups.at(-1)!.count++;
    filled += share;
  }
  return groups;
}
