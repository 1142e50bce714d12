import { xxh64 } from "../decode/xxhash64";
import { Memory } from "../memory";

// BloomFilter.md in parquet-format.
const BLOCK_BYTES: usize = 32;
const SALTS = memory.data<u32>([
  0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31,
]);

function hashAt(data: usize, offsets: usize, width: u32, storedWidth: u32, slot: u32): u64 {
  const value = data + (offsets ? Memory.uint32At(offsets, slot) : slot * width);
  return xxh64(value, offsets ? Memory.lengthAt(offsets, slot) : storedWidth);
}

function blockOf(hash: u64, bits: usize, byteLength: usize): usize {
  return bits + usize(((hash >> 32) * u64(byteLength / BLOCK_BYTES)) >> 32) * BLOCK_BYTES;
}

/** The bit that a hash has in the word at some offset of its block. */
function maskOf(hash: u64, offset: usize): u32 {
  return u32(1) << ((u32(hash) * load<u32>(SALTS + offset)) >> 27);
}

/** Values have `offsets`, or else a `width` of which the first `storedWidth` bytes count. */
export function firstOutsideParquetFilter(
  data: usize,
  offsets: usize,
  width: u32,
  storedWidth: u32,
  count: u32,
  bits: usize,
  byteLength: usize,
): u32 {
  for (let slot: u32 = 0; slot < count; slot++) {
    const hash = hashAt(data, offsets, width, storedWidth, slot);
    const block = blockOf(hash, bits, byteLength);
    let lacking: u32 = 0;
    for (let offset: usize = 0; offset < BLOCK_BYTES; offset += 4)
      lacking |= maskOf(hash, offset) & ~load<u32>(block + offset);
    if (lacking) return slot;
  }
  return count;
}

/** Values have `offsets` or else a `width`. */
export function hashForParquetFilter(
  data: usize,
  offsets: usize,
  width: u32,
  count: u32,
  hashes: usize,
): void {
  for (let slot: u32 = 0; slot < count; slot++)
    store<u64>(hashes + (slot << 3), hashAt(data, offsets, width, width, slot));
}

/** Returns how many of the hashes were new to the filter. */
export function addToParquetFilter(hashes: usize, count: u32, bits: usize, byteLength: usize): u32 {
  let added: u32 = 0;
  for (let slot: u32 = 0; slot < count; slot++) {
    const hash = load<u64>(hashes + (slot << 3));
    const block = blockOf(hash, bits, byteLength);
    let lacking: u32 = 0;
    for (let offset: usize = 0; offset < BLOCK_BYTES; offset += 4) {
      const word = load<u32>(block + offset);
      const mask = maskOf(hash, offset);
      lacking |= mask & ~word;
      store<u32>(block + offset, word | mask);
    }
    added += u32(lacking !== 0);
  }
  return added;
}
