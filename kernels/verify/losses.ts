// The arithmetic that losses are made of. A kernel that gives false has met a value for which it is not exact.

/** Doubles hold every integer up to this one. */
const MOST_EXACT: i64 = 1 << 53;
/** Below this, a product is off by far less than the rounding of it to an integer may be. */
const MOST_SCALED: f64 = f64(i64(1) << 40);
const MOST_DIGITS: f64 = f64(i64(1) << 62);
const LETTER_COUNT: u8 = 26;
const CASE_BIT: u8 = 0x20;
/** In place of a validity byte, for a value that the expected type cannot hold. Its hash equals no value's. */
export const MISFIT: u8 = 2;

/** Writes `floor((value + bias) / step) * factor` for each int64. `step` and `factor` are positive. */
export function stepIntegers(
  values: usize,
  count: usize,
  bias: i64,
  step: i64,
  factor: i64,
  out: usize,
): bool {
  const most = i64.MAX_VALUE / factor;
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const value = load<i64>(values + offset);
    const biased = value + bias;
    let steps = biased / step;
    steps -= i64(steps * step > biased);
    const hasWrapped = biased < value !== bias < 0;
    if (hasWrapped || steps > most || steps < -most) return false;
    store<i64>(out + offset, steps * factor);
  }
  return true;
}

/** Writes the double that is nearest to each int64 divided by `unit`, which is an exact power of ten. */
export function doublesOfDigits(values: usize, count: usize, unit: f64, out: usize): bool {
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const digits = load<i64>(values + offset);
    if (unit !== 1 && (digits > MOST_EXACT || digits < -MOST_EXACT)) return false;
    store<f64>(out + offset, f64(digits) / unit);
  }
  return true;
}

/**
 * Writes the int64 digits of each double that has at most `scale` decimal places, and makes the others misfits in
 * `validity`. A double has as many decimal places as binary ones, so `twos` is 2 ** scale and `fives` 5 ** scale.
 */
export function digitsOfDoubles(
  values: usize,
  count: usize,
  twos: f64,
  fives: i64,
  validity: usize,
  out: usize,
): bool {
  const most = MOST_DIGITS / f64(fives);
  for (let slot: usize = 0; slot < count; slot++) {
    const value = load<f64>(values + (slot << 3));
    const whole = value * twos;
    const fits = whole === floor(whole) && reinterpret<i64>(value) !== i64.MIN_VALUE;
    if (fits && abs(whole) >= most) return false;
    store<i64>(out + (slot << 3), fits ? i64(whole) * fives : 0);
    if (!fits) store<u8>(validity + slot, load<u8>(validity + slot) * MISFIT);
  }
  return true;
}

/** Makes a misfit of every slot that is not null. */
export function markMisfits(validity: usize, count: usize): void {
  for (let slot: usize = 0; slot < count; slot++)
    store<u8>(validity + slot, load<u8>(validity + slot) * MISFIT);
}

/** Rounds doubles to whole multiples of `1 / unit`. One that is too large for that to be exact stays as it is. */
export function roundDoubles(values: usize, count: usize, unit: f64, out: usize): void {
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const value = load<f64>(values + offset);
    const scaled = value * unit;
    store<f64>(out + offset, abs(scaled) < MOST_SCALED ? nearest(scaled) / unit : value);
  }
}

/** Gives the other case to the ASCII letters from `firstLetter`, which is an A or an a, on. */
export function switchAsciiCase(bytes: usize, length: usize, firstLetter: u8, out: usize): void {
  for (let offset: usize = 0; offset < length; offset += 16) {
    const block = v128.load(bytes + offset);
    const isLetter = i8x16.lt_u(i8x16.sub(block, i8x16.splat(firstLetter)), i8x16.splat(LETTER_COUNT));
    v128.store(out + offset, v128.xor(block, v128.and(isLetter, i8x16.splat(CASE_BIT))));
  }
}
