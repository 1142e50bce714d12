import { GAMMA, Random } from "./splitmix";

// Positions are `count` numbers from `first` on or, where `list` is not 0, the uint64 values there.

export function deriveKey(text: usize, length: usize): u64 {
  let key: u64 = length;
  for (let index: usize = 0; index < length; index++) key = Random.mix(key + GAMMA) ^ load<u8>(text + index);
  return Random.mix(key + GAMMA);
}

function drawRange(key: u64, first: u64, count: usize, out: usize): void {
  let state = key + first * GAMMA;
  for (let cursor = out, end = out + (count << 3); cursor < end; cursor += 32) {
    store<u64>(cursor, Random.mix(state));
    store<u64>(cursor, Random.mix(state + GAMMA), 8);
    store<u64>(cursor, Random.mix(state + 2 * GAMMA), 16);
    store<u64>(cursor, Random.mix(state + 3 * GAMMA), 24);
    state += 4 * GAMMA;
  }
}

export function draw64(key: u64, first: u64, list: usize, count: usize, out: usize): void {
  if (!list) {
    drawRange(key, first, count, out);
    return;
  }
  for (let source = list, cursor = out, end = list + (count << 3); source < end; source += 32, cursor += 32) {
    store<u64>(cursor, Random.mix(key + load<u64>(source) * GAMMA));
    store<u64>(cursor, Random.mix(key + load<u64>(source, 8) * GAMMA), 8);
    store<u64>(cursor, Random.mix(key + load<u64>(source, 16) * GAMMA), 16);
    store<u64>(cursor, Random.mix(key + load<u64>(source, 24) * GAMMA), 24);
  }
}

class Draws {
  @inline static half(key: u64, position: u64): u32 {
    return u32(Random.mix(key + (position >> 1) * GAMMA) >> (position << 5));
  }
}

/** Two neighbouring positions share the halves of one 64-bit draw. */
export function draw32(key: u64, first: u64, list: usize, count: usize, out: usize): void {
  if (!list) {
    const odd = usize(first & 1);
    store<u32>(out, u32(Random.mix(key + (first >> 1) * GAMMA) >> 32));
    drawRange(key, (first + 1) >> 1, (count + 1) >> 1, out + (odd << 2));
    return;
  }
  for (let source = list, cursor = out, end = list + (count << 3); source < end; source += 32, cursor += 16) {
    store<u32>(cursor, Draws.half(key, load<u64>(source)));
    store<u32>(cursor, Draws.half(key, load<u64>(source, 8)), 4);
    store<u32>(cursor, Draws.half(key, load<u64>(source, 16)), 8);
    store<u32>(cursor, Draws.half(key, load<u64>(source, 24)), 12);
  }
}

/** The positions of the entries of lists: `position * stride + index`. */
export function entryPositions(
  positions: usize,
  offsets: usize,
  count: usize,
  stride: u64,
  out: usize,
): void {
  const two = i64x2.splat(2);
  for (let slot: usize = 0; slot < count; slot++) {
    let cursor = out + (load<usize>(offsets + (slot << 2)) << 3);
    const end = out + (load<usize>(offsets + (slot << 2), 4) << 3);
    let pair = i64x2.add(i64x2.splat(load<u64>(positions + (slot << 3)) * stride), i64x2(0, 1));
    // Six at a time, so that short lists take no branch that depends on their length.
    do {
      v128.store(cursor, pair);
      pair = i64x2.add(pair, two);
      v128.store(cursor, pair, 16);
      pair = i64x2.add(pair, two);
      v128.store(cursor, pair, 32);
      pair = i64x2.add(pair, two);
      cursor += 48;
    } while (cursor < end);
  }
}
