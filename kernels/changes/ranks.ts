import { GAMMA, Random } from "../random/splitmix";
import { Shuffle } from "../shape/shuffle";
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

  @inline static of(timeline: Timeline, row: u64): u64 {
    const initialRows = timeline.initialRows;
    if (row < initialRows) return Shuffle.walk(row, timeline.key, initialRows, true);
    const inserts = timeline.inserts;
    const late = timeline.lateInserts;
    const shortLived = timeline.shortLived;
    const round = (row - initialRows) / inserts;
    const index = row - initialRows - round * inserts;
    const place =
      index < late
        ? inserts - late + index
        : Shuffle.walk(index - late, Ranks.keyOf(timeline.key, round + 1), inserts - late, true);
    if (place < shortLived) return SHORT_LIVED_BIT | place;
    return initialRows + round * (inserts - shortLived) + place - shortLived;
  }
}
