import { MINUS, POINT, ZEROS } from "./ascii";

export const EIGHT_DIGITS: u64 = 100_000_000;
export const SIXTEEN_DIGITS: u64 = 10_000_000_000_000_000;

const POWER_COUNT: usize = 20;
const POWERS_OF_TEN = memory.data(i32(POWER_COUNT) * 8, 8);
for (let exponent: usize = 0, power: u64 = 1; exponent < POWER_COUNT; exponent++, power *= 10) {
  store<u64>(POWERS_OF_TEN + (exponent << 3), power);
}

/**
 * Decimal digits, several at a time in the lanes of one word, the first digit in the lowest byte.
 * Each `write` returns the end of its text and may overwrite 8 bytes beyond it.
 */
export class Digits {
  /** For exponents from 0 to 19. */
  @inline static powerOfTen(exponent: u32): u64 {
    return load<u64>(usize(exponent) << 3, POWERS_OF_TEN);
  }

  /** How many digits a positive value has. */
  @inline static count(value: u64): u32 {
    // 1233 / 4096 is just under log10(2).
    const estimate = ((64 - u32(clz(value))) * 1233) >> 12;
    return estimate + u32(value >= Digits.powerOfTen(estimate));
  }

  /** Splits values under 100 into two bytes each. They lie 16 bits apart or more, where `lanes` holds 0x0f. */
  @inline static splitPairs(pairs: u64, lanes: u64): u64 {
    const tens = ((pairs * 103) >> 10) & lanes;
    return (pairs << 8) - tens * ((10 << 8) - 1);
  }

  /** The eight digits of a value under 10^8, as bytes from 0 to 9. */
  @inline static splitEight(value: u64): u64 {
    const upper = (value * 109951163) >> 40;
    const quads = (value << 32) - upper * ((u64(10_000) << 32) - 1);
    const hundreds = ((quads * 10486) >> 20) & 0x0000007f0000007f;
    return Digits.splitPairs((quads << 16) - hundreds * ((100 << 16) - 1), 0x000f000f000f000f);
  }

  /** A value under 10^8. */
  @inline static writeShort(cursor: usize, value: u64): usize {
    const digits = Digits.splitEight(value);
    const leadingZeroBits = ctz(digits | (u64(1) << 56)) & 56;
    store<u64>(cursor, (digits | ZEROS) >> leadingZeroBits);
    return cursor + 8 - usize(leadingZeroBits >> 3);
  }

  /** Exactly `width` digits, from 1 to 8, of a value that has no more. */
  @inline static writeShortPadded(cursor: usize, value: u64, width: u32): usize {
    store<u64>(cursor, (Digits.splitEight(value) | ZEROS) >> u64(64 - (width << 3)));
    return cursor + width;
  }

  /** Exactly `width` digits, from 1 to 24, of a value that has no more. */
  @inline static writePadded(cursor: usize, value: u64, width: u32): usize {
    if (width <= 8) return Digits.writeShortPadded(cursor, value, width);
    return writeLongPadded(cursor, value, width);
  }

  @inline static writeUnsigned(cursor: usize, value: u64): usize {
    if (value < EIGHT_DIGITS) return Digits.writeShort(cursor, value);
    return writeLongPadded(cursor, value, Digits.count(value));
  }

  /** A minus sign if the value is negative. */
  @inline static writeSign(cursor: usize, value: i64): usize {
    store<u8>(cursor, MINUS);
    return cursor + usize(u64(value) >> 63);
  }

  @inline static writeSigned(cursor: usize, value: i64): usize {
    return Digits.writeUnsigned(Digits.writeSign(cursor, value), u64(abs(value)));
  }

  /** A point and `width` digits, or nothing for a width of 0. */
  @inline static writeFraction(cursor: usize, fraction: u64, width: u32): usize {
    if (width === 0) return cursor;
    store<u8>(cursor, POINT);
    return Digits.writePadded(cursor + 1, fraction, width);
  }
}

function writeLongPadded(start: usize, value: u64, width: u32): usize {
  const upper = value / EIGHT_DIGITS;
  let cursor = start;
  if (width <= 16) {
    cursor = Digits.writeShortPadded(cursor, upper, width - 8);
  } else {
    const top = upper / EIGHT_DIGITS;
    cursor = Digits.writeShortPadded(cursor, top, width - 16);
    cursor = Digits.writeShortPadded(cursor, upper - top * EIGHT_DIGITS, 8);
  }
  return Digits.writeShortPadded(cursor, value - upper * EIGHT_DIGITS, 8);
}
