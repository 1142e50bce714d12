import { Memory } from "../memory";

// A group table numbers the distinct pairs of a parent group and a value, in order of first appearance.
// Its header is followed by its slots, which start as zeros and hold a group's number plus one.
const GROUP_COUNT = 0;
const MOST_GROUPS = 4;
/** One less than the number of slots, a power of two above `MOST_GROUPS`. */
const SLOT_MASK = 8;
/** Address of `MOST_GROUPS` entries. */
const ENTRIES = 12;
/** Where the next new value is kept. There is room for `MOST_GROUPS` values of `LONGEST_VALUE` bytes. */
const NEXT_VALUE = 16;
const LONGEST_VALUE = 20;
const SLOTS = 24;

const PARENT = 0;
const VALUE = 4;
const LENGTH = 8;
const FIRST_ROW = 12;
const ENTRY_BYTES = 16;
const NULL_LENGTH: u32 = 0xffffffff;

const TOO_MANY_GROUPS = -1;
const VALUE_TOO_LONG = -2;
const GOLDEN_RATIO: u64 = 0x9e3779b97f4a7c15;

function hashOf(parent: u32, value: usize, length: u32): u32 {
  let hash = ((u64(parent) << 32) | length) * GOLDEN_RATIO;
  for (let left = i32(length); left > 0; left -= 8) {
    const word = load<u64>(value + length - left) << (64 - 8 * u64(min(left, 8)));
    hash = (hash ^ word ^ ((hash ^ word) >> 32)) * GOLDEN_RATIO;
  }
  return u32(((hash ^ (hash >> 32)) * GOLDEN_RATIO) >> 32);
}

function addGroup(table: usize, slot: usize, parent: u32, value: usize, length: u32, row: u32): i32 {
  const group = load<u32>(table, GROUP_COUNT);
  const byteLength: u32 = length === NULL_LENGTH ? 0 : length;
  if (group === load<u32>(table, MOST_GROUPS)) return TOO_MANY_GROUPS;
  if (byteLength > load<u32>(table, LONGEST_VALUE)) return VALUE_TOO_LONG;
  const kept = load<usize>(table, NEXT_VALUE);
  Memory.copyLoosely(kept, value, byteLength);
  store<usize>(table, kept + byteLength, NEXT_VALUE);
  const entry = load<usize>(table, ENTRIES) + group * ENTRY_BYTES;
  store<u32>(entry, parent, PARENT);
  store<usize>(entry, kept, VALUE);
  store<u32>(entry, length, LENGTH);
  store<u32>(entry, row, FIRST_ROW);
  store<u32>(slot, group + 1);
  store<u32>(table, group + 1, GROUP_COUNT);
  return group;
}

function findGroup(table: usize, parent: u32, value: usize, length: u32, row: u32): i32 {
  const mask = load<u32>(table, SLOT_MASK);
  const byteLength: usize = length === NULL_LENGTH ? 0 : length;
  let position = inline.always(hashOf(parent, value, length));
  while (true) {
    const slot = table + SLOTS + ((position++ & mask) << 2);
    const group = load<i32>(slot) - 1;
    if (group < 0) return addGroup(table, slot, parent, value, length, row);
    const entry = load<usize>(table, ENTRIES) + group * ENTRY_BYTES;
    if (load<u32>(entry, PARENT) !== parent || load<u32>(entry, LENGTH) !== length) continue;
    if (Memory.commonPrefix(load<usize>(entry, VALUE), value, byteLength) === byteLength) return group;
  }
}

/**
 * Splits groups by one more column: replaces each row's parent in `groups` by its group in `table`.
 * Values have `offsets` or else a `width`; `indices` and `validity` may be 0. Returns 0 or an error code.
 */
export function refineGroups(
  table: usize,
  data: usize,
  offsets: usize,
  width: u32,
  indices: usize,
  validity: usize,
  firstRow: u32,
  count: u32,
  groups: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const index = indices ? Memory.uint32At(indices, row) : row;
    const value = data + (offsets ? Memory.uint32At(offsets, index) : index * width);
    let length = offsets ? Memory.lengthAt(offsets, index) : width;
    if (validity && !load<u8>(validity + row)) length = NULL_LENGTH;
    const group = inline.always(
      findGroup(table, Memory.uint32At(groups, row), value, length, firstRow + row),
    );
    if (group < 0) return group;
    store<u32>(groups + (row << 2), group);
  }
  return 0;
}

/** Lists the row at which each group first appeared, and returns how many groups there are. */
export function listGroupFirstRows(table: usize, out: usize): u32 {
  const count = load<u32>(table, GROUP_COUNT);
  for (let group: u32 = 0; group < count; group++) {
    store<u32>(out + (group << 2), load<u32>(load<usize>(table, ENTRIES) + group * ENTRY_BYTES, FIRST_ROW));
  }
  return count;
}

/** A stable counting sort of the rows, numbered from `firstRow`. `ends` gets where each group ends in `out`. */
export function sortRowsByGroup(
  groups: usize,
  firstRow: u32,
  count: u32,
  groupCount: u32,
  ends: usize,
  out: usize,
): void {
  memory.fill(ends, 0, groupCount << 2);
  for (let row: u32 = 0; row < count; row++) {
    const counter = ends + (Memory.uint32At(groups, row) << 2);
    store<u32>(counter, load<u32>(counter) + 1);
  }
  let start: u32 = 0;
  for (let group: u32 = 0; group < groupCount; group++) {
    const size = Memory.uint32At(ends, group);
    store<u32>(ends + (group << 2), start);
    start += size;
  }
  for (let row: u32 = 0; row < count; row++) {
    const cursor = ends + (Memory.uint32At(groups, row) << 2);
    store<u32>(out + (load<u32>(cursor) << 2), firstRow + row);
    store<u32>(cursor, load<u32>(cursor) + 1);
  }
}
