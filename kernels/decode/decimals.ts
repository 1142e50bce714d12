import { Memory } from "../memory";

export class BigEndian {
  /** Stores two's complement of any length as 8, 16 or 32 little-endian bytes. False if it does not fit. */
  @inline static toLittle(source: usize, length: usize, width: usize, out: usize): bool {
    if (width === 8 && length - 1 < 8) {
      store<i64>(out, bswap<i64>(load<i64>(source)) >> (64 - (i64(length) << 3)));
      return true;
    }
    if (width === 16 && length - 1 < 16) {
      const positions = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
      const reversed = i8x16.sub(i8x16.splat(i8(length - 1)), positions);
      const extension = v128.and(i8x16.shr_s(reversed, 7), i8x16.splat(load<i8>(source) >> 7));
      v128.store(out, v128.or(i8x16.swizzle(v128.load(source), reversed), extension));
      return true;
    }
    return reverseBytewise(source, length, width, out);
  }
}

function reverseBytewise(source: usize, length: usize, width: usize, out: usize): bool {
  const sign: i8 = length > 0 ? load<i8>(source) >> 7 : 0;
  for (let index: usize = 0; index < width; index++) {
    store<i8>(out + index, index < length ? load<i8>(source + length - 1 - index) : sign);
  }
  for (let index: usize = 0; index + width < length; index++) {
    if (load<i8>(source + index) !== sign) return false;
  }
  return load<i8>(out + width - 1) >> 7 === sign;
}

/** Converts values of `length` bytes each or, given offsets, of their own lengths. False if one does not fit. */
export function fromBigEndian(
  data: usize,
  offsets: usize,
  length: usize,
  count: usize,
  width: usize,
  out: usize,
): bool {
  for (let slot: usize = 0; slot < count; slot++) {
    const source = data + (offsets ? usize(Memory.uint32At(offsets, slot)) : slot * length);
    const sourceLength = offsets ? usize(Memory.lengthAt(offsets, slot)) : length;
    if (!BigEndian.toLittle(source, sourceLength, width, out + slot * width)) return false;
  }
  return true;
}
