import { Memory } from "../memory";

// BloomFilter.md in parquet-format, and XXH64 with a seed of 0 as xxhash_spec.md in Cyan4973/xxHash has it.
const PRIME_1: u64 = 0x9e3779b185ebca87;
const PRIME_2: u64 = 0xc2b2ae3d27d4eb4f;
const PRIME_3: u64 = 0x165667b19e3779f9;
const PRIME_4: u64 = 0x85ebca77c2b2ae63;
const PRIME_5: u64 = 0x27d4eb2f165667c5;
const STRIPE_BYTES: usize = 32;
const BLOCK_BYTES: usize = 32;
const SALTS = memory.data<u32>([
  0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31,
]);

function round(accumulator: u64, lane: u64): u64 {
  return rotl<u64>(accumulator + lane * PRIME_2, 31) * PRIME_1;
}

function merge(hash: u64, accumulator: u64): u64 {
  return (hash ^ round(0, accumulator)) * PRIME_1 + PRIME_4;
}

function hashStripes(start: usize, end: usize): u64 {
  let first = PRIME_1 + PRIME_2;
  let second = PRIME_2;
  let third: u64 = 0;
  let fourth = u64(0) - PRIME_1;
  for (let cursor = start; cursor < end; cursor += STRIPE_BYTES) {
    first = round(first, load<u64>(cursor));
    second = round(second, load<u64>(cursor, 8));
    third = round(third, load<u64>(cursor, 16));
    fourth = round(fourth, load<u64>(cursor, 24));
  }
  const sum = rotl<u64>(first, 1) + rotl<u64>(second, 7) + rotl<u64>(third, 12) + rotl<u64>(fourth, 18);
  return merge(merge(merge(merge(sum, first), second), third), fourth);
}

function xxh64(value: usize, length: usize): u64 {
  const end = value + length;
  let cursor = end - (length % STRIPE_BYTES);
  let hash = (length >= STRIPE_BYTES ? hashStripes(value, cursor) : PRIME_5) + u64(length);
  for (; cursor + 8 <= end; cursor += 8)
    hash = rotl<u64>(hash ^ round(0, load<u64>(cursor)), 27) * PRIME_1 + PRIME_4;
  for (; cursor + 4 <= end; cursor += 4)
    hash = rotl<u64>(hash ^ (u64(load<u32>(cursor)) * PRIME_1), 23) * PRIME_2 + PRIME_3;
  for (; cursor < end; cursor++) hash = rotl<u64>(hash ^ (u64(load<u8>(cursor)) * PRIME_5), 11) * PRIME_1;
  hash = (hash ^ (hash >> 33)) * PRIME_2;
  hash = (hash ^ (hash >> 29)) * PRIME_3;
  return hash ^ (hash >> 32);
}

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
