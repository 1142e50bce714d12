/** Unsigned integers of any size, as `count` 32-bit limbs with the lowest first. All work is in place. */
export class Limbs {
  /** Returns the remainder. */
  @inline static divide(limbs: usize, count: usize, divisor: u64): u64 {
    let remainder: u64 = 0;
    for (let limb = limbs + (count << 2); limb > limbs; ) {
      limb -= 4;
      const dividend = (remainder << 32) | u64(load<u32>(limb));
      const quotient = dividend / divisor;
      store<u32>(limb, u32(quotient));
      remainder = dividend - quotient * divisor;
    }
    return remainder;
  }

  static multiply(limbs: usize, count: usize, factor: u64): void {
    let carry: u64 = 0;
    for (let limb = limbs; limb < limbs + (count << 2); limb += 4) {
      carry += u64(load<u32>(limb)) * factor;
      store<u32>(limb, u32(carry));
      carry >>= 32;
    }
  }

  /** Two's complement. */
  static negate(limbs: usize, count: usize): void {
    let carry: u64 = 1;
    for (let limb = limbs; limb < limbs + (count << 2); limb += 4) {
      carry += u64(load<u32>(limb)) ^ 0xffffffff;
      store<u32>(limb, u32(carry));
      carry >>= 32;
    }
  }

  /** How many limbs remain without the leading zeros. */
  @inline static significant(limbs: usize, count: usize): usize {
    let remaining = count;
    while (remaining > 0 && load<u32>(limbs + (remaining << 2) - 4) === 0) remaining--;
    return remaining;
  }
}
