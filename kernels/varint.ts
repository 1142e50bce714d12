export class Varint {
  /** Writes seven bits a byte, lowest first, and returns the address after them. */
  @inline static write(out: usize, value: u64): usize {
    let cursor = out;
    let rest = value;
    for (; rest >= 0x80; rest >>= 7) store<u8>(cursor++, rest | 0x80);
    store<u8>(cursor, rest);
    return cursor + 1;
  }

  @inline static zigzag(value: i64): u64 {
    return u64((value << 1) ^ (value >> 63));
  }
}
