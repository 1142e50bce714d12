import { Ranks } from "./ranks";
import { Operation, Timeline } from "./timeline";

// A version of a row is in the table from the batch that delivers it until the batch that replaces or deletes it.

/** The uint64 batch that delivers each version: that of its update or, for version 0, of the row's insert. */
export function findDeliveries(address: usize, rows: usize, versions: usize, count: usize, out: usize): void {
  const timeline = changetype<Timeline>(address);
  const initialRows = timeline.initialRows;
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const row = load<u64>(rows + offset);
    const version = load<u64>(versions + offset);
    let batch: u64 = 0;
    if (version > 0 || row >= initialRows) {
      const perRound = version > 0 ? timeline.eventsPerRound : timeline.inserts;
      const place = (version > 0 ? version : row) - initialRows;
      const round = place / perRound;
      const index = place - round * perRound;
      let section = Ranks.section(timeline, 0);
      for (let next: u32 = 1; index >= section.offset + section.count; next++)
        section = Ranks.section(timeline, next);
      batch = min(round + 1 + u64(index - section.offset < section.late), timeline.roundCount);
    }
    store<u64>(out + offset, batch);
  }
}

/** For each uint64 delivery, the uint32 `slot` if it is below `batch`, or else `count + slot`. Returns how many are below. */
export function splitDeliveries(deliveries: usize, count: usize, batch: u64, out: usize): u32 {
  let earlier: u32 = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    const isEarlier = load<u64>(deliveries + (slot << 3)) < batch;
    store<u32>(out + (slot << 2), u32(isEarlier ? slot : count + slot));
    earlier += u32(isEarlier);
  }
  return earlier;
}

/** A byte for each uint64 delivery: whether it is below `batch`. */
export function markEarlierDeliveries(deliveries: usize, count: usize, batch: u64, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++)
    store<u8>(out + slot, u8(load<u64>(deliveries + (slot << 3)) < batch));
}

/**
 * A byte for each of a batch's events: whether it adds a version to the table or, given `wasPresent`, takes one out.
 * Doubled, overtaken and superseded events do neither. `sequences` starts one event earlier than the other arrays.
 * `latest` and `isPresent` are of the events' rows after the batch, and `wasPresent` before it.
 */
export function markEffectiveEvents(
  sequences: usize,
  operations: usize,
  versions: usize,
  latest: usize,
  isPresent: usize,
  wasPresent: usize,
  count: usize,
  out: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const offset = slot << 3;
    const isDoubled = load<u64>(sequences + offset) === load<u64>(sequences + offset, 8);
    const wins = load<bool>(isPresent + slot) && load<u64>(versions + offset) === load<u64>(latest + offset);
    const isDelete = load<u32>(operations + (slot << 2)) === Operation.Delete;
    const isEffective = wasPresent ? (isDelete || wins) && load<bool>(wasPresent + slot) : wins && !isDelete;
    store<u8>(out + slot, u8(isEffective && !isDoubled));
  }
}

function swap<Value>(values: usize, first: usize, second: usize): void {
  const kept = load<Value>(values + first * sizeof<Value>());
  store<Value>(values + first * sizeof<Value>(), load<Value>(values + second * sizeof<Value>()));
  store<Value>(values + second * sizeof<Value>(), kept);
}

/**
 * Moves the rows that are no longer present in their uint64 versions to the front, with those and their uint32 `slots`.
 * Returns how many they are.
 */
export function moveReplacedFirst(
  rows: usize,
  versions: usize,
  slots: usize,
  latest: usize,
  isPresent: usize,
  count: usize,
): u32 {
  let replaced: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const offset = index << 3;
    if (load<bool>(isPresent + index) && load<u64>(latest + offset) === load<u64>(versions + offset))
      continue;
    swap<u64>(rows, replaced, index);
    swap<u64>(versions, replaced, index);
    swap<u32>(slots, replaced++, index);
  }
  return u32(replaced);
}

/** Stores a uint32 at each of the uint32 `slots` of `out`. */
export function fillSlots(slots: usize, count: usize, value: u32, out: usize): void {
  for (let index: usize = 0; index < count; index++)
    store<u32>(out + (usize(load<u32>(slots + (index << 2))) << 2), value);
}
