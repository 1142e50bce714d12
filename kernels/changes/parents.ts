import { Random } from "../random/splitmix";
import { Shuffle } from "../shape/shuffle";
import { Ranks } from "./ranks";
import { Timeline } from "./timeline";

/** Tells in which batch a foreign key's value was made, from its position. */
@unmanaged
export class ChildClock {
  /** The column's positions in a row, which are several inside a list. */
  stride!: u64;
  /** The rows below this are the initial ones. */
  firstInsert!: u64;
  inserts!: u64;
  /** The position of the first event of batch 1, were it an update. Every row lies below it. */
  firstUpdate!: u64;
  eventsPerRound!: u64;
  /** 1 if events may arrive a batch late, when their parents must still exist. */
  delay!: u64;
}

/**
 * `parents` holds uint64 picks among the parent table's initial rows, which stand in batch 0. For later batches, a
 * random row of those that exist then takes a pick's place if it is an inserted row, or if the pick is deleted. So
 * popular parents stay popular. A pick beyond the initial rows is an orphan, and moves beyond all inserts.
 */
export function followParents(
  address: usize,
  clockAddress: usize,
  positions: usize,
  draws: usize,
  count: usize,
  parents: usize,
): void {
  const timeline = changetype<Timeline>(address);
  const clock = changetype<ChildClock>(clockAddress);
  const initialRows = timeline.initialRows;
  const hotRows = timeline.hotRows;
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const position = load<u64>(positions + offset) / clock.stride;
    if (position < clock.firstInsert) continue;
    const pick = load<u64>(parents + offset);
    if (pick >= initialRows) {
      store<u64>(parents + offset, pick + timeline.roundCount * timeline.inserts);
      continue;
    }
    const isUpdate = position >= clock.firstUpdate;
    const made = isUpdate ? position - clock.firstUpdate : position - clock.firstInsert;
    const batch = made / max<u64>(isUpdate ? clock.eventsPerRound : clock.inserts, 1) + 1;
    const deleted = min(batch + clock.delay, timeline.roundCount) * timeline.deletes;
    const ranked = min(batch, timeline.roundCount) * (timeline.inserts - timeline.shortLived);
    const place = Random.multiplyHigh(
      load<u64>(draws + offset),
      initialRows + ranked - timeline.lateInserts - deleted,
    );
    const rank = place < hotRows ? place : place + deleted;
    if (rank >= initialRows || Shuffle.walk(pick, timeline.key, initialRows, true) - hotRows < deleted)
      store<u64>(parents + offset, Ranks.rowOf(timeline, rank));
  }
}
