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
  for (; index + 16 <= count; index += 16) {
    const block = values + (index << 2);
    const front = i32x4.max_u(v128.load(block), v128.load(block, 16));
    lanes = i32x4.max_u(lanes, i32x4.max_u(front, i32x4.max_u(v128.load(block, 32), v128.load(block, 48))));
  }
  let largest = Memory.largestLane(lanes);
  for (; index < count; index++) largest = max(largest, Memory.uint32At(values, index));
  return f64(largest);
}
