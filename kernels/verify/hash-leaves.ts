import { Memory } from "../memory";
import { GAMMA, Random } from "../random/splitmix";

// Every step is a bijection of the word that it takes in, so values that differ in one word never share a hash.

const NUMBER_KEY: u64 = 0x243f6a8885a308d3;
const LENGTH_KEY: u64 = 0x13198a2e03707345;
const ABSENT_KEY: u64 = 0xa4093822299f31d1;
const ANY_NAN: u64 = 0x7ff8000000000000;

export class Hash {
  @inline static ofBytes(start: usize, length: usize): u64 {
    let cursor = start;
    let left = length;
    let hash = u64(left + 1) * LENGTH_KEY;
    let key = GAMMA;
    for (; left > 8; left -= 8, cursor += 8, key += GAMMA) hash += Random.mix(load<u64>(cursor) + key);
    const mask = select<u64>(u64.MAX_VALUE >> (64 - (u64(left) << 3)), 0, left > 0);
    return Random.mix(hash + Random.mix((load<u64>(cursor) & mask) + key));
  }

  /** `excess` is 0 for a number that 64 signed bits hold, and else stands for its higher bits. */
  @inline static ofNumber(low: u64, excess: u64): u64 {
    return Random.mix(low + NUMBER_KEY + excess);
  }

  @inline static ofDouble(value: f64): u64 {
    return Hash.ofNumber(select<u64>(ANY_NAN, reinterpret<u64>(value), isNaN(value)), 0);
  }
}

/** What a higher word adds to a hash, where it is more than the sign of the word below. */
function excessOf(word: u64, below: i64, place: u64): u64 {
  return Random.mix((word - u64(below >> 63)) * (2 * place * GAMMA + 1));
}

/** Hashes little-endian integers of 1, 4, 8, 16 or 32 bytes by their value. Those of 16 or more are signed. */
export function hashIntegers(values: usize, width: usize, signed: bool, count: usize, out: usize): void {
  const end = out + (count << 3);
  if (width === 1) {
    for (; out < end; out += 8, values += 1) store<u64>(out, Hash.ofNumber(load<u8>(values), 0));
  } else if (width === 4) {
    const mask: u64 = signed ? u64.MAX_VALUE : u64(u32.MAX_VALUE);
    for (; out < end; out += 8, values += 4)
      store<u64>(out, Hash.ofNumber(u64(i64(load<i32>(values))) & mask, 0));
  } else if (width === 8) {
    const topBitExcess: u64 = signed ? 0 : excessOf(0, -1, 1);
    for (; out < end; out += 8, values += 8) {
      const value = load<i64>(values);
      store<u64>(out, Hash.ofNumber(value, u64(value >> 63) & topBitExcess));
    }
  } else {
    for (; out < end; out += 8, values += width) {
      const low = load<i64>(values);
      let excess: u64 = 0;
      for (let place: usize = 1; place < width >> 3; place++) {
        const word = load<u64>(values + (place << 3));
        const below = load<i64>(values + ((place - 1) << 3));
        if (word !== u64(below >> 63)) excess += excessOf(word, below, place);
      }
      store<u64>(out, Hash.ofNumber(low, excess));
    }
  }
}

/** Hashes each int64 times `factor`, which is positive, as `hashIntegers` would hash the exact product. */
export function hashTicks(ticks: usize, factor: i64, count: usize, out: usize): void {
  const lowest = i64.MIN_VALUE / factor;
  const highest = i64.MAX_VALUE / factor;
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const value = load<i64>(ticks + offset);
    const low = value * factor;
    let excess: u64 = 0;
    if (value < lowest || value > highest) {
      excess = excessOf(Random.multiplyHigh(value, factor) - u64((value >> 63) & factor), low, 1);
    }
    store<u64>(out + offset, Hash.ofNumber(low, excess));
  }
}

/** Hashes floats of 4 or 8 bytes by their value. All NaNs are one value, and the two zeros are two. */
export function hashFloats(values: usize, width: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const value = width === 4 ? f64(load<f32>(values + (slot << 2))) : load<f64>(values + (slot << 3));
    store<u64>(out + (slot << 3), Hash.ofDouble(value));
  }
}

/** With no offsets, the values have a fixed width. */
export function hashByteStrings(data: usize, offsets: usize, width: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const start = data + (offsets ? usize(Memory.uint32At(offsets, slot)) : slot * width);
    store<u64>(
      out + (slot << 3),
      Hash.ofBytes(start, offsets ? usize(Memory.lengthAt(offsets, slot)) : width),
    );
  }
}

/** Gives every slot whose validity is not 1 a hash that depends on that byte alone. */
export function hashAbsent(validity: usize, count: usize, hashes: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const state = u64(load<u8>(validity + slot));
    const cursor = hashes + (slot << 3);
    store<u64>(cursor, select<u64>(load<u64>(cursor), (state + 1) * ABSENT_KEY, state === 1));
  }
}
