import { GAMMA, Random } from "../random/splitmix";
import { Shuffle } from "./shuffle";

/** Takes one step from each value whose address is in `pending`, and keeps there those that must go on. */
function walk<IsInverse>(key: u64, size: u64, pending: usize, end: usize): usize {
  const width = Shuffle.widthOf(size);
  const secondKey = Random.mix(key + GAMMA);
  const thirdKey = Random.mix(key + 2 * GAMMA);
  let kept = pending;
  for (let cursor = pending; cursor < end; cursor += 4) {
    const slot = load<usize>(cursor);
    const value = Shuffle.step(load<u64>(slot), key, secondKey, thirdKey, width, isBoolean<IsInverse>());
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
