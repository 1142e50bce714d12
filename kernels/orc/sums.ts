/** Adds integers of 4 or 8 bytes. Stores two int64 values: the sum of the low 32 bits, and of the rest. */
export function sumIntegerHalves(values: usize, width: usize, count: usize, out: usize): void {
  const end = values + count * width;
  let lows = i64x2.splat(0);
  let highs = lows;
  let cursor = values;
  if (width === 4) {
    for (; cursor + 16 <= end; cursor += 16) {
      lows = i64x2.add(lows, i64x2.add(v128.load32x2_s(cursor), v128.load32x2_s(cursor, 8)));
    }
  } else {
    const lowBits = i64x2.splat(0xffffffff);
    for (; cursor + 16 <= end; cursor += 16) {
      lows = i64x2.add(lows, v128.and(v128.load(cursor), lowBits));
      highs = i64x2.add(highs, i64x2.shr_s(v128.load(cursor), 32));
    }
  }
  let low = i64x2.extract_lane(lows, 0) + i64x2.extract_lane(lows, 1);
  let high = i64x2.extract_lane(highs, 0) + i64x2.extract_lane(highs, 1);
  for (; cursor < end; cursor += width) {
    const value = width === 4 ? i64(load<i32>(cursor)) : load<i64>(cursor);
    low += value & 0xffffffff;
    high += value >> 32;
  }
  store<i64>(out, low);
  store<i64>(out, high, 8);
}

/** Adds floats of 4 or 8 bytes, in order. */
export function sumFloats(values: usize, width: usize, count: usize): f64 {
  let sum: f64 = 0;
  for (let cursor = values; cursor < values + count * width; cursor += width) {
    sum += width === 4 ? f64(load<f32>(cursor)) : load<f64>(cursor);
  }
  return sum;
}

export function sumUint32(values: usize, count: usize): f64 {
  let sum: u64 = 0;
  for (let cursor = values; cursor < values + (count << 2); cursor += 4) sum += load<u32>(cursor);
  return f64(sum);
}
