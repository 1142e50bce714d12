import { doubleOfHalf, halfOfDouble } from "../vector/floats";

// Avro and ORC hold a float16 as a float. Both ways keep a NaN's sign and payload.
const HALF_SIGN: u32 = 0x8000;
const HALF_EXPONENT: u32 = 0x7c00;
const HALF_FRACTION: u32 = 0x03ff;
const FLOAT_EXPONENT: u32 = 0x7f800000;
const EXTRA_FRACTION_BITS: u32 = 13;

export class Halves {
  static toFloatBits(half: u32): u32 {
    const value = doubleOfHalf(half);
    if (!isNaN(value)) return reinterpret<u32>(f32(value));
    return ((half & HALF_SIGN) << 16) | FLOAT_EXPONENT | ((half & HALF_FRACTION) << EXTRA_FRACTION_BITS);
  }

  static ofFloatBits(bits: u32): u32 {
    const value = reinterpret<f32>(bits);
    if (!isNaN(value)) return halfOfDouble(value);
    // Without a payload it would be an infinity.
    const payload = max<u32>((bits >> EXTRA_FRACTION_BITS) & HALF_FRACTION, 1);
    return ((bits >> 16) & HALF_SIGN) | HALF_EXPONENT | payload;
  }
}
