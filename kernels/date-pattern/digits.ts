import { ZERO } from "../text/ascii";
import { SECONDS_PER_DAY } from "../text/calendar";

export const MILLISECONDS_PER_DAY: i64 = SECONDS_PER_DAY * 1000;

// Instants are counted from 1 March of the year 0, which puts leap days last.
const EPOCH: i64 = 719_468 * MILLISECONDS_PER_DAY;
/** 1583-01-01 and 10000-01-01. */
const FIRST_INSTANT: i64 = -12_212_553_600_000;
const END_INSTANT: i64 = 253_402_300_800_000;
const DAYS_PER_ERA = 146_097;
const DAYS_PER_FOUR_YEARS = 1461;
const DAYS_FROM_MARCH_TO_JANUARY = 306;
/** Adding this puts a double's whole part in its lowest bits. */
const TWO_TO_52: f64 = 4_503_599_627_370_496;

class Lanes {
  /** For values below 2^31. */
  @inline static divide(values: v128, divisor: u32): v128 {
    const shift = 31 - clz(divisor);
    const inverse = i32x4.splat(u32((u64(1) << (32 + shift)) / divisor + 1));
    const low = i64x2.extmul_low_i32x4_u(values, inverse);
    const high = i64x2.extmul_high_i32x4_u(values, inverse);
    return i32x4.shr_u(v128.shuffle<u32>(low, high, 1, 3, 5, 7), shift);
  }

  /** For values so small that an inverse of `bits` binary places is exact, and its product fits a lane. */
  @inline static divideSmall(values: v128, divisor: u32, bits: u32): v128 {
    return i32x4.shr_u(i32x4.mul(values, i32x4.splat((u32(1) << bits) / divisor + 1)), bits);
  }

  @inline static remainder(values: v128, quotients: v128, divisor: u32): v128 {
    return i32x4.sub(values, i32x4.mul(quotients, i32x4.splat(divisor)));
  }

  /** The days of two instants, each in the low half of its lane. */
  @inline static days(instants: v128): v128 {
    const shift = f64x2.splat(TWO_TO_52);
    // From the middle of a millisecond, the product's error cannot reach another day.
    const middles = f64x2.sub(v128.or(instants, shift), f64x2.splat(TWO_TO_52 - 0.5));
    return f64x2.add(f64x2.floor(f64x2.mul(middles, f64x2.splat(1 / f64(MILLISECONDS_PER_DAY)))), shift);
  }

  /** The four characters of two values under 100. */
  @inline static characters(first: v128, second: v128): v128 {
    const pairs = v128.or(first, i32x4.shl(second, 16));
    const tens = i16x8.shr_u(i16x8.mul(pairs, i16x8.splat(103)), 10);
    const digits = i16x8.sub(i16x8.shl(pairs, 8), i16x8.mul(tens, i16x8.splat((10 << 8) - 1)));
    return v128.or(digits, i8x16.splat(ZERO));
  }

  /** Stores four rows that hold a word from each vector. */
  @inline static storeRows(out: usize, first: v128, second: v128, third: v128, fourth: v128): void {
    const frontLow = v128.shuffle<u32>(first, second, 0, 4, 1, 5);
    const backLow = v128.shuffle<u32>(third, fourth, 0, 4, 1, 5);
    v128.store(out, v128.shuffle<u64>(frontLow, backLow, 0, 2));
    v128.store(out, v128.shuffle<u64>(frontLow, backLow, 1, 3), 16);
    const frontHigh = v128.shuffle<u32>(first, second, 2, 6, 3, 7);
    const backHigh = v128.shuffle<u32>(third, fourth, 2, 6, 3, 7);
    v128.store(out, v128.shuffle<u64>(frontHigh, backHigh, 0, 2), 32);
    v128.store(out, v128.shuffle<u64>(frontHigh, backHigh, 1, 3), 48);
  }
}

/** Whether all instants lie in the Gregorian years of four digits, which `writeDateDigits` needs. */
export function haveCommonYears(values: usize, count: usize): bool {
  let outside: i64 = 0;
  for (let row: usize = 0; row < count; row++) {
    const instant = load<i64>(values + (row << 3));
    outside |= (instant - FIRST_INSTANT) | (END_INSTANT - 1 - instant);
  }
  return outside >= 0;
}

/** 16 bytes for each instant, which start with `yyyyMMddHHmmss`. The dates are `Calendar.civil`, four at a time. */
export function writeDateDigits(values: usize, count: usize, out: usize): void {
  for (let row: usize = 0; row < count; row += 4) {
    const first = i64x2.add(v128.load(values + (row << 3)), i64x2.splat(EPOCH));
    const second = i64x2.add(v128.load(values + (row << 3), 16), i64x2.splat(EPOCH));
    const days = v128.shuffle<u32>(Lanes.days(first), Lanes.days(second), 0, 2, 4, 6);
    const lowBits = v128.shuffle<u32>(first, second, 0, 2, 4, 6);
    const seconds = Lanes.divide(Lanes.remainder(lowBits, days, u32(MILLISECONDS_PER_DAY)), 1000);
    const hours = Lanes.divideSmall(seconds, 3600, 27);
    const secondsOfHour = Lanes.remainder(seconds, hours, 3600);
    const minutes = Lanes.divideSmall(secondsOfHour, 60, 18);

    const three = i32x4.splat(3);
    const quarterDays = v128.or(i32x4.shl(days, 2), three);
    const century = Lanes.divide(quarterDays, DAYS_PER_ERA);
    const quarterDaysOfCentury = v128.or(Lanes.remainder(quarterDays, century, DAYS_PER_ERA), three);
    const marchYear = Lanes.divide(quarterDaysOfCentury, DAYS_PER_FOUR_YEARS);
    const dayOfYear = i32x4.shr_u(Lanes.remainder(quarterDaysOfCentury, marchYear, DAYS_PER_FOUR_YEARS), 2);
    const monthAndDay = i32x4.add(i32x4.mul(dayOfYear, i32x4.splat(2141)), i32x4.splat(197_913));
    // Comparisons give -1 for true.
    const isNextYear = i32x4.gt_s(dayOfYear, i32x4.splat(DAYS_FROM_MARCH_TO_JANUARY - 1));
    const month = i32x4.sub(i32x4.shr_u(monthAndDay, 16), v128.and(isNextYear, i32x4.splat(12)));
    const sinceFirst = Lanes.divideSmall(v128.and(monthAndDay, i32x4.splat(0xffff)), 2141, 26);
    const year = i32x4.sub(marchYear, isNextYear);
    const isNextCentury = i32x4.eq(year, i32x4.splat(100));

    Lanes.storeRows(
      out + (row << 4),
      Lanes.characters(i32x4.sub(century, isNextCentury), v128.andnot(year, isNextCentury)),
      Lanes.characters(month, i32x4.add(sinceFirst, i32x4.splat(1))),
      Lanes.characters(hours, minutes),
      Lanes.characters(Lanes.remainder(secondsOfHour, minutes, 60), minutes),
    );
  }
}
