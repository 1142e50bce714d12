import { VarintReader } from "../decode/varint-reader";

/** The byte of a 128-bit varint that holds its last two bits. */
const LAST_SHIFT: u64 = 126;
const LIMBS = memory.data(32, 16);
/** Past this, no value but zero fits in any decimal. */
const MOST_PLACES: i64 = 80;
const NARROW_LIMIT: i64 = i64.MAX_VALUE / 10;

/** Returns the address after a varint of up to 128 bits, or 0. */
function readWide(start: usize, end: usize, out: usize): usize {
  let low: u64 = 0;
  let high: u64 = 0;
  let shift: u64 = 0;
  for (let cursor = start; cursor < end; cursor++) {
    const byte = u64(load<u8>(cursor));
    if (shift === LAST_SHIFT && byte > 3) return 0;
    if (shift < 64) low |= (byte & 0x7f) << shift;
    if (shift >= 63) high |= shift === 63 ? (byte & 0x7f) >> 1 : (byte & 0x7f) << (shift - 64);
    if (byte < 0x80) {
      const sign = 0 - (low & 1);
      store<u64>(out, ((low >> 1) | (high << 63)) ^ sign);
      store<u64>(out, (high >> 1) ^ sign, 8);
      return cursor + 1;
    }
    shift += 7;
  }
  return 0;
}

/** Zigzag varints into values of 8 or 16 bytes. It takes and moves its input as `decodeOrcIntegers` does. */
export function decodeOrcDecimals(input: usize, wanted: usize, out: usize, width: usize): i32 {
  let cursor = usize(load<u32>(input));
  const end = usize(load<u32>(input, 4));
  let count: usize = 0;
  for (; count < wanted; count++) {
    const target = out + count * width;
    const length = VarintReader.length(cursor, end);
    if (length > 0) {
      const value = VarintReader.unzigzag(VarintReader.value(cursor, length));
      v128.store(target, i64x2(value, value >> 63));
      cursor += length;
      continue;
    }
    const next = width === 16 ? readWide(cursor, end, target) : 0;
    if (next === 0) break;
    cursor = next;
  }
  store<u32>(input, cursor);
  return i32(count);
}

function negateLimbs(width: usize): void {
  let carry: u64 = 1;
  for (let limb = LIMBS; limb < LIMBS + width; limb += 4) {
    carry += u64(load<u32>(limb)) ^ 0xffffffff;
    store<u32>(limb, u32(carry));
    carry >>= 32;
  }
}

/** False on overflow. */
function multiplyLimbs(width: usize, factor: u64): bool {
  let carry: u64 = 0;
  for (let limb = LIMBS; limb < LIMBS + width; limb += 4) {
    carry += u64(load<u32>(limb)) * factor;
    store<u32>(limb, u32(carry));
    carry >>= 32;
  }
  return carry === 0 && load<i8>(LIMBS + width - 1) >= 0;
}

/** False if something remains. */
function divideLimbs(width: usize, divisor: u64): bool {
  let rest: u64 = 0;
  for (let limb = LIMBS + width; limb > LIMBS; limb -= 4) {
    rest = (rest << 32) | u64(load<u32>(limb - 4));
    store<u32>(limb - 4, u32(rest / divisor));
    rest %= divisor;
  }
  return rest === 0;
}

/** Multiplies the limbs by a power of ten, up to nine places at a time. */
function shiftLimbs(width: usize, places: i64): bool {
  const isNegative = load<i8>(LIMBS + width - 1) < 0;
  if (isNegative) negateLimbs(width);
  for (let rest = min(abs(places), MOST_PLACES); rest > 0; ) {
    let power: u64 = 1;
    for (; rest > 0 && power < 1_000_000_000; rest--) power *= 10;
    if (!(places > 0 ? multiplyLimbs(width, power) : divideLimbs(width, power))) return false;
  }
  if (isNegative) negateLimbs(width);
  return true;
}

/** Raises a value of 8 bytes as far as that is sure to fit, and returns the places that are left. */
function raiseNarrow(value: usize, places: i64): i64 {
  let raised = load<i64>(value);
  let rest = min(places, MOST_PLACES);
  for (; rest > 0 && raised <= NARROW_LIMIT && raised >= -NARROW_LIMIT; rest--) raised *= 10;
  store<i64>(value, raised);
  return rest;
}

/**
 * Brings values, each with an int32 scale of its own, to one scale and to a width that is no less. `out` may be the
 * input if the widths are equal. Returns false if a value overflows or would lose a digit.
 */
export function rescaleOrcDecimals(
  values: usize,
  width: usize,
  scales: usize,
  count: usize,
  scale: i32,
  outWidth: usize,
  out: usize,
): bool {
  for (let slot: usize = 0; slot < count; slot++) {
    const source = values + slot * width;
    let places = i64(scale) - i64(load<i32>(scales + (slot << 2)));
    if (places > 0 && width === 8) places = raiseNarrow(source, places);
    if (places === 0 && out === values) continue;
    const signs = i64x2.splat(load<i64>(source + width - 8) >> 63);
    v128.store(LIMBS, v128.load(source));
    v128.store(LIMBS + width, signs);
    if (!shiftLimbs(outWidth, places)) return false;
    for (let word: usize = 0; word < outWidth; word += 8) {
      store<u64>(out + slot * outWidth + word, load<u64>(LIMBS + word));
    }
  }
  return true;
}
