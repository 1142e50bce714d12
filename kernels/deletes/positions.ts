// The deleted rows of a file are a bitmap, with the lowest bit first.

function mark(bitmap: usize, position: u64): void {
  const byte = bitmap + usize(position >> 3);
  store<u8>(byte, u32(load<u8>(byte)) | (1 << u32(position & 7)));
}

/** Passes over positions that the file does not have. */
export function markLongPositions(positions: usize, count: usize, rowCount: u64, bitmap: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const position = load<u64>(positions + (slot << 3));
    if (position < rowCount) mark(bitmap, position);
  }
}

/** Roaring's array container. `bitmap` has 65,536 bits. */
export function markShortPositions(positions: usize, count: usize, bitmap: usize): void {
  for (let slot: usize = 0; slot < count; slot++) mark(bitmap, load<u16>(positions + (slot << 1)));
}

/** Roaring's run container: pairs of a start and a length less one. Returns false if a run leaves the 65,536 bits. */
export function markPositionRuns(runs: usize, count: usize, bitmap: usize): bool {
  for (let run: usize = 0; run < count; run++) {
    const first = u32(load<u16>(runs + (run << 2)));
    const last = first + load<u16>(runs + (run << 2), 2);
    if (last > u16.MAX_VALUE) return false;
    for (let position = first; position <= last; position++) mark(bitmap, position);
  }
  return true;
}

/** Writes a byte a row: 1 unless it is marked. */
export function keepUnmarkedRows(bitmap: usize, firstRow: u64, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const position = firstRow + slot;
    store<u8>(out + slot, ~(u32(load<u8>(bitmap + usize(position >> 3))) >> u32(position & 7)) & 1);
  }
}

/** Lists which of 65,536 bits are set, as uint16 values, and returns how many. */
export function listShortPositions(bitmap: usize, out: usize): u32 {
  let count: usize = 0;
  for (let first: usize = 0; first <= u16.MAX_VALUE; first += 64) {
    for (let word = load<u64>(bitmap + (first >> 3)); word !== 0; word &= word - 1)
      store<u16>(out + (count++ << 1), u16(first + usize(ctz(word))));
  }
  return u32(count);
}
