/**
 * Entropy-coded streams are read from their last bit to their first. A position counts the bits of memory before it, so
 * a stream is used up when that is 8 times its address. A damaged one runs on into what lies before it, until that is checked.
 */
export class BackwardBits {
  /** The position of a stream's closing 1. It is 0 if there is none. */
  @inline static start(stream: usize, end: usize): u64 {
    const last = u32(load<u8>(end - 1));
    return stream >= end || last === 0 ? 0 : (u64(end - 1) << 3) + u64(31 - clz(last));
  }

  /** At least 57 bits, the next one highest. */
  @inline static wordAt(position: u64): u64 {
    const next = position - 57;
    return load<u64>(usize(next >> 3)) << (~next & 7);
  }

  @inline static peek(position: u64, count: u32): u32 {
    return u32((BackwardBits.wordAt(position) >> 1) >> u64(63 - count));
  }
}
