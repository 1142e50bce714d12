import { Ranks, rankRows } from "./ranks";
import { Timeline } from "./timeline";

class States {
  /** Whether the rounds up to `round` have delivered a row's insert, but not its delete. */
  @inline static exists(timeline: Timeline, row: u64, rank: u64, round: u64): bool {
    const holdsBack = round + 1 < timeline.roundCount;
    const newest = timeline.initialRows + round * timeline.inserts;
    if (Ranks.isShortLived(rank)) {
      const late = Ranks.section(timeline, timeline.sectionCount - 2).late;
      return holdsBack && row >= newest && (rank << 1) >> 1 < late;
    }
    if (holdsBack && row - newest < timeline.lateInserts) return false;
    const lowest = timeline.hotRows + round * timeline.deletes;
    const late = Ranks.section(timeline, timeline.sectionCount - 1).late;
    return (
      rank < timeline.hotRows || rank >= lowest + timeline.deletes || (holdsBack && rank - lowest < late)
    );
  }
}

/** A byte for each uint64 row: whether the table holds it after a batch. `room` has 12 bytes a row. */
export function findPresence(
  address: usize,
  batch: u64,
  rows: usize,
  count: usize,
  room: usize,
  out: usize,
): void {
  const timeline = changetype<Timeline>(address);
  if (batch > 0) rankRows(timeline, rows, count, room + (count << 3), room);
  for (let slot: usize = 0; slot < count; slot++) {
    const row = load<u64>(rows + (slot << 3));
    const isNumbered = row < timeline.initialRows + batch * timeline.inserts;
    const exists =
      isNumbered && (batch === 0 || States.exists(timeline, row, load<u64>(room + (slot << 3)), batch - 1));
    store<u8>(out + slot, u8(exists));
  }
}

/** The positions of the values of rows in versions: `firstRow + row` as inserted, and `base + version` once updated. */
export function positionVersions(
  rows: usize,
  versions: usize,
  count: usize,
  firstRow: u64,
  base: u64,
  out: usize,
): void {
  const firstRows = i64x2.splat(firstRow);
  const bases = i64x2.splat(base);
  for (let offset: usize = 0; offset < count << 3; offset += 16) {
    const pair = v128.load(versions + offset);
    const inserted = i64x2.add(firstRows, v128.load(rows + offset));
    v128.store(
      out + offset,
      v128.bitselect(inserted, i64x2.add(bases, pair), i64x2.eq(pair, i64x2.splat(0))),
    );
  }
}

/** Packs bytes of 0 and 1 into bits, and returns how many are set. `count` is a multiple of 16. */
export function packPresence(presence: usize, count: usize, bitmap: usize): u32 {
  let total: u32 = 0;
  for (let slot: usize = 0; slot < count; slot += 16) {
    const bits = i8x16.bitmask(i8x16.neg(v128.load(presence + slot)));
    store<u16>(bitmap + (slot >> 3), u16(bits));
    total += popcnt(bits);
  }
  return total;
}

/**
 * The set bits of a bitmap have the positions from `start` and below `end`. Gives `firstRow` plus the bit's number for
 * each uint64 position, as long as they lie in that range and do not fall. Returns how many did.
 */
export function selectPresent(
  bitmap: usize,
  start: u64,
  end: u64,
  firstRow: u64,
  positions: usize,
  count: usize,
  out: usize,
): u32 {
  let cursor = bitmap;
  let word = load<u64>(cursor);
  let next = start;
  for (let slot: usize = 0; slot < count; slot++) {
    const position = load<u64>(positions + (slot << 3));
    if (position < next || position >= end) return u32(slot);
    while (position - next >= popcnt(word)) {
      next += popcnt(word);
      cursor += 8;
      word = load<u64>(cursor);
    }
    for (; next < position; next++) word &= word - 1;
    store<u64>(out + (slot << 3), firstRow + (u64(cursor - bitmap) << 3) + ctz(word));
  }
  return u32(count);
}
