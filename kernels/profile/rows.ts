/** 2^32 divided by the golden ratio, whose multiples spread evenly over rows of any period. */
export const PRIORITY_STEP: u32 = 0x9e3779b9;

/** How each value stands to the one before it. A trend implies those with lower numbers. */
export enum Trend {
  Unordered,
  NeverFalling,
  Rising,
}

/** Lists the uint32 slots whose priority, `first + slot * PRIORITY_STEP`, is at most `limit`. Returns their count. */
export function sampleSlots(first: u32, count: u32, limit: u32, out: usize): u32 {
  let cursor = out;
  let priority = first;
  for (let slot: u32 = 0; slot < count; slot++, priority += PRIORITY_STEP) {
    if (priority > limit) continue;
    store<u32>(cursor, slot);
    cursor += 4;
  }
  return u32((cursor - out) >> 2);
}

/** For signed integers of 4 bytes or more, of which the low 8 are read. */
export function trendOf(values: usize, width: usize, count: usize): Trend {
  let previous = width === 4 ? i64(load<i32>(values)) : load<i64>(values);
  let hasTies = false;
  for (let cursor = values + width, end = values + count * width; cursor < end; cursor += width) {
    const value = width === 4 ? i64(load<i32>(cursor)) : load<i64>(cursor);
    if (value < previous) return Trend.Unordered;
    hasTies = hasTies || value === previous;
    previous = value;
  }
  return hasTies ? Trend.NeverFalling : Trend.Rising;
}
