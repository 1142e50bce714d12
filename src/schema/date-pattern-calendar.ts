import type { DateField } from "./date-pattern.ts";

// The calendar of Java's GregorianCalendar: Julian up to 4 October 1582, which 15 October follows. Weeks begin on
// Sunday, and week 1 is the one that holds 1 January. Years here have a year 0, which is 1 BC.

export type DateFields = Partial<Record<DateField, number>>;

const REFORM = { year: 1582, month: 10, lastJulianDay: 4, skippedDays: 10 };
/** From 1 January of the year 1 in each calendar. */
const DAYS_TO_EPOCH = { julian: 719_164, gregorian: 719_162 };
const MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAYS_PER_WEEK = 7;
/** 1970-01-01 was a Thursday. */
const EPOCH_DAYS_SINCE_SUNDAY = 4;
const HOURS_PER_HALF = 12;

function newYearOf(year: number): number {
  const past = year - 1;
  const julianDays = past * 365 + Math.floor(past / 4);
  if (year <= REFORM.year) return julianDays - DAYS_TO_EPOCH.julian;
  return julianDays - Math.floor(past / 100) + Math.floor(past / 400) - DAYS_TO_EPOCH.gregorian;
}

function dayNumbersOf(year: number, month: number): number[] {
  const isLeap = newYearOf(year + 1) - newYearOf(year) === 366;
  const length = MONTH_LENGTHS[month - 1]! + (month === 2 && isLeap ? 1 : 0);
  const numbers = Array.from({ length }, (_, index) => index + 1);
  if (year === REFORM.year && month === REFORM.month)
    numbers.splice(REFORM.lastJulianDay, REFORM.skippedDays);
  return numbers;
}

/** Each day of a year: its distance from 1970-01-01, and what a pattern's letters say of it. */
export function* daysOfYear(year: number): Generator<[days: number, fields: DateFields]> {
  const newYear = newYearOf(year);
  const nextNewYear = newYearOf(year + 1);
  const weekOf = (distance: number): number => Math.floor(distance / DAYS_PER_WEEK) + 1;
  let days = newYear;
  for (let month = 1; month <= MONTH_LENGTHS.length; month++) {
    for (const [index, day] of dayNumbersOf(year, month).entries()) {
      const sinceSunday =
        (((days + EPOCH_DAYS_SINCE_SUNDAY) % DAYS_PER_WEEK) + DAYS_PER_WEEK) % DAYS_PER_WEEK;
      const toSaturday = DAYS_PER_WEEK - 1 - sinceSunday;
      const opensNextYear = days + toSaturday >= nextNewYear;
      const fields = {
        era: year > 0 ? 2 : 1,
        year: year > 0 ? year : 1 - year,
        weekYear: opensNextYear ? year + 1 : year,
        month,
        day,
        dayOfYear: days - newYear + 1,
        weekday: sinceSunday || DAYS_PER_WEEK,
        weekOfYear: opensNextYear ? 1 : weekOf(days + toSaturday - newYear),
        weekOfMonth: weekOf(index + toSaturday),
        weekdayOfMonth: weekOf(index),
      };
      yield [days++, fields];
    }
  }
}

/** Each hour of a day, and what a pattern's letters say of it. */
export function* hoursOfDay(): Generator<[hour: number, fields: DateFields]> {
  for (let hour = 0; hour < 2 * HOURS_PER_HALF; hour++) {
    const hourOfHalf = hour % HOURS_PER_HALF;
    const fields = {
      hour,
      hourFromOne: hour || 2 * HOURS_PER_HALF,
      hourOfHalf,
      hourOfHalfFromOne: hourOfHalf || HOURS_PER_HALF,
      halfOfDay: hour < HOURS_PER_HALF ? 1 : 2,
    };
    yield [hour, fields];
  }
}
