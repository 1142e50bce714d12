// XXH64 with a seed of 0, as xxhash_spec.md in Cyan4973/xxHash has it.
const PRIME_1: u64 = 0x9e3779b185ebca87;
const PRIME_2: u64 = 0xc2b2ae3d27d4eb4f;
const PRIME_3: u64 = 0x165667b19e3779f9;
const PRIME_4: u64 = 0x85ebca77c2b2ae63;
const PRIME_5: u64 = 0x27d4eb2f165667c5;
const STRIPE_BYTES: usize = 32;

// The state is four accumulators, the bytes of an unfinished stripe, and the length so far.
const PENDING = 32;
const LENGTH = 64;
export const XXH64_STATE_BYTES = 72;
const OWN_STATE = memory.data(XXH64_STATE_BYTES, 16);

function round(accumulator: u64, lane: u64): u64 {
  return rotl<u64>(accumulator + lane * PRIME_2, 31) * PRIME_1;
}

function merge(hash: u64, accumulator: u64): u64 {
  return (hash ^ round(0, accumulator)) * PRIME_1 + PRIME_4;
}

function addStripes(state: usize, start: usize, end: usize): void {
  let first = load<u64>(state);
  let second = load<u64>(state, 8);
  let third = load<u64>(state, 16);
  let fourth = load<u64>(state, 24);
  for (let cursor = start; cursor < end; cursor += STRIPE_BYTES) {
    first = round(first, load<u64>(cursor));
    second = round(second, load<u64>(cursor, 8));
    third = round(third, load<u64>(cursor, 16));
    fourth = round(fourth, load<u64>(cursor, 24));
  }
  store<u64>(state, first);
  store<u64>(state, second, 8);
  store<u64>(state, third, 16);
  store<u64>(state, fourth, 24);
}

function mergeAccumulators(state: usize): u64 {
  const first = load<u64>(state);
  const second = load<u64>(state, 8);
  const third = load<u64>(state, 16);
  const fourth = load<u64>(state, 24);
  const sum = rotl<u64>(first, 1) + rotl<u64>(second, 7) + rotl<u64>(third, 12) + rotl<u64>(fourth, 18);
  return merge(merge(merge(merge(sum, first), second), third), fourth);
}

/** `tail` holds the bytes after the last whole stripe. */
function finish(state: usize, tail: usize, length: u64): u64 {
  const end = tail + (usize(length) % STRIPE_BYTES);
  let cursor = tail;
  let hash = (length >= STRIPE_BYTES ? mergeAccumulators(state) : PRIME_5) + length;
  for (; cursor + 8 <= end; cursor += 8)
    hash = rotl<u64>(hash ^ round(0, load<u64>(cursor)), 27) * PRIME_1 + PRIME_4;
  for (; cursor + 4 <= end; cursor += 4)
    hash = rotl<u64>(hash ^ (u64(load<u32>(cursor)) * PRIME_1), 23) * PRIME_2 + PRIME_3;
  for (; cursor < end; cursor++) hash = rotl<u64>(hash ^ (u64(load<u8>(cursor)) * PRIME_5), 11) * PRIME_1;
  hash = (hash ^ (hash >> 33)) * PRIME_2;
  hash = (hash ^ (hash >> 29)) * PRIME_3;
  return hash ^ (hash >> 32);
}

export function startXxh64(state: usize): void {
  v128.store(state, i64x2(PRIME_1 + PRIME_2, PRIME_2));
  v128.store(state, i64x2(0, u64(0) - PRIME_1), 16);
  store<u64>(state, 0, LENGTH);
}

export function updateXxh64(state: usize, input: usize, length: usize): void {
  const pending = usize(load<u64>(state, LENGTH)) % STRIPE_BYTES;
  store<u64>(state, load<u64>(state, LENGTH) + length, LENGTH);
  const head = min(length, STRIPE_BYTES - pending);
  memory.copy(state + PENDING + pending, input, head);
  if (pending + head < STRIPE_BYTES) return;
  addStripes(state, state + PENDING, state + PENDING + STRIPE_BYTES);
  const tail = (length - head) % STRIPE_BYTES;
  addStripes(state, input + head, input + length - tail);
  memory.copy(state + PENDING, input + length - tail, tail);
}

/** The low half, which is what zstd keeps. */
export function finishXxh64(state: usize): i32 {
  return i32(finish(state, state + PENDING, load<u64>(state, LENGTH)));
}

export function xxh64(value: usize, length: usize): u64 {
  const tail = value + length - (length % STRIPE_BYTES);
  if (length >= STRIPE_BYTES) {
    startXxh64(OWN_STATE);
    addStripes(OWN_STATE, value, tail);
  }
  return finish(OWN_STATE, tail, length);
}
