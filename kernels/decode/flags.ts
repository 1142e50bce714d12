/** Turns bits into bytes of 0 or 1. A byte's bits count from its lowest, or from its highest as in ORC. */
export function unpackFlags(bits: usize, count: usize, highestFirst: bool, out: usize): void {
  const masks = i64x2.splat(highestFirst ? 0x0102040810204080 : 0x8040201008040201);
  const byteOfLane = i64x2(0, 0x0101010101010101);
  const ones = i8x16.splat(1);
  for (let index: usize = 0; index < count; index += 16) {
    const bytes = i8x16.swizzle(v128.load16_splat(bits + (index >> 3)), byteOfLane);
    v128.store(out + index, i8x16.min_u(v128.and(bytes, masks), ones));
  }
}
