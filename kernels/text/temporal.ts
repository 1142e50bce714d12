import { MINUS, UPPER_D, UPPER_M, UPPER_T } from "./ascii";
import { Calendar, SECONDS_PER_DAY } from "./calendar";
import { Decimals } from "./decimals";
import { Digits } from "./digits";

// Characters, the first in the lowest byte, and the lanes in which their pairs of digits start.
const YEAR_TEXT: u64 = 0x30303030; // 0000
const YEAR_LANES: u64 = 0x000f000f;
const MONTH_AND_DAY_TEXT: u64 = 0x30302d30302d; // -00-00
const MONTH_AND_DAY_LANES: u64 = 0x0f00000f00;
const CLOCK_TEXT: u64 = 0x30303a30303a3030; // 00:00:00
const CLOCK_LANES: u64 = 0x000f00000f00000f;

const NANOSECOND_DIGITS = 9;

/** ISO 8601. `scale` is the number of digits that a unit has after the second's point. */
export class Temporal {
  @inline static writeDate(start: usize, days: i64): usize {
    const civil = Calendar.civil(days);
    const year = Calendar.year(civil);
    let cursor = start + 4;
    if (u64(year) < 10_000) {
      const century = u32(year) / 100;
      const pairs = u64(century | ((u32(year) - century * 100) << 16));
      store<u32>(start, u32(Digits.splitPairs(pairs, YEAR_LANES) | YEAR_TEXT));
    } else {
      cursor = writeDistantYear(start, year);
    }
    const monthAndDay = (u64(Calendar.month(civil)) << 8) | (u64(Calendar.day(civil)) << 32);
    store<u64>(cursor, Digits.splitPairs(monthAndDay, MONTH_AND_DAY_LANES) | MONTH_AND_DAY_TEXT);
    return cursor + 6;
  }

  /** For less than 100 hours. */
  @inline static writeClock(cursor: usize, seconds: u32): usize {
    const minutes = seconds / 60;
    const hours = seconds / 3600;
    const pairs = u64(hours) | (u64(minutes - hours * 60) << 24) | (u64(seconds - minutes * 60) << 48);
    store<u64>(cursor, Digits.splitPairs(pairs, CLOCK_LANES) | CLOCK_TEXT);
    return cursor + 8;
  }

  @inline static writeTimestamp(start: usize, ticks: i64, scale: u32): usize {
    const ticksPerSecond = i64(Digits.powerOfTen(scale));
    const seconds = Calendar.floorDivide(ticks, ticksPerSecond);
    const days = Calendar.floorDivide(seconds, SECONDS_PER_DAY);
    let cursor = Temporal.writeDate(start, days);
    store<u8>(cursor, UPPER_T);
    cursor = Temporal.writeClock(cursor + 1, u32(seconds - days * SECONDS_PER_DAY));
    return Digits.writeFraction(cursor, ticks - seconds * ticksPerSecond, scale);
  }

  /** A time outside the day, which only a faulty file holds, keeps its sign and all its hours. */
  @inline static writeTime(start: usize, ticks: i64, scale: u32): usize {
    const ticksPerSecond = Digits.powerOfTen(scale);
    const magnitude = u64(abs(ticks));
    const seconds = magnitude / ticksPerSecond;
    const hundredsOfHours = seconds / 360_000;
    let cursor = Digits.writeSign(start, ticks);
    if (hundredsOfHours > 0) cursor = Digits.writeUnsigned(cursor, hundredsOfHours);
    cursor = Temporal.writeClock(cursor, u32(seconds - hundredsOfHours * 360_000));
    return Digits.writeFraction(cursor, magnitude - seconds * ticksPerSecond, scale);
  }

  /** What stands between the P and the S of `P1M2DT3.000000000S`. */
  static writeInterval(start: usize, interval: usize): usize {
    let cursor = Digits.writeSigned(start, load<i32>(interval));
    store<u8>(cursor, UPPER_M);
    cursor = Digits.writeSigned(cursor + 1, load<i32>(interval, 4));
    store<u8>(cursor, UPPER_D);
    store<u8>(cursor, UPPER_T, 1);
    return Decimals.write(cursor + 2, load<i64>(interval, 8), NANOSECOND_DIGITS);
  }
}

function writeDistantYear(start: usize, year: i64): usize {
  const magnitude = u64(abs(year));
  store<u8>(start, MINUS);
  return Digits.writePadded(start + usize(year < 0), magnitude, max(Digits.count(magnitude), 4));
}
