import { Memory } from "../memory";

// Element-wise arithmetic that wraps around. `out` may be the input.

export function fillSequence32(start: u32, step: u32, count: usize, out: usize): void {
  let values = i32x4(start, start + step, start + 2 * step, start + 3 * step);
  const stride = i32x4.splat(4 * step);
  for (let offset: usize = 0; offset < count << 2; offset += 16) {
    v128.store(out + offset, values);
    values = i32x4.add(values, stride);
  }
}

export function fillSequence64(start: u64, step: u64, count: usize, out: usize): void {
  let values = i64x2(start, start + step);
  const stride = i64x2.splat(2 * step);
  for (let offset: usize = 0; offset < count << 3; offset += 16) {
    v128.store(out + offset, values);
    values = i64x2.add(values, stride);
  }
}

export function add32(values: usize, count: usize, addend: u32, out: usize): void {
  const addends = i32x4.splat(addend);
  for (let offset: usize = 0; offset < count << 2; offset += 16) {
    v128.store(out + offset, i32x4.add(v128.load(values + offset), addends));
  }
}

export function multiplyAdd64(values: usize, count: usize, factor: u64, addend: u64, out: usize): void {
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    store<u64>(out + offset, load<u64>(values + offset) * factor + addend);
  }
}

/** Keeps the low half of each 64-bit value. */
export function narrow64To32(values: usize, count: usize, out: usize): void {
  for (let offset: usize = 0; offset < count << 2; offset += 16) {
    const source = values + (offset << 1);
    v128.store(out + offset, v128.shuffle<u32>(v128.load(source), v128.load(source, 16), 0, 2, 4, 6));
  }
}

/** Extends unsigned 32-bit values and adds to them. `out` must not be the input. */
export function widen32To64(values: usize, count: usize, addend: u64, out: usize): void {
  const addends = i64x2.splat(addend);
  for (let offset: usize = 0; offset < count << 2; offset += 8) {
    v128.store(out + (offset << 1), i64x2.add(v128.load32x2_u(values + offset), addends));
  }
}

/** Turns lengths into `count + 1` offsets, with null slots empty; `validity` may be 0. Returns the total. */
export function offsetsOfLengths(lengths: usize, validity: usize, count: usize, out: usize): f64 {
  let total: u64 = 0;
  store<u32>(out, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    let length = Memory.uint32At(lengths, slot);
    if (validity) length *= u32(load<u8>(validity + slot));
    total += length;
    store<u32>(out + (slot << 2), u32(total), 4);
  }
  return f64(total);
}

export function lengthsOfOffsets(offsets: usize, count: usize, out: usize): void {
  for (let offset: usize = 0; offset < count << 2; offset += 16) {
    v128.store(out + offset, i32x4.sub(v128.load(offsets + offset, 4), v128.load(offsets + offset)));
  }
}
