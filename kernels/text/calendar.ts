export const SECONDS_PER_DAY: i64 = 86_400;

// The Gregorian calendar repeats after an era of 400 years.
const DAYS_PER_ERA: i64 = 146_097;
const YEARS_PER_ERA: i64 = 400;
// Years are counted from March, which puts the leap day last.
const DAYS_FROM_MARCH_OF_YEAR_0_TO_EPOCH: i64 = 719_468;
const DAYS_FROM_MARCH_TO_JANUARY: u32 = 306;
const MOST_DAYS_IN_32_BITS: u64 = 1 << 29;

/** The proleptic Gregorian calendar, with a year 0. */
export class Calendar {
  /** Rounds down. The divisor is positive. */
  @inline static floorDivide(value: i64, divisor: i64): i64 {
    const sign = value >> 63;
    return i64(u64(value ^ sign) / u64(divisor)) ^ sign;
  }

  /**
   * The date that lies `days` after 1970-01-01, packed for `year`, `month` and `day`. After Neri and Schneider,
   * "Euclidean affine functions and their application to calendar algorithms".
   */
  @inline static civil(days: i64): i64 {
    let sinceMarch = days + DAYS_FROM_MARCH_OF_YEAR_0_TO_EPOCH;
    let eras: i64 = 0;
    if (u64(sinceMarch) > MOST_DAYS_IN_32_BITS) {
      eras = Calendar.floorDivide(sinceMarch, DAYS_PER_ERA);
      sinceMarch -= eras * DAYS_PER_ERA;
    }
    const quarterDays: u32 = 4 * u32(sinceMarch) + 3;
    const century = quarterDays / u32(DAYS_PER_ERA);
    const quarterDaysOfCentury = (quarterDays - century * u32(DAYS_PER_ERA)) | 3;
    const yearOfCentury = quarterDaysOfCentury / 1461;
    const dayOfYear = (quarterDaysOfCentury - yearOfCentury * 1461) >> 2;
    const monthAndDay: u32 = 2141 * dayOfYear + 197_913;
    const nextYear = u32(dayOfYear >= DAYS_FROM_MARCH_TO_JANUARY);

    const year = eras * YEARS_PER_ERA + i64(100 * century + yearOfCentury + nextYear);
    const month = (monthAndDay >> 16) - 12 * nextYear;
    const day = (monthAndDay & 0xffff) / 2141 + 1;
    return (year << 16) | i64((month << 8) | day);
  }

  @inline static year(civil: i64): i64 {
    return civil >> 16;
  }

  /** From 1 to 12. */
  @inline static month(civil: i64): u32 {
    return (u32(civil) >> 8) & 0xff;
  }

  /** From 1 to 31. */
  @inline static day(civil: i64): u32 {
    return u32(civil) & 0xff;
  }
}
