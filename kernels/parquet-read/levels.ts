// Levels take a byte each. A field has a slot at each entry whose repetition is at most `slotRepetition` and whose
// definition is at least `slotDefinition`: the levels of the innermost list around it.

/** The deprecated BIT_PACKED encoding, which fills each byte from its highest bit. */
export function unpackOldLevels(data: usize, width: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const position = slot * width;
    const bits = u32(bswap<u16>(load<u16>(data + (position >> 3))));
    store<u8>(out + slot, (bits >> u32(16 - width - (position & 7))) & ((1 << u32(width)) - 1));
  }
}

/** How many entries come before the row that follows the first `rowCount` row starts. */
export function countEntriesOfRows(repetitions: usize, count: usize, rowCount: i32): i32 {
  let left = rowCount;
  let entry: usize = 0;
  for (; entry + 16 <= count; entry += 16) {
    const starts = popcnt(i8x16.bitmask(i8x16.eq(v128.load(repetitions + entry), i8x16.splat(0))));
    if (starts > left) break;
    left -= starts;
  }
  for (; entry < count; entry++) {
    left -= i32(load<u8>(repetitions + entry) === 0);
    if (left < 0) break;
  }
  return i32(entry);
}

/** Writes whether each slot reaches `definition`, and returns the slots. `repetitions` is 0 outside lists. */
export function validityOfLevels(
  definitions: usize,
  repetitions: usize,
  count: usize,
  slotDefinition: u32,
  slotRepetition: u32,
  definition: u32,
  out: usize,
): i32 {
  if (!repetitions) {
    for (let entry: usize = 0; entry < count; entry += 16) {
      const reaches = i8x16.ge_u(v128.load(definitions + entry), i8x16.splat(i8(definition)));
      v128.store(out + entry, i8x16.neg(reaches));
    }
    return i32(count);
  }
  let cursor = out;
  let entry: usize = 0;
  // Up to the first null, it is enough to count the slots.
  for (; entry + 16 <= count; entry += 16) {
    const levels = v128.load(definitions + entry);
    const slots = v128.and(
      i8x16.ge_u(levels, i8x16.splat(i8(slotDefinition))),
      i8x16.le_u(v128.load(repetitions + entry), i8x16.splat(i8(slotRepetition))),
    );
    if (v128.any_true(v128.and(slots, i8x16.lt_u(levels, i8x16.splat(i8(definition)))))) break;
    v128.store(cursor, i8x16.splat(1));
    cursor += usize(popcnt(i8x16.bitmask(slots)));
  }
  for (; entry < count; entry++) {
    const level = u32(load<u8>(definitions + entry));
    store<u8>(cursor, u8(level >= definition));
    cursor += usize(level >= slotDefinition) & usize(u32(load<u8>(repetitions + entry)) <= slotRepetition);
  }
  return i32(cursor - out);
}

/** Writes the offsets of a list whose elements have slots from `elementDefinition` on, and returns its slots. */
export function offsetsOfLevels(
  definitions: usize,
  repetitions: usize,
  count: usize,
  slotDefinition: u32,
  slotRepetition: u32,
  elementDefinition: u32,
  out: usize,
): i32 {
  let cursor = out;
  let elements: u32 = 0;
  for (let entry: usize = 0; entry < count; entry++) {
    const level = u32(load<u8>(definitions + entry));
    const repetition = u32(load<u8>(repetitions + entry));
    store<u32>(cursor, elements);
    cursor += (usize(level >= slotDefinition) & usize(repetition <= slotRepetition)) << 2;
    elements += u32(level >= elementDefinition) & u32(repetition <= slotRepetition + 1);
  }
  store<u32>(cursor, elements);
  return i32((cursor - out) >> 2);
}
