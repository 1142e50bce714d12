const CONTINUATION_BITS: u64 = 0x8080808080808080;

/** Varints of seven bits a byte, lowest first. Take `length`, stop if it is 0, then take `value`. */
export class VarintReader {
  /** The bytes of the varint at `cursor`, which is at most `end`; 0 if it passes `end` or 64 bits. */
  @inline static length(cursor: usize, end: usize): usize {
    const stops = ~load<u64>(cursor) & CONTINUATION_BITS;
    let length = usize(ctz(stops) >> 3) + 1;
    if (stops === 0 && load<i8>(cursor, 8) < 0) length = load<u8>(cursor, 9) <= 1 ? 10 : 0;
    return cursor + length <= end ? length : 0;
  }

  @inline static value(cursor: usize, length: usize): u64 {
    const word = load<u64>(cursor) & ~CONTINUATION_BITS;
    let bits = length < 8 ? word & ((u64(1) << (u64(length) << 3)) - 1) : word;
    // Each step closes the gaps between neighbouring groups.
    bits = (bits & 0x007f007f007f007f) | ((bits & 0x7f007f007f007f00) >> 1);
    bits = (bits & 0x00003fff00003fff) | ((bits & 0x3fff00003fff0000) >> 2);
    bits = (bits & 0x000000000fffffff) | ((bits & 0x0fffffff00000000) >> 4);
    if (length > 8) {
      bits |= u64(load<u8>(cursor, 8) & 0x7f) << 56;
      bits |= u64(length - 9) * (u64(load<u8>(cursor, 9)) << 63);
    }
    return bits;
  }

  @inline static unzigzag(value: u64): i64 {
    return i64(value >> 1) ^ -i64(value & 1);
  }
}
