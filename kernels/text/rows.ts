import { Memory } from "../memory";
import { appendCell, Form } from "./append";
import { Cell } from "./forms";

// Rows are built a tile at a time, column by column, in slots that are large enough for any of their values.
// That keeps each loop to one form and the slots in the first-level cache, and costs one copy a row.

const TILE_ROWS: usize = 64;
const STARTS = memory.data(i32(TILE_ROWS) * 4, 16);
const CURSORS = memory.data(i32(TILE_ROWS) * 4, 16);
/** How far past its end a row may be overwritten. */
const ROW_SLACK: usize = 64;

/** The bytes that `joinTextCells` needs for its slots, besides those of the cells in the text form. */
export function textSlotBytes(rowCount: usize, fixedBytes: usize): f64 {
  return f64(min(rowCount, TILE_ROWS)) * f64(fixedBytes + ROW_SLACK);
}

function placeSlots(plan: usize, planEnd: usize, first: usize, count: usize, stride: u32, slots: u32): void {
  let starts = i32x4(slots, slots + stride, slots + 2 * stride, slots + 3 * stride);
  for (let offset: usize = 0; offset < count << 2; offset += 16) {
    v128.store(offset, starts, STARTS);
    starts = i32x4.add(starts, i32x4.splat(4 * stride));
  }
  for (let address = plan; address < planEnd; address += offsetof<Cell>()) {
    const cell = changetype<Cell>(address);
    if (cell.form !== Form.Text) continue;
    const offsets = cell.textOffsets + (first << 2);
    const base = v128.load32_splat(offsets);
    for (let offset: usize = 0; offset < count << 2; offset += 16) {
      const earlierBytes = i32x4.sub(v128.load(offsets + offset), base);
      v128.store(offset, i32x4.add(v128.load(offset, STARTS), earlierBytes), STARTS);
    }
  }
  for (let offset: usize = 0; offset < count << 2; offset += 16) {
    v128.store(offset, v128.load(offset, STARTS), CURSORS);
  }
}

/** Copies the tile's rows back to back, from the address in `bounds` on, and adds where each ends. */
function packRows(count: usize, ending: u32, endingLength: usize, bounds: usize): void {
  let cursor = load<usize>(bounds);
  for (let offset: usize = 0; offset < count << 2; offset += 4) {
    const start = load<usize>(offset, STARTS);
    const length = load<usize>(offset, CURSORS) - start;
    Memory.copyAmply(cursor, start, length);
    store<u32>(cursor + length, ending);
    cursor += length + endingLength;
    store<usize>(bounds + offset, cursor, 4);
  }
}

/**
 * Writes each row's cells and then `ending`, up to four characters. `bounds` holds the address to write at, and gets
 * the address at which each row ends. Without its cells in the text form, no row exceeds `fixedBytes`.
 */
export function joinTextCells(
  plan: usize,
  cellCount: usize,
  rowCount: usize,
  ending: u32,
  endingLength: usize,
  fixedBytes: usize,
  slots: usize,
  bounds: usize,
): void {
  if (cellCount === 1 && endingLength === 0) {
    appendCell(changetype<Cell>(plan), 0, rowCount, bounds, 4);
    return;
  }
  const planEnd = plan + cellCount * offsetof<Cell>();
  for (let first: usize = 0; first < rowCount; first += TILE_ROWS) {
    const count = min(TILE_ROWS, rowCount - first);
    placeSlots(plan, planEnd, first, count, u32(fixedBytes + ROW_SLACK), u32(slots));
    for (let cell = plan; cell < planEnd; cell += offsetof<Cell>()) {
      appendCell(changetype<Cell>(cell), first, first + count, CURSORS, 0);
    }
    packRows(count, ending, endingLength, bounds + (first << 2));
  }
}

export function longestText(offsets: usize, count: usize): i32 {
  let longest: u32 = 0;
  for (let slot: usize = 0; slot < count; slot++) longest = max(longest, Memory.lengthAt(offsets, slot));
  return longest;
}
