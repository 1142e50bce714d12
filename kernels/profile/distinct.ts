// Adaptive sampling (Wegman; Flajolet, 1990). A table counts every value whose hash is at most a limit, and halves the
// limit whenever it is full. So its counts are exact, and it ends the same in whatever order the values come.

@unmanaged
export class DistinctEntry {
  hash!: u64;
  count!: u64;
}

@unmanaged
export class DistinctTable {
  /** Room for `capacity + 1` entries, which lie in the order in which they came. */
  entries!: usize;
  /** `4 * capacity` uint16: an entry's index plus 1, or 0. */
  buckets!: usize;
  /** A power of two, below 2^16. */
  capacity!: u32;
  size!: u32;
  /** How often the limit has been halved. */
  level!: u32;
}

const ENTRY_SHIFT = 4;

class Table {
  @inline static entryAt(entries: usize, index: u32): DistinctEntry {
    return changetype<DistinctEntry>(entries + (usize(index) << ENTRY_SHIFT));
  }

  /** The bucket that leads to a hash, or else the empty one where it belongs. */
  @inline static bucketOf(entries: usize, buckets: usize, mask: u32, hash: u64): usize {
    let place = u32(hash) & mask;
    let held = u32(load<u16>(buckets + (place << 1)));
    while (held !== 0 && Table.entryAt(entries, held - 1).hash !== hash) {
      place = (place + 1) & mask;
      held = load<u16>(buckets + (place << 1));
    }
    return buckets + (place << 1);
  }
}

function raiseLevel(table: DistinctTable, level: u32): void {
  const size = table.size;
  memory.fill(table.buckets, 0, table.capacity << 3);
  table.level = level;
  table.size = 0;
  for (let index: u32 = 0; index < size; index++) {
    const entry = Table.entryAt(table.entries, index);
    if (entry.hash <= u64.MAX_VALUE >> level) add(table, entry.hash, entry.count);
  }
}

function add(table: DistinctTable, hash: u64, count: u64): void {
  const bucket = Table.bucketOf(table.entries, table.buckets, (table.capacity << 2) - 1, hash);
  const held = u32(load<u16>(bucket));
  if (held !== 0) {
    Table.entryAt(table.entries, held - 1).count += count;
    return;
  }
  const entry = Table.entryAt(table.entries, table.size);
  entry.hash = hash;
  entry.count = count;
  table.size += 1;
  store<u16>(bucket, table.size);
  if (table.size > table.capacity) raiseLevel(table, table.level + 1);
}

/** For each new entry with an index below `mostSlots`, `slots` gets the uint32 slot of the hash that made it. */
export function countDistinctHashes(
  tableAddress: usize,
  hashes: usize,
  count: u32,
  slots: usize,
  mostSlots: u32,
): void {
  const table = changetype<DistinctTable>(tableAddress);
  const entries = table.entries;
  const buckets = table.buckets;
  const mask = (table.capacity << 2) - 1;
  let limit = u64.MAX_VALUE >> table.level;
  for (let slot: u32 = 0; slot < count; slot++) {
    const hash = load<u64>(hashes + (usize(slot) << 3));
    if (hash > limit) continue;
    const held = u32(load<u16>(Table.bucketOf(entries, buckets, mask, hash)));
    if (held !== 0) {
      Table.entryAt(entries, held - 1).count += 1;
      continue;
    }
    if (table.size < mostSlots) store<u32>(slots + (usize(table.size) << 2), slot);
    add(table, hash, 1);
    limit = u64.MAX_VALUE >> table.level;
  }
}

/** Adds the entries of another table, which is at `level`. */
export function mergeDistinctEntries(tableAddress: usize, entries: usize, count: u32, level: u32): void {
  const table = changetype<DistinctTable>(tableAddress);
  if (level > table.level) raiseLevel(table, level);
  for (let index: u32 = 0; index < count; index++) {
    const entry = Table.entryAt(entries, index);
    if (entry.hash <= u64.MAX_VALUE >> table.level) add(table, entry.hash, entry.count);
  }
}
