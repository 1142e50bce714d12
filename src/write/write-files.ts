import type { RowRange } from "../batch/row-range.ts";
import type { FileFrame, FormatWriter } from "../formats/format.ts";
import type { Literal } from "../schema/types.ts";
import type { NewFile } from "../storage/storage.ts";
import { suitsOneThread } from "../threads/inline.ts";
import { releaseParcel } from "../threads/parcels.ts";
import type { Assignment, WorkerPool } from "../threads/pool.ts";
import { type ChunkResult, type ChunkTask, createCursor } from "./chunk-delivery.ts";
import { FileAssembly } from "./file-assembly.ts";
import type { FileLayout } from "./file-layout.ts";
import type { RowList } from "./partition/row-list.ts";
import { partitionRows, rowCountOf } from "./partition/windows.ts";
import type { Part } from "./parts.ts";
import type { Tally } from "./tally.ts";

export interface PlannedFile {
  part: number;
  /** Row numbers; or, in a partition, positions among the rows that its ranges of the row list hold. */
  rows: RowRange;
  /** `window` counts from 0 in each part. */
  partition?: { folder: string; values: Literal[]; window: number; ranges: RowRange[] };
}

export interface OpenedFile {
  file: NewFile;
  /** By default, the writer's own. */
  frame?: FileFrame;
  onClosed?(byteLength: number): void;
}

export interface FileJob {
  pool: WorkerPool;
  layout: FileLayout;
  /** The main thread's, for planning and footers. */
  writer: FormatWriter;
  parts: Part[];
  writesAtOffsets: boolean;
  tally: Tally;
  /** From `createOffsets`, for jobs that follow each other. Shared memory is freed late, so one for each would pile up. */
  offsets?: Uint32Array;
  /** Names and creates a file, just before it is written. */
  create(planned: PlannedFile): Promise<OpenedFile>;
  /** Runs once some files are closed, while `list` still holds their rows. */
  onWritten?(list?: RowList): Promise<void>;
}

/**
 * The tasks that write one file. Receiving the last result closes it, so the tasks of many files can
 * follow each other in one job without a pause.
 */
async function* assignFile(
  { writer, tally, create }: FileJob,
  planned: PlannedFile,
): AsyncGenerator<Assignment<ChunkTask, ChunkResult>> {
  const { file, frame = writer.startFile(), onClosed } = await create(planned);
  const { descriptor, location } = file;
  const assembly = new FileAssembly(file, frame);
  // It starts at 1, so that the file is not closed before all of its tasks have been assigned.
  let unfinished = 1;

  async function finishOne(): Promise<void> {
    if (--unfinished > 0) return;
    const footerOffset = assembly.byteLength;
    await assembly.finish();
    const { byteLength } = assembly;
    tally.addBytes(byteLength - footerOffset);
    onClosed?.(byteLength);
    tally.addFile({ path: location, rowCount: planned.rows.count, byteLength });
  }

  await assembly.begin();
  tally.addBytes(assembly.byteLength);
  const cursor = createCursor(assembly.byteLength);
  let turn = 0;
  for (const chunk of writer.planChunks(planned.rows)) {
    unfinished++;
    const placement = descriptor === undefined ? undefined : { descriptor, location, cursor, turn: turn++ };
    yield {
      task: { chunk, ranges: planned.partition?.ranges, placement },
      async receive({ byteLength, summary, parcel }) {
        assembly.startChunk(chunk, byteLength, summary);
        if (parcel) {
          await assembly.append(parcel);
          releaseParcel(parcel);
        } else assembly.skip(byteLength);
        tally.addBytes(byteLength, chunk);
        await finishOne();
      },
    };
  }
  await finishOne();
}

/** Writes a file for each part, or for each partition of each. */
export async function writeFiles(job: FileJob): Promise<void> {
  const { pool, parts } = job;
  const { rows, stored, format, partitionKeys, meter } = job.layout;
  const rowCount = rowCountOf(parts.map((part) => part.rows));

  async function write(files: PlannedFile[], list?: RowList): Promise<void> {
    async function* assignments() {
      for (const file of files) yield* assignFile(job, file);
    }
    const setup = { stored, format, meter, list };
    const results = job.writesAtOffsets ? "small" : "large";
    const inline = suitsOneThread(rows.sizes, rowCount, files.length);
    await pool.run({ kind: "writeRows", setup, results, inline }, assignments());
    await job.onWritten?.(list);
  }

  if (!partitionKeys) return write(parts.map((part) => ({ part: part.index, rows: part.rows })));
  const inline = suitsOneThread(rows.sizes, rowCount);
  for await (const { list, files } of partitionRows(
    pool,
    { rows, partitionKeys },
    parts,
    inline,
    job.offsets,
  )) {
    const planned = files.map(({ window, ...partition }) => ({
      part: window.part,
      rows: { start: 0, count: rowCountOf(partition.ranges) },
      partition: { ...partition, window: window.index },
    }));
    await write(planned, list);
  }
}
