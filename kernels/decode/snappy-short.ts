// Text and numbers compress to elements of a few bytes each, whose kinds cannot be predicted, and each of which
// starts where the last ends. So every byte of a window is first read as if it were a tag, 16 at a time. Following
// the real tags through those tables then takes one load an element, and no branch on its kind.

export const WINDOW_BYTES: usize = 512;
const LONGEST: i8 = 16;
/** The most that a window's short elements read and write. The smallest takes two bytes. */
export const WINDOW_INPUT_BYTES: usize = WINDOW_BYTES + 32;
export const WINDOW_OUTPUT_BYTES: usize = (WINDOW_BYTES / 2 + 1) * usize(LONGEST);

/** The bytes that an element takes in the input. */
const SIZES = memory.data(i32(WINDOW_BYTES), 16);
/** The bytes that it writes, or 0 if it is not short: one move of 16 bytes would not do. */
const LENGTHS = memory.data(i32(WINDOW_BYTES), 16);
/** 16 bits each, and 0 for a literal. */
const DISTANCES = memory.data(i32(WINDOW_BYTES) * 2, 16);
/** V8 builds a constant vector anew in each turn of a loop, but keeps one that was loaded. */
const CONSTANTS = memory.data<i8>([1, 2, 3, 4, 7, 63, LONGEST]);

export function tabulateWindow(window: usize): void {
  const zeros = i8x16.splat(0);
  const ones = v128.load8_splat(CONSTANTS, 0);
  const twos = v128.load8_splat(CONSTANTS, 1);
  const threes = v128.load8_splat(CONSTANTS, 2);
  const fours = v128.load8_splat(CONSTANTS, 3);
  const sevens = v128.load8_splat(CONSTANTS, 4);
  const sixBits = v128.load8_splat(CONSTANTS, 5);
  const longest = v128.load8_splat(CONSTANTS, 6);
  for (let position: usize = 0; position < WINDOW_BYTES; position += 16) {
    const tags = v128.load(window + position);
    const kinds = v128.and(tags, threes);
    const isLiteral = i8x16.eq(kinds, zeros);
    const isNear = i8x16.eq(kinds, ones);
    const isFar = i8x16.eq(kinds, twos);
    const upperBits = v128.and(i16x8.shr_u(tags, 2), sixBits);
    const nearLengths = i8x16.add(v128.and(upperBits, sevens), fours);
    const lengths = v128.bitselect(nearLengths, i8x16.add(upperBits, ones), isNear);
    const low = v128.andnot(v128.load(window + position, 1), isLiteral);
    const nearHigh = v128.and(v128.and(i16x8.shr_u(tags, 5), sevens), isNear);
    const high = v128.or(nearHigh, v128.and(v128.load(window + position, 2), isFar));
    const overlaps = v128.andnot(i8x16.eq(high, zeros), i8x16.eq(i8x16.max_u(low, lengths), low));
    const isLong = v128.or(i8x16.gt_s(lengths, longest), i8x16.eq(kinds, threes));
    const isOther = v128.or(isLong, v128.andnot(overlaps, isLiteral));
    v128.store(position, i8x16.add(i8x16.add(kinds, ones), v128.and(lengths, isLiteral)), SIZES);
    v128.store(position, v128.andnot(lengths, isOther), LENGTHS);
    const front = i8x16.shuffle(low, high, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const back = i8x16.shuffle(low, high, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    v128.store(position << 1, front, DISTANCES);
    v128.store(position << 1, back, DISTANCES + 16);
  }
}

/**
 * Decodes a tabulated window from `position` on, up to its end or to an element that is not short or reaches before
 * `earliest`. Returns the next position in the upper half, and the next target in the lower.
 */
export function decodeShortElements(window: usize, position: usize, target: usize, earliest: usize): u64 {
  const literals = window + 1;
  do {
    const length = usize(load<u8>(position, LENGTHS));
    const distance = usize(load<u16>(position << 1, DISTANCES));
    if (length === 0) break;
    if (distance > target - earliest) break;
    v128.store(target, v128.load(select<usize>(target - distance, literals + position, distance)));
    target += length;
    position += usize(load<u8>(position, SIZES));
  } while (position < WINDOW_BYTES);
  return (u64(position) << 32) | u64(target);
}
