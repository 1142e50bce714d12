import { Memory } from "../memory";

// From a value back to its number. Where there is none, these clear the slot's byte in `isKnown`.

/** How many steps each integer lies from `start`, by its low 64 bits. It may be up to `slack` past a step. */
export function countSteps(
  values: usize,
  width: usize,
  signed: bool,
  count: usize,
  start: i64,
  step: i64,
  slack: u64,
  isKnown: usize,
  out: usize,
): void {
  const stride = u64(abs(step));
  const mask: i64 = signed ? -1 : i64(u32.MAX_VALUE);
  for (let slot: usize = 0; slot < count; slot++) {
    const address = values + slot * width;
    const value = width === 4 ? i64(load<i32>(address)) & mask : load<i64>(address);
    const distance = u64(step < 0 ? start - value : value - start);
    const steps = stride === 1 ? distance : distance / stride;
    if (distance - steps * stride > slack) store<u8>(isKnown + slot, 0);
    store<u64>(out + (slot << 3), steps);
  }
}

/** The inverse of `numberWords`. `digits` has an int16 for each byte, which is negative if it spells no digit. */
export function readWordNumbers(
  data: usize,
  offsets: usize,
  width: usize,
  count: usize,
  digits: usize,
  base: u64,
  digitCount: usize,
  isKnown: usize,
  out: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const word = data + (offsets ? usize(Memory.uint32At(offsets, slot)) : slot * width);
    let fits = (offsets ? usize(Memory.lengthAt(offsets, slot)) : width) >= digitCount;
    let index: u64 = 0;
    for (let place: usize = 0; fits && place < digitCount; place++) {
      const digit = load<i16>(digits + (usize(load<u8>(word + place)) << 1));
      fits = digit >= 0;
      index = index * base + u64(digit);
    }
    if (!fits) store<u8>(isKnown + slot, 0);
    store<u64>(out + (slot << 3), index);
  }
}

export function keepBelow(numbers: usize, count: usize, limit: u64, isKnown: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    if (load<u64>(numbers + (slot << 3)) >= limit) store<u8>(isKnown + slot, 0);
  }
}
