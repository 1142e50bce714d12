import { unsupported } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { sumBy } from "../../base/sum.ts";
import { type RowRange, splitRows } from "../../batch/row-range.ts";
import type { Literal } from "../../schema/types.ts";
import type { WorkerPool } from "../../threads/pool.ts";
import type { Part } from "../parts.ts";
import { type Group, MOST_PARTITIONS, type Partitioning, tooManyPartitionsError } from "./group-rows.ts";
import type { RowList } from "./row-list.ts";

/** Rows that are sorted into partitions at a time, at four bytes each. A partition gets a file a window. */
const WINDOW_ROWS = 1 << 24;
const TASK_ROWS = 1 << 20;
/** A rerun holds about 5 kB for each. */
const MOST_FILES = 250_000;

interface Window {
  part: number;
  /** Counts from 0 in each part. */
  index: number;
  rows: RowRange;
}

/** One partition's rows in one window. */
interface PartitionFile {
  folder: string;
  values: Literal[];
  window: Window;
  /** Of the row list, in order. */
  ranges: RowRange[];
}

export function rowCountOf(ranges: RowRange[]): number {
  return sumBy(ranges, ({ count }) => count);
}

/** Windows depend on their part alone. Small ones are handled together, to keep all threads busy. */
function* roundsOf(parts: Part[]): Generator<Window[]> {
  let round: Window[] = [];
  for (const part of parts) {
    let index = 0;
    for (const rows of splitRows(part.rows, WINDOW_ROWS)) {
      if (round[0] && rows.start + rows.count - round[0].rows.start > WINDOW_ROWS) {
        yield round;
        round = [];
      }
      round.push({ part: part.index, index: index++, rows });
    }
  }
  if (round.length > 0) yield round;
}

/** Room for the row list of a job with so many rows. */
export function createOffsets(rowCount: number): Uint32Array {
  return new Uint32Array(new SharedArrayBuffer(Math.min(rowCount, WINDOW_ROWS) * 4));
}

/**
 * Sorts the rows of parts that follow each other into partitions.
 * Each round's list is overwritten by the next.
 */
export async function* partitionRows(
  pool: WorkerPool,
  partitioning: Partitioning,
  parts: Part[],
  inline: boolean,
  offsets = createOffsets(rowCountOf(parts.map(({ rows }) => rows))),
): AsyncGenerator<{ list: RowList; files: PartitionFile[] }> {
  const folders = new Set<string>();
  let fileCount = 0;

  function countFile(folder: string): void {
    if (folders.add(folder).size > MOST_PARTITIONS) throw tooManyPartitionsError();
    if (++fileCount <= MOST_FILES) return;
    throw unsupported(
      `This run would write more than ${MOST_FILES} files. Use fewer partitions, or split it with ${option("shard")}.`,
    );
  }

  for (const windows of roundsOf(parts)) {
    const list = { firstRow: windows[0]!.rows.start, offsets };
    const files = new Map<string, PartitionFile>();
    const assignments = windows.flatMap((window) => {
      const whole = { start: window.rows.start - list.firstRow, count: window.rows.count };
      function receive(groups: Group[]): void {
        for (const { folder, values, start, count } of groups) {
          const key = `${window.rows.start}/${folder}`;
          if (files.get(key)?.ranges.push({ start, count })) continue;
          countFile(folder);
          files.set(key, { folder, values, window, ranges: [{ start, count }] });
        }
      }
      return [...splitRows(whole, TASK_ROWS)].map((task) => ({ task, receive }));
    });
    await pool.run(
      { kind: "groupRows", setup: { ...partitioning, list }, results: "small", inline },
      assignments,
    );
    yield { list, files: [...files.values()] };
  }
}
