import { Memory } from "../memory";
import { GAMMA, Random } from "../random/splitmix";

const ENTRIES_KEY: u64 = 0x082efa98ec4e6c89;
const FIELD_KEY: u64 = 0x452821e638d01377;

class Hashes {
  @inline static fold(record: usize, hash: u64): void {
    store<u64>(record, rotl(load<u64>(record) * FIELD_KEY, 32) + hash);
  }
}

/** Hashes lists from the hashes of their entries, which start at the first offset. */
export function hashLists(offsets: usize, entries: usize, isOrdered: bool, count: usize, out: usize): void {
  const step: u64 = isOrdered ? GAMMA : 0;
  for (let slot: usize = 0; slot < count; slot++) {
    const end = entries + (usize(Memory.lengthAt(offsets, slot)) << 3);
    let hash = ENTRIES_KEY;
    for (let key = GAMMA; entries < end; entries += 8, key += step)
      hash += Random.mix(load<u64>(entries) + key);
    store<u64>(out + (slot << 3), Random.mix(hash));
  }
}

/** Folds the hashes of one more field into those of its structs or rows. Returns the sum of the field's. */
export function foldHashes(field: usize, count: usize, records: usize): u64 {
  let sum: u64 = 0;
  for (const end = field + (count << 3); field < end; field += 8, records += 8) {
    const hash = load<u64>(field);
    sum += hash;
    Hashes.fold(records, hash);
  }
  return sum;
}

/** The same, but each hash is summed times its row's key, so that the sum changes if a value moves to another key. */
export function foldHashesByKeys(field: usize, keys: usize, count: usize, records: usize): u64 {
  let sum: u64 = 0;
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const hash = load<u64>(field + offset);
    sum += hash * (load<u64>(keys + offset) | 1);
    Hashes.fold(records + offset, hash);
  }
  return sum;
}

/** Ends the folding, and returns the sum. Without it, the last field could change rows and leave that sum alone. */
export function finishHashes(records: usize, count: usize): u64 {
  let sum: u64 = 0;
  for (const end = records + (count << 3); records < end; records += 8) {
    const hash = Random.mix(load<u64>(records) + FIELD_KEY);
    sum += hash;
    store<u64>(records, hash);
  }
  return sum;
}
