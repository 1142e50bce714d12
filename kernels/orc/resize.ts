import { Halves } from "../promote/halves";

// Between the widths of vectors and those of the nearest ORC types.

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

/** False if a float is no float16. `out` may be the input. */
export function halvesOfFloats(floats: usize, count: usize, out: usize): bool {
  for (let slot: usize = 0; slot < count; slot++) {
    const bits = load<u32>(floats + (slot << 2));
    const half = Halves.ofFloatBits(bits);
    if (Halves.toFloatBits(half) !== bits) return false;
    store<u16>(out + (slot << 1), half);
  }
  return true;
}
