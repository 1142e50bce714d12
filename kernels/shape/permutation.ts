import { GAMMA, Random } from "../random/splitmix";

// A keyed permutation of the numbers below a size. Rounds of adding, multiplying by an odd number and folding the
// high bits down permute the next power of two; repeating them until the result is below the size again restricts
// that to the size (Black and Rogaway's cycle walking, 2002).

const FIRST_FACTOR: u64 = 0xbf58476d1ce4e5b9;
const SECOND_FACTOR: u64 = 0x94d049bb133111eb;
const FIRST_INVERSE: u64 = 0x96de1b173f119089;
const SECOND_INVERSE: u64 = 0x319642b2d24d8ec3;

class Round {
  @inline static apply(value: u64, key: u64, factor: u64, mask: u64, shift: u64): u64 {
    const product = ((value + key) * factor) & mask;
    return product ^ (product >> shift);
  }

  /** The shift is at least half the width, so folding undoes itself. */
  @inline static undo(value: u64, key: u64, inverse: u64, mask: u64, shift: u64): u64 {
    return ((value ^ (value >> shift)) * inverse - key) & mask;
  }
}

/** Takes one step from each value whose address is in `pending`, and keeps there those that must go on. */
function walk<IsInverse>(key: u64, size: u64, pending: usize, end: usize): usize {
  const width = 64 - clz((size - 1) | 1);
  const mask = u64.MAX_VALUE >> (64 - width);
  const shift = (width + 1) >> 1;
  const secondKey = Random.mix(key + GAMMA);
  const thirdKey = Random.mix(key + 2 * GAMMA);
  let kept = pending;
  for (let cursor = pending; cursor < end; cursor += 4) {
    const slot = load<usize>(cursor);
    let value = load<u64>(slot);
    if (isBoolean<IsInverse>()) {
      value = Round.undo(value, thirdKey, FIRST_INVERSE, mask, shift);
      value = Round.undo(value, secondKey, SECOND_INVERSE, mask, shift);
      value = Round.undo(value, key, FIRST_INVERSE, mask, shift);
    } else {
      value = Round.apply(value, key, FIRST_FACTOR, mask, shift);
      value = Round.apply(value, secondKey, SECOND_FACTOR, mask, shift);
      value = Round.apply(value, thirdKey, FIRST_FACTOR, mask, shift);
    }
    store<u64>(slot, value);
    store<usize>(kept, slot);
    kept += usize(value >= size) << 2;
  }
  return kept;
}

/** Numbers that are not below `size` give 0. `pending` is room for `count` addresses. */
export function permuteIndices(
  key: u64,
  size: u64,
  isInverse: bool,
  values: usize,
  count: usize,
  pending: usize,
  out: usize,
): void {
  let end = pending;
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const value = load<u64>(values + offset);
    store<u64>(out + offset, select<u64>(value, 0, value < size));
    store<usize>(end, out + offset);
    end += usize(value < size) << 2;
  }
  // Pass by pass, since a loop for each value would mispredict its end half of the time.
  while (end > pending)
    end = isInverse ? walk<bool>(key, size, pending, end) : walk<i32>(key, size, pending, end);
}

/**
 * Positions below `length` are dealt the cards in `shuffled`: one below `size` is an index, and any other a null.
 * Writes the uint64 `indices` or the `validity`, whichever is not 0.
 */
export function dealEntries(
  positions: usize,
  shuffled: usize,
  count: usize,
  length: u64,
  size: u64,
  indices: usize,
  validity: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    if (load<u64>(positions + (slot << 3)) >= length) continue;
    const card = load<u64>(shuffled + (slot << 3));
    if (validity) store<u8>(validity + slot, u8(card < size));
    else if (card < size) store<u64>(indices + (slot << 3), card);
  }
}

/** Where a flag is 0, a uint64 value gives way to its substitute. */
export function substitute64(flags: usize, substitutes: usize, count: usize, values: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const cursor = values + (slot << 3);
    const substitute = load<u64>(substitutes + (slot << 3));
    store<u64>(cursor, select<u64>(load<u64>(cursor), substitute, load<u8>(flags + slot) !== 0));
  }
}
