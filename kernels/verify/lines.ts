import { Memory } from "../memory";
import { PIECE_BYTES, Pieces } from "../parse/pieces";

const LINE_FEED: u8 = 0x0a;
const CARRIAGE_RETURN: u8 = 0x0d;

/** The first such byte from `start` on, or `end`. */
function findByte(start: usize, end: usize, byte: u8): usize {
  const pattern = i8x16.splat(byte);
  for (let cursor = start; cursor < end; cursor += 16) {
    const matches = i8x16.bitmask(i8x16.eq(v128.load(cursor), pattern));
    if (matches !== 0) return min(cursor + usize(ctz(matches)), end);
  }
  return end;
}

/**
 * Writes a piece for each of the first lines, without its ending, and returns how many there are. Text after the
 * last line feed counts only if `isLast`. The address of what is left goes to `rest`.
 */
export function splitPlainLines(
  start: usize,
  end: usize,
  isLast: bool,
  most: i32,
  lines: usize,
  rest: usize,
): i32 {
  let count = 0;
  while (start < end && count < most) {
    const feed = findByte(start, end, LINE_FEED);
    if (feed === end && !isLast) break;
    const hasReturn = feed > start && load<u8>(feed - 1) === CARRIAGE_RETURN;
    Pieces.put(lines + count++ * PIECE_BYTES, start, u32(feed - start) - u32(hasReturn));
    start = min(feed + 1, end);
  }
  store<u32>(rest, u32(start));
  return count;
}

/** Moves the first field of each line to `fields`. A line that has no delimiter left becomes null. */
export function takePlainFields(
  lines: usize,
  count: usize,
  delimiter: usize,
  length: usize,
  fields: usize,
): void {
  const first = load<u8>(delimiter);
  for (let offset: usize = 0; offset < count * PIECE_BYTES; offset += PIECE_BYTES) {
    const start = Pieces.start(lines + offset);
    const end = start + Pieces.length(lines + offset);
    let cursor = findByte(start, end, first);
    while (cursor + length <= end && Memory.commonPrefix(cursor, delimiter, length) < length) {
      cursor = findByte(cursor + 1, end, first);
    }
    const isDelimited = cursor + length <= end;
    Pieces.put(fields + offset, start, u32((isDelimited ? cursor : end) - start));
    if (isDelimited) Pieces.put(lines + offset, cursor + length, u32(end - cursor - length));
    else Pieces.putNull(lines + offset);
  }
}

/** Makes pieces of byte strings, so that they can be parsed. `validity` may be 0. */
export function piecesOfBytes(
  data: usize,
  offsets: usize,
  validity: usize,
  count: usize,
  pieces: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const piece = pieces + slot * PIECE_BYTES;
    if (validity && !load<u8>(validity + slot)) Pieces.putNull(piece);
    else Pieces.put(piece, data + Memory.uint32At(offsets, slot), Memory.lengthAt(offsets, slot));
  }
}
