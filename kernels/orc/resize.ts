import { doubleOfHalf, halfOfDouble } from "../vector/floats";

// Between the widths of vectors and those of the nearest ORC types.

const HALF_TO_FLOAT_SHIFT = 13;
const HALF_FRACTION: u32 = 0x3ff;
const HALF_EXPONENT: u32 = 0x7c00;
const FLOAT_EXPONENT: u32 = 0x7f800000;

export function decimalsOfUint64(values: usize, count: usize, out: usize): void {
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    v128.store(out + (offset << 1), v128.load64_zero(values + offset));
  }
}

/** Keeps the low half of each decimal of 16 bytes. `out` may be the input. */
export function uint64OfDecimals(decimals: usize, count: usize, out: usize): void {
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    store<u64>(out + offset, load<u64>(decimals + (offset << 1)));
  }
}

/** Keeps a NaN's sign and payload. */
export function floatsOfHalves(halves: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const bits = u32(load<u16>(halves + (slot << 1)));
    const value = doubleOfHalf(bits);
    const nan = ((bits >> 15) << 31) | FLOAT_EXPONENT | ((bits & HALF_FRACTION) << HALF_TO_FLOAT_SHIFT);
    store<u32>(out + (slot << 2), isNaN(value) ? nan : reinterpret<u32>(f32(value)));
  }
}

/** The inverse of `floatsOfHalves`. */
export function halvesOfFloats(floats: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const bits = load<u32>(floats + (slot << 2));
    const value = reinterpret<f32>(bits);
    const payload = max<u32>((bits >> HALF_TO_FLOAT_SHIFT) & HALF_FRACTION, 1);
    store<u16>(
      out + (slot << 1),
      isNaN(value) ? ((bits >> 31) << 15) | HALF_EXPONENT | payload : halfOfDouble(value),
    );
  }
}
