/** Values of `width` bits, packed lowest bit first. */
export class PackedBits {
  /** At least 57 bits from bit `position` on. */
  @inline static wordAt(data: usize, position: u64): u64 {
    return load<u64>(data + usize(position >> 3)) >> (position & 7);
  }

  @inline static mask(width: u64): u64 {
    return width === 64 ? u64.MAX_VALUE : (u64(1) << width) - 1;
  }

  /** Moves the upper half of each lane's `2 * bits` bits up to `shift`. `lanes` has the low bit of each lane set. */
  @inline static separate(word: u64, bits: u64, lanes: u64, shift: u64): u64 {
    const mask = ((u64(1) << bits) - 1) * lanes;
    return (word & mask) | (((word >> bits) & mask) << shift);
  }
}
