import { Calendar } from "../text/calendar";

const EPOCH_YEAR: i64 = 1970;
const MONTHS_PER_YEAR: i64 = 12;

/** The divisor is positive. */
export function floorDivideLongs(values: usize, count: usize, divisor: i64, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    store<i64>(out + (slot << 3), Calendar.floorDivide(load<i64>(values + (slot << 3)), divisor));
  }
}

/** The months or years from 1970 to each int64 day, as int32. */
export function countCalendarUnits(days: usize, count: usize, countsMonths: bool, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const civil = Calendar.civil(load<i64>(days + (slot << 3)));
    const years = Calendar.year(civil) - EPOCH_YEAR;
    const units = countsMonths ? years * MONTHS_PER_YEAR + i64(Calendar.month(civil)) - 1 : years;
    store<i32>(out + (slot << 2), i32(units));
  }
}
