import { Memory } from "../memory";
import { Varint } from "../varint";

const BLOCK_VALUES: usize = 128;
const MINIBLOCKS: usize = 4;
const MINIBLOCK_VALUES: usize = 32;
const DELTAS = memory.data(1024, 8);

function packMiniblock(deltas: usize, bitWidth: u64, out: usize): usize {
  let cursor = out;
  let pending: u64 = 0;
  let pendingBits: u64 = 0;
  for (let index: usize = 0; index < MINIBLOCK_VALUES; index++) {
    const delta = load<u64>(deltas + (index << 3));
    pending |= delta << pendingBits;
    pendingBits += bitWidth;
    if (pendingBits < 64) continue;
    store<u64>(cursor, pending);
    cursor += 8;
    pendingBits -= 64;
    pending = pendingBits === 0 ? 0 : delta >> (bitWidth - pendingBits);
  }
  store<u64>(cursor, pending);
  return out + usize(bitWidth << 2);
}

/** `values` is the one before the block's first. Deltas wrap in the values' own width, as readers expect. */
function encodeBlock<Signed, Unsigned>(values: usize, count: usize, out: usize): usize {
  let least = i64.MAX_VALUE;
  for (let index: usize = 0; index < count; index++) {
    const previous = values + index * sizeof<Signed>();
    const wrapped: Signed = load<Signed>(previous + sizeof<Signed>()) - load<Signed>(previous);
    const delta = i64(wrapped);
    store<i64>(DELTAS + (index << 3), delta);
    least = min(least, delta);
  }
  const bitWidths = Varint.write(out, Varint.zigzag(least));
  let cursor = bitWidths + MINIBLOCKS;
  for (let miniblock: usize = 0; miniblock < MINIBLOCKS; miniblock++) {
    const first = miniblock * MINIBLOCK_VALUES;
    let allBits: u64 = 0;
    for (let index = first; index < first + MINIBLOCK_VALUES; index++) {
      const excess: u64 = index < count ? u64((load<i64>(DELTAS + (index << 3)) - least) as Unsigned) : 0;
      store<u64>(DELTAS + (index << 3), excess);
      allBits |= excess;
    }
    const bitWidth = 64 - clz(allBits);
    store<u8>(bitWidths + miniblock, bitWidth);
    cursor = packMiniblock(DELTAS + (first << 3), bitWidth, cursor);
  }
  return cursor;
}

/** DELTA_BINARY_PACKED, for values of 4 or 8 bytes. Returns the bytes written. */
export function encodeDeltas(values: usize, width: usize, count: usize, out: usize): i32 {
  let cursor = Varint.write(Varint.write(Varint.write(out, BLOCK_VALUES), MINIBLOCKS), count);
  let first: i64 = 0;
  if (count > 0) first = width === 4 ? i64(load<i32>(values)) : load<i64>(values);
  cursor = Varint.write(cursor, Varint.zigzag(first));
  for (let done: usize = 1; done < count; done += BLOCK_VALUES) {
    const previous = values + (done - 1) * width;
    const size = min(BLOCK_VALUES, count - done);
    cursor =
      width === 4
        ? encodeBlock<i32, u32>(previous, size, cursor)
        : encodeBlock<i64, u64>(previous, size, cursor);
  }
  return i32(cursor - out);
}

/** For DELTA_BYTE_ARRAY: what each value shares with the one before it, and the rest. Returns the rests' bytes. */
export function splitPrefixes(
  offsets: usize,
  data: usize,
  count: usize,
  prefixLengths: usize,
  suffixLengths: usize,
  out: usize,
): i32 {
  let cursor = out;
  let previous = data;
  let previousLength: usize = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    const value = data + Memory.uint32At(offsets, slot);
    const length = usize(Memory.lengthAt(offsets, slot));
    const shared = Memory.commonPrefix(previous, value, min(previousLength, length));
    store<u32>(prefixLengths + (slot << 2), shared);
    store<u32>(suffixLengths + (slot << 2), length - shared);
    Memory.copyLoosely(cursor, value + shared, length - shared);
    cursor += length - shared;
    previous = value;
    previousLength = length;
  }
  return i32(cursor - out);
}
