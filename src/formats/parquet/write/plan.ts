import { type RowRange, splitRows } from "../../../batch/row-range.ts";
import { type ColumnSize, rowsWithin, typicalRowBytes } from "../../../batch/row-source.ts";
import type { Chunk } from "../../format.ts";

const DEFAULT_ROW_GROUP_ROWS = 1 << 17;
const DEFAULT_ROW_GROUP_BYTES = 1 << 27;
/** A top-level column's part of a row group is held in memory whole, so this caps any row group. */
const COLUMN_BYTES = 1 << 26;
/** A larger row group is written a few columns at a time, which keeps memory low and every thread busy. */
const CHUNK_BYTES = 1 << 21;
/** A row group of up to this size stays one chunk if one column has over this share of its bytes. */
const UNEVEN_CHUNK_BYTES = 1 << 25;
const HEAVY_SHARE = 0.3;
/** A row group with Bloom filters is held whole, since they follow its last column. */
const WHOLE_GROUP_BYTES = 1 << 28;

export function rowGroupRows(sizes: ColumnSize[], isWhole: boolean, wanted?: number): number {
  const rows = wanted ?? Math.min(DEFAULT_ROW_GROUP_ROWS, rowsWithin(DEFAULT_ROW_GROUP_BYTES, sizes));
  const held = isWhole ? Math.min(rows, rowsWithin(WHOLE_GROUP_BYTES, sizes)) : rows;
  return sizes.reduce((most, size) => Math.min(most, rowsWithin(COLUMN_BYTES, [size])), held);
}

/** Runs of columns of about equal bytes. */
function* splitColumns(sizes: ColumnSize[], rowCount: number): Generator<RowRange> {
  const rowBytes = typicalRowBytes(sizes);
  // Chunks take their places in order, so the threads with light ones would wait for the one with the heavy column.
  const isUneven = sizes.some(({ typical }) => typical > rowBytes * HEAVY_SHARE);
  if (isUneven && rowBytes * rowCount <= UNEVEN_CHUNK_BYTES) return yield { start: 0, count: sizes.length };
  const share = rowBytes / Math.ceil((rowBytes * rowCount) / CHUNK_BYTES);
  let start = 0;
  let bytes = 0;
  for (const [index, { typical }] of sizes.entries()) {
    bytes += typical;
    if (bytes < share && index < sizes.length - 1) continue;
    yield { start, count: index + 1 - start };
    start = index + 1;
    bytes = 0;
  }
}

export function* planChunks(sizes: ColumnSize[], rows: RowRange, groupRows: number): Generator<Chunk> {
  for (const { start, count } of splitRows(rows, groupRows)) {
    for (const columns of splitColumns(sizes, count)) yield { start, count, columns };
  }
}
