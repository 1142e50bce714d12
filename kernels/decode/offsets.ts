import { Memory } from "../memory";

/** Whether no value that starts before `end` starts inside a UTF-8 sequence. */
export function startAtCharacters(data: usize, offsets: usize, count: usize, end: u32): bool {
  for (let slot: usize = 0; slot < count; slot++) {
    const offset = Memory.uint32At(offsets, slot);
    if ((load<u8>(data + offset) & 0xc0) === 0x80 && offset < end) return false;
  }
  return true;
}

/** The largest of `count` uint32 values, or 0 for none: one comparison then checks all indices. */
export function largestUint32(values: usize, count: usize): f64 {
  let lanes = i32x4.splat(0);
  let index: usize = 0;
  for (; index + 4 <= count; index += 4) lanes = i32x4.max_u(lanes, v128.load(values + (index << 2)));
  let largest = max(
    max(u32(i32x4.extract_lane(lanes, 0)), u32(i32x4.extract_lane(lanes, 1))),
    max(u32(i32x4.extract_lane(lanes, 2)), u32(i32x4.extract_lane(lanes, 3))),
  );
  for (; index < count; index++) largest = max(largest, Memory.uint32At(values, index));
  return f64(largest);
}
