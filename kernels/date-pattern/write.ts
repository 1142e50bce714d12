import { ZERO } from "../text/ascii";
import { Calendar, SECONDS_PER_DAY } from "../text/calendar";
import { Digits } from "../text/digits";
import { dateFieldOf, JavaCalendar } from "./fields";

const MILLISECONDS_PER_DAY: i64 = SECONDS_PER_DAY * 1000;
const YEAR_TOO_LONG = -1;

/** As `STEPS` numbers them in src/text/date-pattern.ts. */
enum DateStepKind {
  /** Up to 16 bytes, each either literal or one of the digits of `yyyyMMddHHmmss`. */
  Run,
  Number,
  LastTwoDigits,
  Name,
}

/** One step of a plan, as src/text/date-pattern.ts lays it out. For a run, its literals and picks follow. */
@unmanaged
class DateStep {
  kind!: u32;
  field!: u32;
  /** The length of a run, or the least digits of a number. */
  width!: u32;
  /** 16 bytes for each name, the last of which holds its length. */
  names!: usize;
}

const LITERALS_OFFSET: usize = 16;
const PICKS_OFFSET: usize = 32;
const STEP_BYTES: usize = 48;

class DateDigits {
  /** The characters of `yyyyMMddHHmmss`. */
  @inline static of(year: u32, civil: i64, milliseconds: u32): v128 {
    const century = year / 100;
    const date = u64(century | ((year - century * 100) << 16));
    const monthAndDay = u64(Calendar.month(civil) | (Calendar.day(civil) << 16));
    const seconds = milliseconds / 1000;
    const minutes = milliseconds / 60_000;
    const hours = milliseconds / 3_600_000;
    const clock = u64(hours | ((minutes - hours * 60) << 16)) | (u64(seconds - minutes * 60) << 32);
    const pairs = i64x2.replace_lane(i64x2.splat(date | (monthAndDay << 32)), 1, clock);
    // As `Digits.splitPairs`, on eight lanes.
    const tens = i16x8.shr_u(i16x8.mul(pairs, i16x8.splat(103)), 10);
    const digits = i16x8.sub(i16x8.shl(pairs, 8), i16x8.mul(tens, i16x8.splat((10 << 8) - 1)));
    return v128.or(digits, i8x16.splat(ZERO));
  }
}

function writeDateField(cursor: usize, step: DateStep, days: i64, civil: i64, milliseconds: u32): usize {
  const value = dateFieldOf(step.field, days, civil, milliseconds);
  if (step.kind === DateStepKind.Name) {
    const name = step.names + (usize(value - 1) << 4);
    v128.store(cursor, v128.load(name));
    return cursor + load<u8>(name, 15);
  }
  let magnitude = u64(abs(value));
  if (step.kind === DateStepKind.LastTwoDigits) magnitude %= 100;
  const width = max(step.width, Digits.count(magnitude | 1));
  return Digits.writePadded(Digits.writeSign(cursor, value), magnitude, width);
}

/**
 * Writes milliseconds since 1970 by a plan of steps, and nothing for a null. Returns the bytes written, or
 * `YEAR_TOO_LONG` at the first year that reaches `yearLimit`.
 */
export function writeDatePatterns(
  values: usize,
  validity: usize,
  count: usize,
  plan: usize,
  stepCount: usize,
  yearLimit: u32,
  offsets: usize,
  data: usize,
): i32 {
  const planEnd = plan + stepCount * STEP_BYTES;
  let cursor = data;
  for (let row: usize = 0; row < count; row++) {
    store<u32>(offsets + (row << 2), cursor - data);
    if (validity && !load<u8>(validity + row)) continue;
    const instant = load<i64>(values + (row << 3));
    const days = Calendar.floorDivide(instant, MILLISECONDS_PER_DAY);
    const milliseconds = u32(instant - days * MILLISECONDS_PER_DAY);
    const civil = JavaCalendar.civil(days);
    const year = u32(JavaCalendar.yearOfEra(civil));
    if (year >= yearLimit) return YEAR_TOO_LONG;
    const digits = DateDigits.of(year, civil, milliseconds);
    for (let address = plan; address < planEnd; address += STEP_BYTES) {
      const step = changetype<DateStep>(address);
      if (step.kind === DateStepKind.Run) {
        const picked = i8x16.swizzle(digits, v128.load(address, PICKS_OFFSET));
        v128.store(cursor, v128.or(picked, v128.load(address, LITERALS_OFFSET)));
        cursor += step.width;
      } else {
        cursor = writeDateField(cursor, step, days, civil, milliseconds);
      }
    }
  }
  store<u32>(offsets + (count << 2), cursor - data);
  return i32(cursor - data);
}
