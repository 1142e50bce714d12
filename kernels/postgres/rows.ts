import { Wire, WireColumn } from "./wire";

/** A type byte and an int32 length, which come before each row that the server sends. */
export const MESSAGE_HEADER_BYTES = 5;

/** Each row is an int16 count of columns, and their values. Returns the bytes written. */
export function joinPostgresRows(columns: usize, columnCount: usize, rowCount: usize, out: usize): usize {
  let end = out;
  for (let row: usize = 0; row < rowCount; row++) {
    Wire.putInt16(end, i32(columnCount));
    end += 2;
    for (let column: usize = 0; column < columnCount; column++) {
      end = changetype<WireColumn>(columns + column * offsetof<WireColumn>()).write(row, end);
    }
  }
  return end - out;
}

/** Finds the rows' cells, column after column. Returns where the rows end, or 0 if they are not of these columns. */
export function splitPostgresRows(
  data: usize,
  length: usize,
  columnCount: usize,
  rowCount: usize,
  cells: usize,
): usize {
  const end = data + length;
  let next = data;
  for (let row: usize = 0; row < rowCount; row++) {
    next += MESSAGE_HEADER_BYTES;
    if (next + 2 > end || Wire.uint16At(next) !== u32(columnCount)) return 0;
    next += 2;
    for (let column: usize = 0; column < columnCount; column++) {
      if (next + 4 > end) return 0;
      store<u32>(cells + ((column * rowCount + row) << 2), u32(next));
      next += 4 + usize(max(Wire.int32At(next), 0));
    }
  }
  return next;
}
