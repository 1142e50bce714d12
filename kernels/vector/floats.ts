const HALF_SIGN: u32 = 0x8000;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_NAN: u32 = 0x7e00;
const HALF_FRACTION_BITS = 10;
const HALF_MIN_EXPONENT = -14;
// Halfway between the largest float16 and the next power of two.
const HALF_OVERFLOW: f64 = 65520;
const DOUBLE_BIAS = 1023;

function powerOfTwo(exponent: i32): f64 {
  return reinterpret<f64>(u64(exponent + DOUBLE_BIAS) << 52);
}

/** The bits of the nearest float16, ties to even. */
export function halfOfDouble(value: f64): i32 {
  if (isNaN(value)) return HALF_NAN;
  const sign = u32(reinterpret<u64>(value) >> 48) & HALF_SIGN;
  const magnitude = abs(value);
  if (magnitude >= HALF_OVERFLOW) return sign | HALF_INFINITY;
  const exponent = max(i32(reinterpret<u64>(magnitude) >> 52) - DOUBLE_BIAS, HALF_MIN_EXPONENT);
  // The leading 1 of a normal number, and a carry from rounding, add to the exponent's bits.
  const significand = i32(nearest(magnitude * powerOfTwo(HALF_FRACTION_BITS - exponent)));
  return sign | (((exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + significand);
}

export function doubleOfHalf(bits: u32): f64 {
  const magnitudeBits = bits & (HALF_SIGN - 1);
  if (magnitudeBits > HALF_INFINITY) return NaN;
  const steps = max(i32(magnitudeBits >> HALF_FRACTION_BITS) - 1, 0);
  const significand = f64(i32(magnitudeBits) - (steps << HALF_FRACTION_BITS));
  const finite = significand * powerOfTwo(steps + HALF_MIN_EXPONENT - HALF_FRACTION_BITS);
  const magnitude = magnitudeBits === HALF_INFINITY ? Infinity : finite;
  return reinterpret<f64>(reinterpret<u64>(magnitude) | (u64(bits & HALF_SIGN) << 48));
}

/** Rounds doubles to floats of 2 or 4 bytes. `out` may be the input. */
export function narrowDoubles(doubles: usize, count: usize, width: usize, out: usize): void {
  if (width === 2) {
    for (let slot: usize = 0; slot < count; slot++) {
      store<u16>(out + (slot << 1), halfOfDouble(load<f64>(doubles + (slot << 3))));
    }
    return;
  }
  for (let offset: usize = 0; offset < count << 2; offset += 8) {
    v128.store64_lane(out + offset, f32x4.demote_f64x2_zero(v128.load(doubles + (offset << 1))), 0);
  }
}
