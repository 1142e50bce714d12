const MILLISECONDS_PER_DAY: i64 = 86_400_000;
const NANOS_PER_MILLISECOND: i64 = 1_000_000;

/** False if a date has a time of day or does not fit. */
export function daysOfMilliseconds(values: usize, count: usize, out: usize): bool {
  for (let slot: usize = 0; slot < count; slot++) {
    const milliseconds = load<i64>(values + (slot << 3));
    const days = i32(milliseconds / MILLISECONDS_PER_DAY);
    if (i64(days) * MILLISECONDS_PER_DAY !== milliseconds) return false;
    store<i32>(out + (slot << 2), days);
  }
  return true;
}

/** Widens intervals of months (4 bytes), or of days and milliseconds (8 bytes), to months, days and nanoseconds. */
export function widenArrowIntervals(values: usize, width: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const source = values + slot * width;
    const target = out + (slot << 4);
    store<i32>(target, width === 4 ? load<i32>(source) : 0);
    store<i32>(target, width === 4 ? 0 : load<i32>(source), 4);
    store<i64>(target, width === 4 ? 0 : i64(load<i32>(source, 4)) * NANOS_PER_MILLISECOND, 8);
  }
}
