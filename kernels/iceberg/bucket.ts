import { Memory } from "../memory";

/** MurmurHash3 for x86, with 32 bits and the seed 0, as in appendix B of Iceberg's table specification. */
class Murmur {
  @inline static scramble(word: u32): u32 {
    return rotl<u32>(word * 0xcc9e2d51, 15) * 0x1b873593;
  }

  @inline static mix(hash: u32, word: u32): u32 {
    return rotl<u32>(hash ^ Murmur.scramble(word), 13) * 5 + 0xe6546b64;
  }

  @inline static bucket(mixed: u32, length: u32, bucketCount: u32): u32 {
    let hash = mixed ^ length;
    hash = (hash ^ (hash >> 16)) * 0x85ebca6b;
    hash = (hash ^ (hash >> 13)) * 0xc2b2ae35;
    return ((hash ^ (hash >> 16)) & u32(i32.MAX_VALUE)) % bucketCount;
  }
}

export function bucketLongs(values: usize, count: usize, bucketCount: u32, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const value = values + (slot << 3);
    const hash = Murmur.mix(Murmur.mix(0, load<u32>(value)), load<u32>(value, 4));
    store<u32>(out + (slot << 2), Murmur.bucket(hash, 8, bucketCount));
  }
}

/** Values have `offsets` or else a `width`. */
export function bucketByteStrings(
  data: usize,
  offsets: usize,
  width: u32,
  count: u32,
  bucketCount: u32,
  out: usize,
): void {
  for (let slot: u32 = 0; slot < count; slot++) {
    const value = data + (offsets ? Memory.uint32At(offsets, slot) : slot * width);
    const length = offsets ? Memory.lengthAt(offsets, slot) : width;
    const wordCount = length >> 2;
    let hash: u32 = 0;
    for (let word: u32 = 0; word < wordCount; word++) hash = Murmur.mix(hash, Memory.uint32At(value, word));
    const tailMask = (u32(1) << ((length & 3) << 3)) - 1;
    hash ^= Murmur.scramble(Memory.uint32At(value, wordCount) & tailMask);
    store<u32>(out + (slot << 2), Murmur.bucket(hash, length, bucketCount));
  }
}
