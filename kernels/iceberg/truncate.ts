import { Memory } from "../memory";

/** Of a signed little-endian integer of any whole number of 32-bit words; never negative. */
function remainderOf(value: usize, wordCount: usize, step: i64): i64 {
  let remainder = i64(load<i32>(value + ((wordCount - 1) << 2))) % step;
  remainder += remainder < 0 ? step : 0;
  for (let word = wordCount - 1; word > 0; word--) {
    remainder = ((remainder << 32) | i64(Memory.uint32At(value, word - 1))) % step;
  }
  return remainder;
}

/** Rounds signed integers down to multiples of `step`. Below the type's least value they wrap, as Java's do. */
export function truncateIntegers(values: usize, width: usize, count: usize, step: i32, out: usize): void {
  const wordCount = width >> 2;
  for (let slot: usize = 0; slot < count; slot++) {
    const value = values + slot * width;
    let carry = -remainderOf(value, wordCount, step);
    for (let word: usize = 0; word < wordCount; word++) {
      carry += i64(Memory.uint32At(value, word));
      store<u32>(out + slot * width + (word << 2), u32(carry));
      carry >>= 32;
    }
  }
}

/** The bytes that the first `most` characters of UTF-8 take. */
function prefixLength(text: usize, length: u32, most: u32): u32 {
  let characters: u32 = 0;
  for (let index: u32 = 0; index < length; index++) {
    characters += u32((load<u8>(text + index) & 0xc0) !== 0x80);
    if (characters > most) return index;
  }
  return length;
}

/** Keeps the first `most` characters or bytes of each value. */
export function truncateByteStrings(
  data: usize,
  offsets: usize,
  count: usize,
  most: u32,
  isText: bool,
  outOffsets: usize,
  out: usize,
): void {
  let total: u32 = 0;
  store<u32>(outOffsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const value = data + Memory.uint32At(offsets, slot);
    const length = Memory.lengthAt(offsets, slot);
    const kept = isText ? prefixLength(value, length, most) : min(length, most);
    Memory.copyLoosely(out + total, value, kept);
    total += kept;
    store<u32>(outOffsets + (slot << 2), total, 4);
  }
}
