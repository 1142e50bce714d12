import { Halves } from "./halves";

/** Floats of 2 or 4 bytes to 4 or 8. */
export function extendFloats(values: usize, width: usize, count: usize, outWidth: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const bits =
      width === 2 ? Halves.toFloatBits(load<u16>(values + (slot << 1))) : load<u32>(values + (slot << 2));
    if (outWidth === 4) store<u32>(out + (slot << 2), bits);
    else store<f64>(out + (slot << 3), f64(reinterpret<f32>(bits)));
  }
}

/** Returns the first valid slot that would overflow or be cut, or -1. `validity` may be 0. */
export function rescaleTicks(
  ticks: usize,
  validity: usize,
  count: usize,
  multiplier: i64,
  divisor: i64,
  out: usize,
): i32 {
  const lowest = i64.MIN_VALUE / multiplier;
  const highest = i64.MAX_VALUE / multiplier;
  for (let slot: usize = 0; slot < count; slot++) {
    const value: i64 = validity && !load<u8>(validity + slot) ? 0 : load<i64>(ticks + (slot << 3));
    const quotient = divisor === 1 ? value : value / divisor;
    if (value < lowest || value > highest || quotient * divisor !== value) return i32(slot);
    store<i64>(out + (slot << 3), quotient * multiplier);
  }
  return -1;
}
