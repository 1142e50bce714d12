const UNIX_EPOCH_JULIAN_DAY: i64 = 2440588;
const NANOS_PER_DAY: i64 = 86_400_000_000_000;
const NANOS_PER_MICROSECOND: i64 = 1000;
const NANOS_PER_MILLISECOND: i64 = 1_000_000;

/** INT96 is the nanoseconds of the day, then the Julian day. False if a value would lose a digit or not fit. */
export function ticksOfInt96(stored: usize, count: usize, nanosPerTick: i64, out: usize): bool {
  const ticksPerDay = NANOS_PER_DAY / nanosPerTick;
  for (let slot: usize = 0; slot < count; slot++) {
    const nanos = load<i64>(stored + slot * 12);
    const julianDay = i64(load<i32>(stored + slot * 12, 8));
    const ticksOfDay = nanosPerTick === 1 ? nanos : nanos / nanosPerTick;
    if (ticksOfDay * nanosPerTick !== nanos) return false;
    const day = julianDay - UNIX_EPOCH_JULIAN_DAY;
    const ticks = day * ticksPerDay + ticksOfDay;
    // A product that wrapped is off by 2^64, which doubles are exact enough to show.
    const hasWrapped = abs(f64(day) * f64(ticksPerDay) + f64(ticksOfDay) - f64(ticks)) > 1e18;
    // Spark's own sum of microseconds wraps for the last 6,700 years of its range, and wrapping back undoes that.
    const isSparks = nanosPerTick === NANOS_PER_MICROSECOND && nanos <= 0 && julianDay < 0;
    if (hasWrapped && !(isSparks && julianDay >= i64.MIN_VALUE / ticksPerDay)) return false;
    store<i64>(out + (slot << 3), ticks);
  }
  return true;
}

/** INTERVAL is months, days and milliseconds, all unsigned. False if the months or days do not fit with a sign. */
export function intervalsOfParquet(stored: usize, count: usize, out: usize): bool {
  for (let slot: usize = 0; slot < count; slot++) {
    const source = stored + slot * 12;
    if ((load<i32>(source) | load<i32>(source, 4)) < 0) return false;
    store<u64>(out + (slot << 4), load<u64>(source));
    store<i64>(out + (slot << 4), i64(load<u32>(source, 8)) * NANOS_PER_MILLISECOND, 8);
  }
  return true;
}
