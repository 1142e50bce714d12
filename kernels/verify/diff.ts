import { Memory } from "../memory";
import { NO_ORDINAL } from "./ordinals";
import { PairingMode, pairFoundRows } from "./pairing";

// A key here is a 64-bit hash: of a row's key columns, or of the whole row. Its top bits choose a partition, its
// middle bits a bucket, and its low bits a slot in a table, so that the three are independent.

export const BUCKET_COUNT: u32 = 1 << 17;
export const PARTITION_COUNT: u32 = 1 << 11;
const PARTITION_SHIFT: u64 = 53;
const BUCKET_SHIFT: u64 = 32;
/** A slot of a tally holds a key, and how many expected and found rows have it. */
export const TALLY_SLOT_BYTES: u32 = 16;
/** Stands for every key with a null in it, and marks a free slot. */
const NULL_KEY: u64 = 0;
/** Set in a key's count of found rows once the first of them has been classified. */
const SEEN: u32 = 1 << 31;

export enum RowClass {
  /** The other side has a row that is equal to it. */
  Equal,
  /** It may be joined to a row of the other side. */
  Joinable,
  /** It is lost, or extra. */
  Unmatched,
  NullKey,
  /** The expected side has its key more than once. */
  Repeated,
  /** The expected side has its key once, and the found side more often. */
  Doubled,
  /** The same, for each found row after the first. */
  Copy,
}

class Key {
  @inline static at(keys: usize, slot: usize): u64 {
    return load<u64>(keys + (slot << 3));
  }

  @inline static bucketOf(key: u64): usize {
    return usize(key >> BUCKET_SHIFT) & usize(BUCKET_COUNT - 1);
  }

  /** The address of the slot that has this key, or else of a free one. */
  @inline static slotOf(tally: usize, mask: u32, key: u64): usize {
    let index = u32(key) & mask;
    let held = load<u64>(tally + usize(index * TALLY_SLOT_BYTES));
    while (held !== key && held !== NULL_KEY) {
      index = (index + 1) & mask;
      held = load<u64>(tally + usize(index * TALLY_SLOT_BYTES));
    }
    return tally + usize(index * TALLY_SLOT_BYTES);
  }
}

export function markNullKeys(validity: usize, count: usize, keys: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    if (!load<u8>(validity + slot)) store<u64>(keys + (slot << 3), NULL_KEY);
  }
}

export function hasNullKey(keys: usize, count: usize): bool {
  for (let slot: usize = 0; slot < count; slot++) if (Key.at(keys, slot) === NULL_KEY) return true;
  return false;
}

/** Adds each row's hash to the uint64 of its key's bucket. */
export function addToBuckets(keys: usize, hashes: usize, count: usize, sums: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const sum = sums + (Key.bucketOf(Key.at(keys, slot)) << 3);
    store<u64>(sum, load<u64>(sum) + Key.at(hashes, slot));
  }
}

/** Adds the sums of all buckets, each times `sign`, to the totals. */
export function addBuckets(sums: usize, sign: i64, totals: usize): void {
  for (let offset: usize = 0; offset < usize(BUCKET_COUNT) << 3; offset += 8)
    store<i64>(totals + offset, load<i64>(totals + offset) + load<i64>(sums + offset) * sign);
}

/** Writes a byte for each bucket: 1 if its total is not 0. */
export function flagBuckets(totals: usize, flags: usize): void {
  for (let bucket: usize = 0; bucket < usize(BUCKET_COUNT); bucket++)
    store<u8>(flags + bucket, u8(Key.at(totals, bucket) !== 0));
}

/** Writes the uint32 bucket of each key. */
export function listBuckets(keys: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++)
    store<u32>(out + (slot << 2), u32(Key.bucketOf(Key.at(keys, slot))));
}

/** A stable counting sort. `ends` has a uint32 for each partition: 0 before, and where its slots end in `out` after. */
export function sortKeysByPartition(keys: usize, count: usize, ends: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const end = ends + (usize(Key.at(keys, slot) >> PARTITION_SHIFT) << 2);
    store<u32>(end, load<u32>(end) + 1);
  }
  let start: u32 = 0;
  for (let partition: usize = 0; partition < usize(PARTITION_COUNT); partition++) {
    const length = Memory.uint32At(ends, partition);
    store<u32>(ends + (partition << 2), start);
    start += length;
  }
  for (let slot: usize = 0; slot < count; slot++) {
    const end = ends + (usize(Key.at(keys, slot) >> PARTITION_SHIFT) << 2);
    const place = load<u32>(end);
    store<u32>(out + (usize(place) << 2), u32(slot));
    store<u32>(end, place + 1);
  }
}

/** Counts one side's keys. The tally may take `room` more of them; returns the room left, or -1 if it ran out. */
export function tallyKeys(tally: usize, mask: u32, room: i32, keys: usize, count: usize, isFound: bool): i32 {
  const side: usize = isFound ? 12 : 8;
  for (let slot: usize = 0; slot < count; slot++) {
    const key = Key.at(keys, slot);
    if (key === NULL_KEY) continue;
    const entry = Key.slotOf(tally, mask, key);
    room -= i32(load<u64>(entry) === NULL_KEY);
    if (room < 0) return -1;
    store<u64>(entry, key);
    store<u32>(entry + side, load<u32>(entry + side) + 1);
  }
  return room;
}

function classOfKey(entry: usize, isFound: bool): RowClass {
  const expected = load<u32>(entry, 8);
  const found = load<u32>(entry, 12);
  if (expected > 1) return RowClass.Repeated;
  if (expected === 0 || found === 0) return RowClass.Unmatched;
  if (found === 1) return RowClass.Joinable;
  if (!isFound) return RowClass.Doubled;
  store<u32>(entry, found | SEEN, 12);
  return found & SEEN ? RowClass.Copy : RowClass.Doubled;
}

/** Writes a `RowClass` byte for each row of one side. Each row is to be classified once. */
export function classifyByKey(
  tally: usize,
  mask: u32,
  keys: usize,
  count: usize,
  isFound: bool,
  out: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const key = Key.at(keys, slot);
    const rowClass = key === NULL_KEY ? RowClass.NullKey : classOfKey(Key.slotOf(tally, mask, key), isFound);
    store<u8>(out + slot, u8(rowClass));
  }
}

/** The same for hashes of whole rows: those that one side has more often than the other get the class `surplus`. */
export function classifyByContent(
  tally: usize,
  mask: u32,
  keys: usize,
  count: usize,
  isFound: bool,
  surplus: RowClass,
  out: usize,
): void {
  const own: usize = isFound ? 12 : 8;
  const other: usize = isFound ? 8 : 12;
  for (let slot: usize = 0; slot < count; slot++) {
    const entry = Key.slotOf(tally, mask, Key.at(keys, slot));
    const isSurplus = load<u32>(entry + own) > load<u32>(entry + other);
    store<u32>(entry + own, load<u32>(entry + own) - u32(isSurplus));
    store<u8>(out + slot, u8(isSurplus ? surplus : RowClass.Equal));
  }
}

/** Lists the slots whose byte is `value`, and returns how many there are. */
export function selectEqualBytes(bytes: usize, count: usize, value: u32, out: usize): i32 {
  let selected: usize = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    store<u32>(out + (selected << 2), u32(slot));
    selected += usize(u32(load<u8>(bytes + slot)) === value);
  }
  return i32(selected);
}

/** Writes `value` to the bytes at the listed slots. */
export function scatterByte(slots: usize, count: usize, value: u32, bytes: usize): void {
  for (let index: usize = 0; index < count; index++) store<u8>(bytes + Memory.uint32At(slots, index), value);
}

/** Gives each found row an ordinal, or none. A joinable row for which no expected one is left becomes unmatched. */
export function pairJoinableRows(
  state: usize,
  keys: usize,
  classes: usize,
  count: usize,
  ordinals: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const ordinal = ordinals + (slot << 2);
    store<u32>(ordinal, NO_ORDINAL);
    if (load<u8>(classes + slot) !== u8(RowClass.Joinable)) continue;
    if (pairFoundRows(state, keys + (slot << 3), 1, PairingMode.First, ordinal) === 0)
      store<u8>(classes + slot, u8(RowClass.Unmatched));
  }
}
