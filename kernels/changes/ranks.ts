import { GAMMA, Random } from "../random/splitmix";
import { Shuffle, walkAll } from "../shape/shuffle";
import { Section, Timeline } from "./timeline";

// A row's rank is its place in the order of deletion: the initial rows shuffled, then each round's inserts shuffled.
// So the rows that exist at any time are a range of ranks. Late inserts have the last ranks of their round, which
// keeps them out of that range until they have arrived. Short-lived rows have no rank, but this bit and a number.
const SHORT_LIVED_BIT: u64 = 1 << 63;

export class Ranks {
  @inline static isShortLived(rank: u64): bool {
    return rank >= SHORT_LIVED_BIT;
  }

  @inline static keyOf(key: u64, index: u64): u64 {
    return Random.mix(key + index * GAMMA);
  }

  @inline static section(timeline: Timeline, index: u32): Section {
    return changetype<Section>(timeline.sections + index * offsetof<Section>());
  }

  /** The row that has a place among the shuffled inserts of a round that are on time. The short-lived come first. */
  @inline static insertedRow(timeline: Timeline, round: u64, place: u64): u64 {
    const late = timeline.lateInserts;
    const index = Shuffle.walk(place, Ranks.keyOf(timeline.key, round + 1), timeline.inserts - late, false);
    return timeline.initialRows + round * timeline.inserts + late + index;
  }

  static rowOf(timeline: Timeline, rank: u64): u64 {
    const initialRows = timeline.initialRows;
    if (rank < initialRows) return Shuffle.walk(rank, timeline.key, initialRows, false);
    const ranked = timeline.inserts - timeline.shortLived;
    const round = (rank - initialRows) / ranked;
    const place = rank - initialRows - round * ranked + timeline.shortLived;
    const onTime = timeline.inserts - timeline.lateInserts;
    if (place < onTime) return Ranks.insertedRow(timeline, round, place);
    return initialRows + round * timeline.inserts + place - onTime;
  }
}

/** Undoes the shuffle of the `size` rows from `first` on, for as long as the uint64 `rows` lie among them. Returns how many did. */
function unshuffleRun(
  key: u64,
  first: u64,
  size: u64,
  rows: usize,
  count: usize,
  pending: usize,
  out: usize,
): usize {
  let done: usize = 0;
  for (; done < count; done++) {
    const index = load<u64>(rows + (done << 3)) - first;
    if (index >= size) break;
    store<u64>(out + (done << 3), index);
    store<usize>(pending + (done << 2), out + (done << 3));
  }
  walkAll<bool>(key, key >> 21, key >> 42, size, pending, pending + (done << 2));
  return done;
}

/** The rank of each uint64 row, for runs of rows from one round at a time. `room` has 4 bytes a row. */
export function rankRows(timeline: Timeline, rows: usize, count: usize, room: usize, out: usize): void {
  const initialRows = timeline.initialRows;
  const inserts = timeline.inserts;
  const late = timeline.lateInserts;
  const shortLived = timeline.shortLived;
  for (let slot: usize = 0; slot < count; ) {
    const source = rows + (slot << 3);
    const target = out + (slot << 3);
    const row = load<u64>(source);
    if (row < initialRows) {
      slot += unshuffleRun(timeline.key, 0, initialRows, source, count - slot, room, target);
      continue;
    }
    // A caller may ask for rows that no batch inserts, even where there are no inserts.
    const round = (row - initialRows) / max<u64>(inserts, 1);
    const first = initialRows + round * inserts;
    let length: usize = 1;
    if (row - first - late >= inserts - late) store<u64>(target, inserts - late + row - first);
    else
      length = unshuffleRun(
        Ranks.keyOf(timeline.key, round + 1),
        first + late,
        inserts - late,
        source,
        count - slot,
        room,
        target,
      );
    const base = initialRows + round * (inserts - shortLived) - shortLived;
    for (let cursor = target; cursor < target + (length << 3); cursor += 8) {
      const place = load<u64>(cursor);
      store<u64>(cursor, select<u64>(SHORT_LIVED_BIT, base, place < shortLived) + place);
    }
    slot += length;
  }
}
