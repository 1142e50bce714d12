import { type RowRange, splitRows } from "../batch/row-range.ts";
import type { Split } from "../formats/reader.ts";
import { isRemote, openingAhead } from "./open-ahead.ts";
import type { ScanFile, ScanPlan, ScanTask } from "./scan.ts";
import type { Scanner } from "./scanner.ts";

// Tasks are cut by the files alone, so whatever is made from one task is the same at any thread count.

/** A file below this size goes to a thread whole and unopened. Splits are joined up to it. */
export const TASK_BYTES = 4 << 20;
/** Ends a task early where rows take next to no room. */
const TASK_ROWS = 1 << 20;
const MOST_FILES_PER_TASK = 128;
/** Each thread that shares a split decodes its dictionaries, and the pages at the ends of each range. */
const SMALLEST_SHARED_SPLIT = 64 << 20;
const RANGE_BYTES = 8 << 20;

export interface PlannedTask {
  task: ScanTask;
  /** How much of the input lies behind once this task is done. */
  bytesDone: number;
}

/** A split of Avro does not know how many rows come before it, and position deletes need that. */
function staysWhole(file: ScanFile): boolean {
  if (file.byteLength < TASK_BYTES) return true;
  return "path" in file && file.format === "avro" && file.deletes?.byPosition === true;
}

/** Ranges of a large split's rows. A remote file fetches its splits whole, so each thread would fetch it all. */
function rangesOf(file: ScanFile, { isDivisible, byteLength, rowCount }: Split): RowRange[] {
  if (!isDivisible || !rowCount || byteLength < SMALLEST_SHARED_SPLIT || isRemote(file)) return [];
  const rangeCount = Math.ceil(byteLength / RANGE_BYTES);
  return [...splitRows({ start: 0, count: rowCount }, Math.ceil(rowCount / rangeCount))];
}

/** Cuts files into tasks of a good size, and leaves out the splits that statistics rule out. */
export async function* planTasks(
  scanner: Scanner,
  { files, outline, leastTasks = 1 }: ScanPlan,
  { sharesSplits = false } = {},
): AsyncGenerator<PlannedTask> {
  let task: ScanTask = [];
  let bytes = 0;
  let rows = 0;
  let bytesBefore = 0;
  const isFull = () => bytes >= TASK_BYTES || rows >= TASK_ROWS || task.length >= MOST_FILES_PER_TASK;

  function finish(bytesDone: number): PlannedTask {
    const planned = { task, bytesDone };
    task = [];
    bytes = 0;
    rows = 0;
    return planned;
  }

  const mostFiles = Math.max(Math.floor(files.length / leastTasks), 1);
  const opening = openingAhead(files.filter((file) => !staysWhole(file)));
  try {
    for (const file of files) {
      if (staysWhole(file)) {
        task.push({ file });
        bytes += file.byteLength;
      } else {
        const splits = await scanner.splitsOf(
          opening.next().value!,
          outline?.name === file.name ? outline : undefined,
        );
        const bytesAt = (position: number) =>
          bytesBefore + Math.floor((file.byteLength * position) / splits.length);
        for (const [position, split] of splits.entries()) {
          const { index, byteLength, rowCount = 0 } = split;
          const ranges = sharesSplits ? rangesOf(file, split) : [];
          for (const range of ranges) {
            task.push({ file, splits: [index], rows: range });
            yield finish(bytesAt(position + (range.start + range.count) / rowCount));
          }
          if (ranges.length > 0) continue;
          if (task.at(-1)?.file !== file) task.push({ file, splits: [] });
          task.at(-1)!.splits!.push(index);
          bytes += byteLength;
          rows += rowCount;
          if (isFull()) yield finish(bytesAt(position + 1));
        }
      }
      bytesBefore += file.byteLength;
      if (isFull() || task.length >= mostFiles) yield finish(bytesBefore);
    }
  } finally {
    opening.return();
  }
  if (task.length > 0) yield finish(bytesBefore);
}
