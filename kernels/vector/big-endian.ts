/** The fewest bytes of two's complement that hold a little-endian integer of 8, 16 or 32 bytes. */
function shortestLength(value: usize, width: usize): usize {
  const sign = load<i64>(value + width - 8) >> 63;
  let word = width - 8;
  while (word > 0 && load<i64>(value + word) === sign) word -= 8;
  return word + usize((72 - clz(load<i64>(value + word) ^ sign)) >> 3);
}

function storeBigEndian(value: usize, width: usize, length: usize, out: usize): void {
  const sign = load<i64>(value + width - 8) >> 63;
  if (length > 16) {
    for (let index: usize = 0; index < length; index++) {
      store<u8>(out + length - 1 - index, index < width ? load<u8>(value + index) : u8(sign));
    }
    return;
  }
  const bytes = width === 8 ? i64x2(load<i64>(value), sign) : v128.load(value);
  const reversed = i8x16.sub(
    i8x16.splat(i8(length - 1)),
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
  );
  v128.store(out, i8x16.swizzle(bytes, reversed));
}

/** Decimals as Parquet and Avro store them: big-endian two's complement of `length` bytes. */
export function toBigEndianFixed(values: usize, width: usize, count: usize, length: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    inline.always(storeBigEndian(values + slot * width, width, length, out + slot * length));
  }
}

/** The same, each in its fewest bytes. */
export function toBigEndianShortest(
  values: usize,
  width: usize,
  count: usize,
  offsets: usize,
  out: usize,
): void {
  let total: usize = 0;
  store<u32>(offsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const length = inline.always(shortestLength(values + slot * width, width));
    inline.always(storeBigEndian(values + slot * width, width, length, out + total));
    total += length;
    store<u32>(offsets + (slot << 2), total, 4);
  }
}
