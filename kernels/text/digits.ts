import { MINUS, POINT, ZEROS } from "./ascii";

export const EIGHT_DIGITS: u64 = 100_000_000;
export const SIXTEEN_DIGITS: u64 = 10_000_000_000_000_000;

/** Sixteen of them, from some place on, make a swizzle that drops so many leading bytes. */
export const LANE_NUMBERS = memory.data<u8>([
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15, 15, 15, 15, 15, 15, 15, 15,
]);

const POWER_COUNT: usize = 20;
const POWERS_OF_TEN = memory.data(i32(POWER_COUNT) * 8, 8);
for (let exponent: usize = 0, power: u64 = 1; exponent < POWER_COUNT; exponent++, power *= 10) {
  store<u64>(POWERS_OF_TEN + (exponent << 3), power);
}

// The four characters of every number under 10,000. Two look-ups beat the six multiplications that they replace.
const QUADS = memory.data(40_000, 16);
for (let value: u32 = 0; value < 10_000; value++) {
  const digits =
    (value / 1000) | (((value / 100) % 10) << 8) | (((value / 10) % 10) << 16) | ((value % 10) << 24);
  store<u32>(value << 2, digits | u32(ZEROS), QUADS);
}

/**
 * Decimal digits, several at a time in one word, the first in the lowest byte.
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

  /** The two characters of a value under 100. */
  @inline static two(value: u32): u64 {
    return u64(load<u16>(value << 2, QUADS + 2));
  }

  /** The four characters of a value under 10^4. */
  @inline static four(value: u32): u64 {
    return u64(load<u32>(value << 2, QUADS));
  }

  /** The eight characters of a value under 10^8. */
  @inline static eight(value: u64): u64 {
    // Divides by 10,000.
    const upper = u32((value * 109951163) >> 40);
    return Digits.four(upper) | (Digits.four(u32(value) - upper * 10_000) << 32);
  }

  /** The sixteen characters of a value under 10^16. */
  @inline static sixteen(value: u64): v128 {
    const upper = value / EIGHT_DIGITS;
    return i64x2(Digits.eight(upper), Digits.eight(value - upper * EIGHT_DIGITS));
  }

  /** A value under 10^8. */
  @inline static writeShort(cursor: usize, value: u64): usize {
    const digits = Digits.eight(value);
    // With its last character cleared from the pattern, a zero keeps one digit.
    const leadingZeroBits = ctz(digits ^ (ZEROS >> 8)) & 56;
    store<u64>(cursor, digits >> leadingZeroBits);
    return cursor + 8 - usize(leadingZeroBits >> 3);
  }

  /** A value from 10^8 on and under 10^16, in one store. */
  @inline static writeMedium(cursor: usize, value: u64): usize {
    const digits = Digits.sixteen(value);
    const leadingZeros = usize(ctz(i64x2.extract_lane(digits, 0) ^ ZEROS) >> 3);
    v128.store(cursor, i8x16.swizzle(digits, v128.load(leadingZeros, LANE_NUMBERS)));
    return cursor + 16 - leadingZeros;
  }

  /** Exactly `width` digits, from 1 to 8, of a value that has no more. */
  @inline static writeShortPadded(cursor: usize, value: u64, width: u32): usize {
    store<u64>(cursor, Digits.eight(value) >> u64(64 - (width << 3)));
    return cursor + width;
  }

  /** Exactly `width` digits, from 1 to 24, of a value that has no more. */
  @inline static writePadded(cursor: usize, value: u64, width: u32): usize {
    if (width <= 8) return Digits.writeShortPadded(cursor, value, width);
    return writeLongPadded(cursor, value, width);
  }

  @inline static writeUnsigned(cursor: usize, value: u64): usize {
    if (value < EIGHT_DIGITS) return Digits.writeShort(cursor, value);
    if (value < SIXTEEN_DIGITS) return Digits.writeMedium(cursor, value);
    const top = value / SIXTEEN_DIGITS;
    const rest = Digits.sixteen(value - top * SIXTEEN_DIGITS);
    const end = Digits.writeShort(cursor, top);
    v128.store(end, rest);
    return end + 16;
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
