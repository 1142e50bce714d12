import { Matches } from "./matches";

// lz4_Block_format.md in lz4/lz4.
const LONG_LENGTH: usize = 15;
const SHORTEST_MATCH: usize = 4;

/**
 * Returns the bytes written, or -1 if the block is damaged or does not fit.
 * Matches may reach into the `history` bytes before `out`, as those of a frame's linked blocks do.
 */
export function decompressLz4(
  input: usize,
  inputLength: usize,
  out: usize,
  capacity: usize,
  history: usize,
): i32 {
  const end = input + inputLength;
  const outEnd = out + capacity;
  let cursor = input;
  let target = out;
  while (cursor < end) {
    const token = usize(load<u8>(cursor++));
    let length = token >> 4;
    for (let more = length === LONG_LENGTH; more; cursor++) {
      if (cursor >= end || length > capacity) return -1;
      length += usize(load<u8>(cursor));
      more = load<u8>(cursor) === 255;
    }
    if (length > end - cursor || length > outEnd - target) return -1;
    Matches.copyLiteral(target, cursor, length);
    cursor += length;
    target += length;
    if (cursor === end) return i32(target - out);

    const distance = usize(load<u16>(cursor));
    cursor += 2;
    length = token & LONG_LENGTH;
    for (let more = length === LONG_LENGTH; more; cursor++) {
      if (cursor >= end || length > capacity) return -1;
      length += usize(load<u8>(cursor));
      more = load<u8>(cursor) === 255;
    }
    length += SHORTEST_MATCH;
    if (distance - 1 >= target - out + history || length > outEnd - target) return -1;
    Matches.copyEarlier(target, distance, length);
    target += length;
  }
  // A block ends with literals.
  return -1;
}
