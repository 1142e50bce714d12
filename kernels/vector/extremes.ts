import { Memory } from "../memory";
import { doubleOfHalf, halfOfDouble } from "./floats";

// Each kernel takes at least one value. Those for numbers store the least and then the greatest at `out`.

export function extremes32(values: usize, count: usize, signed: bool, out: usize): void {
  // Flipping the top bit makes unsigned values compare as signed ones.
  const flip: i32 = signed ? 0 : i32.MIN_VALUE;
  const flips = i32x4.splat(flip);
  let lows = v128.xor(v128.load32_splat(values), flips);
  let highs = lows;
  let cursor = values;
  const end = values + (count << 2);
  for (; cursor + 32 <= end; cursor += 32) {
    const first = v128.xor(v128.load(cursor), flips);
    const second = v128.xor(v128.load(cursor, 16), flips);
    lows = i32x4.min_s(lows, i32x4.min_s(first, second));
    highs = i32x4.max_s(highs, i32x4.max_s(first, second));
  }
  for (; cursor < end; cursor += 4) {
    const value = v128.xor(v128.load32_splat(cursor), flips);
    lows = i32x4.min_s(lows, value);
    highs = i32x4.max_s(highs, value);
  }
  lows = i32x4.min_s(lows, v128.shuffle<i32>(lows, lows, 2, 3, 0, 1));
  highs = i32x4.max_s(highs, v128.shuffle<i32>(highs, highs, 2, 3, 0, 1));
  store<i32>(out, min(i32x4.extract_lane(lows, 0), i32x4.extract_lane(lows, 1)) ^ flip);
  store<i32>(out, max(i32x4.extract_lane(highs, 0), i32x4.extract_lane(highs, 1)) ^ flip, 4);
}

export function extremes64(values: usize, count: usize, signed: bool, out: usize): void {
  let low = load<u64>(values);
  let span: u64 = 0;
  for (let cursor = values, end = values + (count << 3); cursor < end; cursor += 8) {
    const value = load<u64>(cursor);
    // One test, which seldom fails, covers both bounds.
    if (value - low <= span) continue;
    if (signed ? i64(value) < i64(low) : value < low) {
      span += low - value;
      low = value;
    } else span = value - low;
  }
  store<u64>(out, low);
  store<u64>(out, low + span, 8);
}

/** Signed integers of 16 or 32 bytes. */
export function extremesWide(values: usize, count: usize, width: usize, out: usize): void {
  let low = values;
  let high = values;
  for (let cursor = values, end = values + count * width; cursor < end; cursor += width) {
    if (Memory.isLessWide(cursor, low, width)) low = cursor;
    else if (Memory.isLessWide(high, cursor, width)) high = cursor;
  }
  memory.copy(out, low, width);
  memory.copy(out + width, high, width);
}

function floatPair(first: usize, width: usize, second: usize): v128 {
  if (width === 8) return v128.load64_lane(second, v128.load64_zero(first), 1);
  if (width === 4) return f64x2.promote_low_f32x4(v128.load32_lane(second, v128.load32_zero(first), 1));
  return f64x2(inline.always(doubleOfHalf(load<u16>(first))), inline.always(doubleOfHalf(load<u16>(second))));
}

function storeFloat(out: usize, width: usize, value: f64): void {
  if (width === 8) store<f64>(out, value);
  else if (width === 4) store<f32>(out, f32(value));
  else store<u16>(out, halfOfDouble(value));
}

/** Leaves NaN out and returns its count. A zero is given as -0 for the least and +0 for the greatest. */
export function extremesFloat(values: usize, count: usize, width: usize, out: usize): i32 {
  let lows = f64x2.splat(Infinity);
  let highs = f64x2.splat(-Infinity);
  let nans = i64x2.splat(0);
  // From both ends at once; an odd count's middle value comes twice.
  let back = values + (count - 1) * width;
  let pair = lows;
  for (let front = values; front <= back; front += width, back -= width) {
    pair = inline.always(floatPair(front, width, back));
    lows = f64x2.pmin(lows, pair);
    highs = f64x2.pmax(highs, pair);
    nans = i64x2.sub(nans, f64x2.ne(pair, pair));
  }
  const low = min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1));
  const high = max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1));
  storeFloat(out, width, low === 0 ? -0.0 : low);
  storeFloat(out + width, width, high === 0 ? 0.0 : high);
  const countedTwice = i32(count & 1) & i32(isNaN(f64x2.extract_lane(pair, 0)));
  return i32(i64x2.extract_lane(nans, 0) + i64x2.extract_lane(nans, 1)) - countedTwice;
}

/** The first two bytes as a number that orders as the values do. */
function leadOf(value: usize, length: usize): u32 {
  return (length > 0 ? u32(load<u8>(value)) << 8 : 0) | (length > 1 ? u32(load<u8>(value, 1)) : 0);
}

/** The next slot that its first two bytes do not place strictly between two leads. */
function nextCandidate(
  data: usize,
  offsets: usize,
  width: usize,
  from: usize,
  count: usize,
  lowLead: u32,
  highLead: u32,
): usize {
  if (highLead <= lowLead) return from;
  const first = lowLead + 1;
  const span = highLead - first;
  let slot = from;
  if (offsets) {
    for (; slot < count; slot++) {
      if (
        inline.always(leadOf(data + Memory.uint32At(offsets, slot), Memory.lengthAt(offsets, slot))) -
          first >=
        span
      )
        break;
    }
  } else {
    while (slot < count && inline.always(leadOf(data + slot * width, width)) - first < span) slot++;
  }
  return slot;
}

/** Stores the two slots' uint32 indices. With no offsets, the values have a fixed width. */
export function extremesBytes(data: usize, offsets: usize, width: usize, count: usize, out: usize): void {
  let low = data;
  let high = data;
  let lowLength: usize = 0;
  let highLength: usize = 0;
  let lowLead: u32 = 0;
  let highLead: u32 = 0;
  for (let slot: usize = 0; slot < count; ) {
    const value = data + (offsets ? usize(Memory.uint32At(offsets, slot)) : slot * width);
    const length = offsets ? usize(Memory.lengthAt(offsets, slot)) : width;
    if (slot === 0 || Memory.compare(value, length, low, lowLength) < 0) {
      low = value;
      lowLength = length;
      lowLead = leadOf(value, length);
      store<u32>(out, slot);
    }
    if (slot === 0 || Memory.compare(value, length, high, highLength) > 0) {
      high = value;
      highLength = length;
      highLead = leadOf(value, length);
      store<u32>(out, slot, 4);
    }
    slot = inline.always(nextCandidate(data, offsets, width, slot + 1, count, lowLead, highLead));
  }
}

/** Sets `used[index]` to 1 for each index. */
export function markIndices(indices: usize, count: usize, used: usize): void {
  for (let slot: usize = 0; slot < count; slot++) store<u8>(used + Memory.uint32At(indices, slot), 1);
}
