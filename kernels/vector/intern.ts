import { Memory } from "../memory";

@unmanaged
export class DictionaryState {
  /** A bucket holds an entry's index plus one, or 0 when it is free. */
  buckets!: usize;
  bucketBits!: u32;
  offsets!: usize;
  data!: usize;
  mostEntries!: u32;
  mostBytes!: u32;
  entryCount!: u32;
}

const HASH_FACTOR: u64 = 0x9e3779b97f4a7c15;

/** The first bytes, up to eight, with the rest of the word cleared. */
function headOf(value: usize, length: usize): u64 {
  const word = load<u64>(value);
  return select<u64>(word, word & ((u64(1) << (u64(length) << 3)) - 1), length >= 8);
}

function hashOf(head: u64, value: usize, length: usize): u64 {
  let hash = (head + length) * HASH_FACTOR;
  for (let done: usize = 8; done < length; done += 8) {
    hash = (rotl(hash, 29) ^ load<u64>(value + min(done, length - 8))) * HASH_FACTOR;
  }
  return (hash ^ (hash >> 32)) * HASH_FACTOR;
}

/** Returns the entry's index plus one, or 0 if the dictionary is full. */
function addEntry(state: DictionaryState, value: usize, length: usize): u32 {
  const entryCount = state.entryCount;
  const end = state.offsets + (entryCount << 2);
  const start = load<u32>(end);
  if (entryCount >= state.mostEntries || start + length > state.mostBytes) return 0;
  Memory.copyLoosely(state.data + start, value, length);
  store<u32>(end, start + length, 4);
  state.entryCount = entryCount + 1;
  return entryCount + 1;
}

/** Numbers are compared whole, and an entry is found without its offset. */
function internNumbers<T>(state: DictionaryState, values: usize, count: usize, out: usize): bool {
  const buckets = state.buckets;
  const bucketBits = state.bucketBits;
  const entries = state.data - sizeof<T>();
  for (let slot: usize = 0; slot < count; slot++) {
    const value = values + slot * sizeof<T>();
    const number = load<T>(value);
    let bucket = usize(inline.always(hashOf(u64(number), value, sizeof<T>())) >> (64 - bucketBits));
    let found = Memory.uint32At(buckets, bucket);
    while (found !== 0 && load<T>(entries + found * sizeof<T>()) !== number) {
      bucket = (bucket + 1) & ((1 << bucketBits) - 1);
      found = Memory.uint32At(buckets, bucket);
    }
    if (found === 0) {
      found = inline.always(addEntry(state, value, sizeof<T>()));
      if (found === 0) return false;
      store<u32>(buckets + (bucket << 2), found);
    }
    store<u32>(out + (slot << 2), found - 1);
  }
  return true;
}

/**
 * Gives each value its index in the dictionary, adding those that are new. With no offsets, the values have a
 * fixed width. Returns false if the dictionary is full.
 */
export function internValues(
  stateAddress: usize,
  data: usize,
  offsets: usize,
  width: usize,
  count: usize,
  out: usize,
): bool {
  const state = changetype<DictionaryState>(stateAddress);
  if (!offsets && width === 4) return internNumbers<u32>(state, data, count, out);
  if (!offsets && width === 8) return internNumbers<u64>(state, data, count, out);
  const buckets = state.buckets;
  const bucketBits = state.bucketBits;
  const entryOffsets = state.offsets;
  const entryData = state.data;
  for (let slot: usize = 0; slot < count; slot++) {
    const value = data + (offsets ? usize(Memory.uint32At(offsets, slot)) : slot * width);
    const length = offsets ? usize(Memory.lengthAt(offsets, slot)) : width;
    const head = inline.always(headOf(value, length));
    let bucket = usize(inline.always(hashOf(head, value, length)) >> (64 - bucketBits));
    let found = Memory.uint32At(buckets, bucket);
    while (found !== 0) {
      const entry = entryData + Memory.uint32At(entryOffsets, found - 1);
      if (
        inline.always(headOf(entry, length)) === head &&
        Memory.lengthAt(entryOffsets, found - 1) === length
      ) {
        if (length <= 8 || Memory.commonPrefix(entry, value, length) === length) break;
      }
      bucket = (bucket + 1) & ((1 << bucketBits) - 1);
      found = Memory.uint32At(buckets, bucket);
    }
    if (found === 0) {
      found = inline.always(addEntry(state, value, length));
      if (found === 0) return false;
      store<u32>(buckets + (bucket << 2), found);
    }
    store<u32>(out + (slot << 2), found - 1);
  }
  return true;
}

/** Lists the entries whose int32 in `translation` is still negative, in the order of their first use, and clears those. */
export function listFreshEntries(indices: usize, count: usize, translation: usize, out: usize): i32 {
  let cursor = out;
  for (let source = indices, end = indices + (count << 2); source < end; source += 4) {
    const index = load<u32>(source);
    if (load<i32>(translation + (index << 2)) >= 0) continue;
    store<i32>(translation + (index << 2), 0);
    store<u32>(cursor, index);
    cursor += 4;
  }
  return i32((cursor - out) >> 2);
}

/** The inverse of a gather, for uint32 values. */
export function scatter32(values: usize, indices: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count << 2; slot += 4) {
    store<u32>(out + (load<usize>(indices + slot) << 2), load<u32>(values + slot));
  }
}
