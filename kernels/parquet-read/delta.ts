import { VarintReader } from "../decode/varint-reader";
import { Memory } from "../memory";
import { PackedBits } from "./bits";

const LARGEST_BLOCK: u64 = 1 << 24;

/** The varint at `position` in the header of DELTA_BINARY_PACKED, or the largest number if there is none. */
function headerField(data: usize, end: usize, position: i32): u64 {
  let cursor = data;
  for (let skipped = 0; skipped < position; skipped++) cursor += VarintReader.length(cursor, end);
  const length = VarintReader.length(cursor, end);
  return length === 0 ? u64.MAX_VALUE : VarintReader.value(cursor, length);
}

export function statedDeltaCount(data: usize, end: usize): f64 {
  return f64(headerField(data, end, 2));
}

function addDeltas<T extends number>(data: usize, width: u64, least: u64, count: usize, out: usize): void {
  const mask = PackedBits.mask(width);
  let value = u64(load<T>(out - sizeof<T>()));
  let position: u64 = 0;
  for (let slot: usize = 0; slot < count; slot++, position += width) {
    let bits = PackedBits.wordAt(data, position);
    if (width > 56) bits = (bits & 0xffffffff) | (PackedBits.wordAt(data, position + 32) << 32);
    value += least + (bits & mask);
    store<T>(out + slot * sizeof<T>(), value as T);
  }
}

/** Decodes the stated count of values, 4 or 8 bytes each. Returns the address after them, or 0 for damage. */
export function decodeDeltas(data: usize, end: usize, outWidth: usize, out: usize): usize {
  const blockSize = headerField(data, end, 0);
  const miniblocks = headerField(data, end, 1);
  const count = usize(headerField(data, end, 2));
  if (blockSize > LARGEST_BLOCK || miniblocks - 1 >= blockSize || blockSize % (miniblocks << 3) !== 0)
    return 0;
  const miniblockSize = usize(blockSize / miniblocks);
  let cursor = data;
  for (let field = 0; field < 4; field++) {
    if (VarintReader.length(cursor, end) === 0) return 0;
    cursor += VarintReader.length(cursor, end);
  }
  store<i64>(out, VarintReader.unzigzag(headerField(data, end, 3)));

  for (let done: usize = 1; done < count; ) {
    const leastLength = VarintReader.length(cursor, end);
    const widths = cursor + leastLength;
    if (leastLength === 0 || usize(miniblocks) > end - widths) return 0;
    const least = u64(VarintReader.unzigzag(VarintReader.value(cursor, leastLength)));
    cursor = widths + usize(miniblocks);
    for (let miniblock: usize = 0; miniblock < usize(miniblocks) && done < count; miniblock++) {
      const width = usize(load<u8>(widths + miniblock));
      const taken = min(miniblockSize, count - done);
      if (width > 64 || (taken * width + 7) >> 3 > end - cursor) return 0;
      if (outWidth === 4) addDeltas<u32>(cursor, width, least, taken, out + (done << 2));
      else addDeltas<u64>(cursor, width, least, taken, out + (done << 3));
      cursor += min((miniblockSize * width) >> 3, end - cursor);
      done += taken;
    }
  }
  return cursor;
}

/** The offsets of DELTA_BYTE_ARRAY's values. Returns their total, or -1 if a prefix is longer than its source. */
export function offsetsOfPrefixed(prefixes: usize, suffixOffsets: usize, count: usize, out: usize): f64 {
  let total: u64 = 0;
  let previous: u64 = 0;
  store<u32>(out, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const prefix = u64(Memory.uint32At(prefixes, slot));
    if (prefix > previous) return -1;
    previous = prefix + Memory.lengthAt(suffixOffsets, slot);
    total += previous;
    store<u32>(out + (slot << 2), u32(total), 4);
  }
  return f64(total);
}

/** Fills the places that `offsetsOfPrefixed` gave. */
export function joinPrefixed(
  prefixes: usize,
  suffixOffsets: usize,
  suffixes: usize,
  count: usize,
  offsets: usize,
  out: usize,
): void {
  let previous = out;
  for (let slot: usize = 0; slot < count; slot++) {
    const prefix = Memory.uint32At(prefixes, slot);
    const target = out + Memory.uint32At(offsets, slot);
    const suffix = suffixes + Memory.uint32At(suffixOffsets, slot);
    Memory.copyLoosely(target, previous, prefix);
    Memory.copyLoosely(target + prefix, suffix, Memory.lengthAt(suffixOffsets, slot));
    previous = target;
  }
}
