function rebaseAs<T extends number>(offsets: usize, count: usize, out: usize): bool {
  const first = i64(load<T>(offsets));
  let previous = first;
  let signs = first;
  for (let slot: usize = 0; slot <= count; slot++) {
    const offset = i64(load<T>(offsets + slot * sizeof<T>()));
    signs |= offset | (offset - previous);
    store<u32>(out + (slot << 2), u32(offset - first));
    previous = offset;
  }
  return signs >= 0 && previous - first <= i32.MAX_VALUE;
}

/** Makes `count + 1` offsets of 4 or 8 bytes start at 0. False if they fall, are negative or span over 2 GB. */
export function rebaseArrowOffsets(offsets: usize, width: usize, count: usize, out: usize): bool {
  return width === 4 ? rebaseAs<i32>(offsets, count, out) : rebaseAs<i64>(offsets, count, out);
}
