import { MINUS, UPPER_D, UPPER_M, UPPER_T } from "./ascii";
import { Calendar, SECONDS_PER_DAY } from "./calendar";
import { Decimals } from "./decimals";
import { Digits } from "./digits";

// Characters, the first in the lowest byte.
const DASHES: u64 = 0x2d00002d; // -..-
const COLONS: u64 = 0x3a00003a0000; // ..:..:

const NANOSECOND_DIGITS = 9;

/** ISO 8601. `scale` is the number of digits that a unit has after the second's point. */
export class Temporal {
  @inline static writeDate(start: usize, days: i64): usize {
    const civil = Calendar.civil(days);
    const year = Calendar.year(civil);
    let cursor = start + 4;
    if (u64(year) < 10_000) store<u32>(start, u32(Digits.four(u32(year))));
    else cursor = writeDistantYear(start, year);
    store<u64>(
      cursor,
      (Digits.two(Calendar.month(civil)) << 8) | (Digits.two(Calendar.day(civil)) << 32) | DASHES,
    );
    return cursor + 6;
  }

  /** For less than 100 hours. */
  @inline static writeClock(cursor: usize, seconds: u32): usize {
    const minutes = seconds / 60;
    const hours = seconds / 3600;
    const minutesAndSeconds =
      (Digits.two(minutes - hours * 60) << 24) | (Digits.two(seconds - minutes * 60) << 48);
    store<u64>(cursor, Digits.two(hours) | minutesAndSeconds | COLONS);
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
