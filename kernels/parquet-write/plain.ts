import { Memory } from "../memory";

const UNIX_EPOCH_JULIAN_DAY = 2440588;
const NANOS_PER_DAY: i64 = 86_400_000_000_000;

/** PLAIN byte arrays: a uint32 length before each. */
export function encodeByteArrays(offsets: usize, data: usize, count: usize, out: usize): void {
  let cursor = out;
  for (let slot: usize = 0; slot < count; slot++) {
    const length = Memory.lengthAt(offsets, slot);
    const source = data + Memory.uint32At(offsets, slot);
    store<u32>(cursor, length);
    // Always 56 bytes: a branch on the length of short values would often be mispredicted.
    v128.store(cursor, v128.load(source), 4);
    v128.store(cursor, v128.load(source, 16), 20);
    v128.store(cursor, v128.load(source, 32), 36);
    store<u64>(cursor, load<u64>(source, 48), 52);
    if (length > 56) Memory.copyLoosely(cursor + 60, source + 56, length - 56);
    cursor += 4 + length;
  }
}

export function splitByteStreams(values: usize, width: usize, count: usize, out: usize): void {
  for (let stream: usize = 0; stream < width; stream++) {
    const target = out + stream * count;
    for (let slot: usize = 0; slot < count; slot++)
      store<u8>(target + slot, load<u8>(values + slot * width + stream));
  }
}

/** INT96: the nanoseconds of the day, then the Julian day. Returns false if a day does not fit. */
export function ticksToInt96(ticks: usize, count: usize, nanosPerTick: i64, out: usize): bool {
  const ticksPerDay = NANOS_PER_DAY / nanosPerTick;
  for (let slot: usize = 0; slot < count; slot++) {
    const value = load<i64>(ticks + (slot << 3));
    const borrow = i64(value % ticksPerDay < 0);
    const day = value / ticksPerDay - borrow;
    const julianDay = day + UNIX_EPOCH_JULIAN_DAY;
    if (julianDay < 0 || julianDay > i32.MAX_VALUE) return false;
    store<i64>(out + slot * 12, (value - day * ticksPerDay) * nanosPerTick);
    store<i32>(out + slot * 12, i32(julianDay), 8);
  }
  return true;
}
