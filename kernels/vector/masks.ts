export function countEqualBytes(bytes: usize, count: usize, wanted: u8): i32 {
  const pattern = i8x16.splat(wanted);
  let total = 0;
  let index: usize = 0;
  for (; index + 16 <= count; index += 16) {
    total += popcnt(i8x16.bitmask(i8x16.eq(v128.load(bytes + index), pattern)));
  }
  for (; index < count; index++) total += i32(load<u8>(bytes + index) === wanted);
  return total;
}

export function andBytes(first: usize, second: usize, count: usize, out: usize): void {
  for (let index: usize = 0; index < count; index += 16) {
    v128.store(out + index, v128.and(v128.load(first + index), v128.load(second + index)));
  }
}

/** Lists the positions at which a mask holds 1, and returns how many there are. */
export function selectIndices(mask: usize, count: usize, out: usize): i32 {
  let cursor = out;
  for (let start: usize = 0; start < count; start += 16) {
    if (!v128.any_true(v128.load(mask + start))) continue;
    for (let index = start, end = min(start + 16, count); index < end; index++) {
      store<u32>(cursor, u32(index));
      cursor += usize(load<u8>(mask + index)) << 2;
    }
  }
  return i32((cursor - out) >> 2);
}

/** Packs bytes of 0 or 1 into bits, lowest first, with the last byte's spare bits clear. Returns the bytes written. */
export function packFlags(flags: usize, count: usize, out: usize): i32 {
  for (let index: usize = 0; index < count; index += 16) {
    store<u16>(out + (index >> 3), i8x16.bitmask(i16x8.shl(v128.load(flags + index), 7)));
  }
  const last = out + (count >> 3);
  store<u8>(last, u32(load<u8>(last)) & ((1 << u32(count & 7)) - 1));
  return i32((count + 7) >> 3);
}
