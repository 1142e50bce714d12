import { Random } from "./splitmix";

/** `index * factor + addend` in 128 bits, for uint64 indices. */
export function multiplyAdd128(
  indices: usize,
  count: usize,
  factorLow: u64,
  factorHigh: u64,
  addendLow: u64,
  addendHigh: u64,
  out: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const index = load<u64>(indices + (slot << 3));
    const low = index * factorLow + addendLow;
    const high =
      Random.multiplyHigh(index, factorLow) + index * factorHigh + addendHigh + u64(low < addendLow);
    store<u64>(out + (slot << 4), low);
    store<u64>(out + (slot << 4), high, 8);
  }
}

/** Adds integers of 4, 8 or 16 bytes to `sums`. A `stride` of 0 adds the same one to all. */
export function addIntegers(sums: usize, addends: usize, stride: usize, width: usize, count: usize): void {
  let source = addends;
  for (let cursor = sums, end = sums + count * width; cursor < end; cursor += width) {
    if (width === 4) store<u32>(cursor, load<u32>(cursor) + load<u32>(source));
    else {
      const low = load<u64>(cursor) + load<u64>(source);
      store<u64>(cursor, low);
      if (width === 16)
        store<u64>(cursor, load<u64>(cursor, 8) + load<u64>(source, 8) + u64(low < load<u64>(source)), 8);
    }
    source += stride;
  }
}

export function remainders(positions: usize, count: usize, divisor: u64, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    store<u32>(out + (slot << 2), u32(load<u64>(positions + (slot << 3)) % divisor));
  }
}

/** The doubles `(first + index) * step`. */
export function gridDoubles(indices: usize, count: usize, first: i64, step: f64, out: usize): void {
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    store<f64>(out + offset, f64(first + load<i64>(indices + offset)) * step);
  }
}

/** The whole part of each uint64 position divided by a number of 1 or more. */
export function dividePositions(positions: usize, count: usize, divisor: f64, out: usize): void {
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    store<i64>(out + offset, i64(f64(load<i64>(positions + offset)) / divisor));
  }
}
