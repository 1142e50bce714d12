import { GAMMA, Random } from "../random/splitmix";
import { walkAll } from "./shuffle";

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
  const secondKey = Random.mix(key + GAMMA);
  const thirdKey = Random.mix(key + 2 * GAMMA);
  if (isInverse) walkAll<bool>(key, secondKey, thirdKey, size, pending, end);
  else walkAll<i32>(key, secondKey, thirdKey, size, pending, end);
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
