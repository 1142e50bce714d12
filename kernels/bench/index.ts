import { Memory } from "../memory";
import { MINUS, POINT, ZERO } from "../text/ascii";

/** A double holds every number of 15 digits. */
const MOST_SHORT: i64 = 999_999_999_999_999;
const TOO_LONG_TO_GROW: i64 = 100_000_000_000_000_000;
const MOST_EXACT_POWER: f64 = 1e22;

/**
 * Copies signed integers of `width` bytes to slots of `width` bytes, or of 8 if that is more. One of at most
 * 15 digits becomes the bits of the double nearest to it over `divisor`, with their sign extended.
 */
export function shortDecimalsAsDoubles(
  values: usize,
  width: usize,
  count: usize,
  divisor: f64,
  out: usize,
): void {
  if (width === 4) {
    for (let slot: usize = 0; slot < count; slot++) {
      store<f64>(out + (slot << 3), f64(load<i32>(values + (slot << 2))) / divisor);
    }
    return;
  }
  for (const end = values + count * width; values < end; values += width, out += width) {
    const low = load<i64>(values);
    let isShort = low >= -MOST_SHORT && low <= MOST_SHORT;
    for (let offset: usize = 8; offset < width; offset += 8) {
      if (load<i64>(values + offset) !== low >> 63) isShort = false;
    }
    store<i64>(out, isShort ? reinterpret<i64>(f64(low) / divisor) : low);
    for (let offset: usize = 8; offset < width; offset += 8) {
      store<i64>(out + offset, load<i64>(values + offset));
    }
  }
}

/**
 * Gives `fallback` unless the text is a plain decimal of at most 18 digits, without a zero to spare in front.
 * Only in a column of decimals may it have one at the end, since `1.5` and `1.50` are two strings.
 */
function wordOfText(cursor: usize, end: usize, isDecimal: bool, fallback: i64): i64 {
  const isNegative = load<u8>(cursor) === MINUS;
  cursor += usize(isNegative);
  const first = cursor;
  let point = end;
  let unscaled: i64 = 0;
  let divisor: f64 = 1;
  for (; cursor < end; cursor++) {
    const digit = u32(load<u8>(cursor)) - ZERO;
    if (digit < 10 && unscaled < TOO_LONG_TO_GROW) {
      unscaled = unscaled * 10 + digit;
      if (point < end) divisor *= 10;
    } else if (load<u8>(cursor) === POINT && point === end) point = cursor;
    else return fallback;
  }
  const hasSpareZero = load<u8>(first) === ZERO && point > first + 1;
  if (point <= first || point === end - 1 || hasSpareZero || divisor > MOST_EXACT_POWER) return fallback;
  if (!isDecimal && point < end - 2 && load<u8>(end - 1) === ZERO) return fallback;
  const signed = isNegative ? -unscaled : unscaled;
  return point < end && unscaled <= MOST_SHORT ? reinterpret<i64>(f64(signed) / divisor) : signed;
}

/** Where a string spells a decimal, replaces its word by what `shortDecimalsAsDoubles` makes of that decimal. */
export function spelledDecimalsAsWords(
  data: usize,
  offsets: usize,
  count: usize,
  isDecimal: bool,
  words: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++, words += 8) {
    const start = data + usize(Memory.uint32At(offsets, slot));
    store<i64>(
      words,
      wordOfText(start, start + usize(Memory.lengthAt(offsets, slot)), isDecimal, load<i64>(words)),
    );
  }
}
