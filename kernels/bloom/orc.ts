import { Memory } from "../memory";

// "Bloom Filter Index" in ORC's specification, with the seed and the signed shifts of its Java library.
const MURMUR_SEED: u64 = 104729;
const INFINITY_BITS: i64 = 0x7ff0000000000000;
const JAVA_NAN_BITS: i64 = 0x7ff8000000000000;

function scramble(word: u64): u64 {
  return rotl<u64>(word * 0x87c37b91114253d5, 31) * 0x4cf5ad432745937f;
}

/** Hive's variant of MurmurHash3, with one lane of 64 bits. */
function hashBytes(value: usize, length: usize): u64 {
  const tail = value + (length & ~7);
  let hash = MURMUR_SEED;
  for (let cursor = value; cursor < tail; cursor += 8)
    hash = rotl<u64>(hash ^ scramble(load<u64>(cursor)), 27) * 5 + 0x52dce729;
  hash ^= scramble(load<u64>(tail) & ((u64(1) << (u64(length & 7) << 3)) - 1)) ^ u64(length);
  hash = (hash ^ (hash >> 33)) * 0xff51afd7ed558ccd;
  hash = (hash ^ (hash >> 33)) * 0xc4ceb9fe1a85ec53;
  return hash ^ (hash >> 33);
}

function hashAt(data: usize, offsets: usize, width: u32, slot: u32): u64 {
  const value = data + (offsets ? Memory.uint32At(offsets, slot) : slot * width);
  return hashBytes(value, offsets ? Memory.lengthAt(offsets, slot) : width);
}

/** Thomas Wang's hash of 64 bits. */
function hashLong(value: i64): u64 {
  let hash = (value << 21) - value - 1;
  hash = (hash ^ (hash >> 24)) * 265;
  hash = (hash ^ (hash >> 14)) * 21;
  hash ^= hash >> 28;
  return hash + (hash << 31);
}

function placeOf(combined: i32, byteLength: u32): u32 {
  return u32(combined < 0 ? ~combined : combined) % (byteLength << 3);
}

function addHash(hash: u64, bits: usize, byteLength: u32, hashCount: u32): void {
  let combined = i32(hash);
  for (let index: u32 = 0; index < hashCount; index++) {
    combined += i32(hash >> 32);
    const place = placeOf(combined, byteLength);
    store<u8>(bits + (place >> 3), u32(load<u8>(bits + (place >> 3))) | (1 << (place & 7)));
  }
}

function hasHash(hash: u64, bits: usize, byteLength: u32, hashCount: u32): bool {
  let combined = i32(hash);
  for (let index: u32 = 0; index < hashCount; index++) {
    combined += i32(hash >> 32);
    const place = placeOf(combined, byteLength);
    if (((u32(load<u8>(bits + (place >> 3))) >> (place & 7)) & 1) === 0) return false;
  }
  return true;
}

/** Numbers are hashed as longs or doubles. */
function longAt(value: usize, width: u32, isFloat: bool): i64 {
  if (width === 8) return load<i64>(value);
  return isFloat ? reinterpret<i64>(f64(load<f32>(value))) : i64(load<i32>(value));
}

export function addNumbersToOrcFilter(
  values: usize,
  width: u32,
  isFloat: bool,
  count: u32,
  bits: usize,
  byteLength: u32,
  hashCount: u32,
): void {
  for (let slot: u32 = 0; slot < count; slot++) {
    const long = longAt(values + slot * width, width, isFloat);
    addHash(hashLong(long), bits, byteLength, hashCount);
    // Java looks for every NaN by the same bits.
    if (isFloat && (long & i64.MAX_VALUE) > INFINITY_BITS)
      addHash(hashLong(JAVA_NAN_BITS), bits, byteLength, hashCount);
  }
}

/** Values have `offsets` or else a `width`. */
export function addBytesToOrcFilter(
  data: usize,
  offsets: usize,
  width: u32,
  count: u32,
  bits: usize,
  byteLength: u32,
  hashCount: u32,
): void {
  for (let slot: u32 = 0; slot < count; slot++)
    addHash(hashAt(data, offsets, width, slot), bits, byteLength, hashCount);
}

export function firstNumberOutsideOrcFilter(
  values: usize,
  width: u32,
  isFloat: bool,
  count: u32,
  bits: usize,
  byteLength: u32,
  hashCount: u32,
): u32 {
  for (let slot: u32 = 0; slot < count; slot++) {
    const long = longAt(values + slot * width, width, isFloat);
    if (!hasHash(hashLong(long), bits, byteLength, hashCount)) return slot;
  }
  return count;
}

/** Values have `offsets` or else a `width`. */
export function firstBytesOutsideOrcFilter(
  data: usize,
  offsets: usize,
  width: u32,
  count: u32,
  bits: usize,
  byteLength: u32,
  hashCount: u32,
): u32 {
  for (let slot: u32 = 0; slot < count; slot++) {
    if (!hasHash(hashAt(data, offsets, width, slot), bits, byteLength, hashCount)) return slot;
  }
  return count;
}
