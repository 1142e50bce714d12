import { Ranks } from "./ranks";
import { Operation, SectionKind, Timeline } from "./timeline";
import { Updates } from "./updates";

/**
 * The sequence number of each event, from its uint64 position in the feed. A batch holds for each section its own
 * events that are on time, and then the late ones of the batch before. Nothing is late in the last batch.
 */
export function sequenceEvents(address: usize, positions: usize, count: usize, out: usize): void {
  const timeline = changetype<Timeline>(address);
  const initialRows = timeline.initialRows;
  const perRound = timeline.eventsPerRound;
  const duplicates = timeline.duplicates;
  const lastRound = timeline.roundCount - 1;
  let round: u64 = 0;
  let start: u64 = 0;
  let length: u64 = 0;
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const position = load<u64>(positions + offset);
    if (position < initialRows) {
      store<u64>(out + offset, position);
      continue;
    }
    if (position - start >= length) {
      round = min((position - initialRows + timeline.late) / (perRound + duplicates), lastRound);
      const arriving = round > 0 ? timeline.late : 0;
      start = initialRows + round * (perRound + duplicates) - arriving;
      length = perRound + duplicates + arriving - (round < lastRound ? timeline.late : 0);
    }
    // Stretching the batch over its duplicates gives an event two neighbouring positions now and then.
    let index = duplicates ? ((position - start) * (length - duplicates)) / length : position - start;
    const first = initialRows + round * perRound;
    for (let place: u32 = 0; place < timeline.sectionCount; place++) {
      const section = Ranks.section(timeline, place);
      const heldBack = round < lastRound ? section.late : 0;
      const onTime = section.count - heldBack;
      const total = onTime + (round > 0 ? section.late : 0);
      if (index < total) {
        store<u64>(
          out + offset,
          first + section.offset + (index < onTime ? heldBack + index : index - onTime - perRound),
        );
        break;
      }
      index -= total;
    }
  }
}

/**
 * For each uint64 sequence number: the uint32 operation, the row, and the version whose values the event holds. With
 * `wantsBefore`, an update gives the version that it replaces.
 */
export function describeEvents(
  address: usize,
  sequences: usize,
  count: usize,
  wantsBefore: bool,
  operations: usize,
  rows: usize,
  versions: usize,
): void {
  const timeline = changetype<Timeline>(address);
  const initialRows = timeline.initialRows;
  // Neighbouring events mostly share their round, section and sweep.
  let section = Ranks.section(timeline, 0);
  let sweep = Updates.sweep(section, 0);
  let round: u64 = 0;
  let start: u64 = u64.MAX_VALUE >> 1;
  for (let slot: usize = 0; slot < count; slot++) {
    const sequence = load<u64>(sequences + (slot << 3));
    let operation = Operation.Read;
    let row = sequence;
    let version: u64 = 0;
    if (sequence >= initialRows) {
      if (sequence - start >= section.count) {
        round = (sequence - initialRows) / timeline.eventsPerRound;
        const first = initialRows + round * timeline.eventsPerRound;
        let place: u32 = 0;
        do section = Ranks.section(timeline, place++);
        while (sequence - first >= section.offset + section.count);
        start = first + section.offset;
        sweep = Updates.sweep(section, Updates.countSweeps(section, round, u64.MAX_VALUE) - 1);
      }
      const index = sequence - start;
      if (section.kind === SectionKind.Inserts) {
        operation = Operation.Create;
        row = initialRows + round * timeline.inserts + index;
      } else if (section.kind === SectionKind.ShortLived) {
        operation = Operation.Delete;
        row = Ranks.insertedRow(timeline, round, index);
      } else {
        const isUpdate = section.kind === SectionKind.Updates;
        const rank = isUpdate
          ? Updates.rankAt(section, sweep, round, index)
          : timeline.hotRows + round * timeline.deletes + index;
        operation = isUpdate ? Operation.Update : Operation.Delete;
        row = Ranks.rowOf(timeline, rank);
        version =
          isUpdate && !wantsBefore ? sequence : Updates.before(timeline, rank, round, section.offset + index);
      }
    }
    store<u32>(operations + (slot << 2), operation);
    store<u64>(rows + (slot << 3), row);
    store<u64>(versions + (slot << 3), version);
  }
}

/** The int64 time of each event. The initial rows have `start`, and each round's events spread over an `interval`. */
export function timeEvents(
  address: usize,
  sequences: usize,
  count: usize,
  start: i64,
  interval: i64,
  out: usize,
): void {
  const timeline = changetype<Timeline>(address);
  const perRound = timeline.eventsPerRound;
  const step = f64(interval) / f64(perRound + 1);
  let first: u64 = u64.MAX_VALUE >> 1;
  let opening = start;
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const sequence = load<u64>(sequences + offset);
    if (sequence < timeline.initialRows) {
      store<i64>(out + offset, start);
      continue;
    }
    if (sequence - first >= perRound) {
      const round = (sequence - timeline.initialRows) / perRound;
      first = timeline.initialRows + round * perRound;
      opening = start + i64(round) * interval;
    }
    store<i64>(out + offset, opening + i64(f64(i64(sequence - first + 1)) * step));
  }
}
