import type { RowRange } from "../batch/row-range.ts";
import type { GenerateOptions } from "./options.ts";

export interface Part {
  index: number;
  rows: RowRange;
}

export function partCountOf({ files, shard }: GenerateOptions): number {
  return shard?.count ?? files ?? 1;
}

/** The parts that this run writes. Parts follow each other and differ by at most one row. */
export function partsOf(
  { firstRow, rowCount }: { firstRow: number; rowCount: number },
  options: GenerateOptions,
): Part[] {
  const count = partCountOf(options);
  const startOf = (index: number) => firstRow + Number((BigInt(rowCount) * BigInt(index)) / BigInt(count));
  const indices = options.shard ? [options.shard.index] : [...Array(count).keys()];
  return indices.map((index) => ({
    index,
    rows: { start: startOf(index), count: startOf(index + 1) - startOf(index) },
  }));
}

export function batchName(batch: number): string {
  return `batch-${String(batch).padStart(5, "0")}`;
}

/** `part-00003`, and then `part-00003-00001` and so on where a part has several files in one folder. */
export function partName(part: number, file = 0): string {
  const numbers = file === 0 ? [part] : [part, file];
  return ["part", ...numbers.map((number) => String(number).padStart(5, "0"))].join("-");
}
