import { Ranks, rankRows } from "./ranks";
import { Section, Sweep, Timeline } from "./timeline";
import { Updates } from "./updates";

// Whether a lap has hit a row is a coin toss, so rows are held against one lap at a time, without branches. A list of
// the slots that are still open shrinks from lap to lap.

/** Neighbouring rows are settled within so many laps. The rest then search on their own, which costs the same in any batch. */
const MOST_SHARED_LAPS = 5;

/** Holds the open slots against the ticks of one lap, below `end`. Returns where the list then ends. */
function tryLap(
  timeline: Timeline,
  section: Section,
  sweep: Sweep,
  lap: u64,
  end: u64,
  firstHeldBack: u64,
  ranks: usize,
  open: usize,
  openEnd: usize,
  versions: usize,
): usize {
  const size = sweep.size;
  const low = sweep.low;
  const inverseStride = sweep.inverseStride;
  const inverseShare = sweep.inverseShare;
  const late = section.late;
  const start = sweep.firstRound * section.count + lap * size;
  const lapStart = Updates.lapStart(section, sweep, lap);
  const oldest = Updates.versionOf(timeline, section, start + 1);
  const roundsPerTick = 1 / f64(section.count);
  const firstVersion = timeline.initialRows + section.offset;
  const otherEvents = timeline.eventsPerRound - section.count;
  let kept = open;
  for (let cursor = open; cursor < openEnd; cursor += 4) {
    const offset = load<usize>(cursor);
    const rank = load<u64>(ranks + offset);
    const isWithin = rank - low < size;
    const distance = Updates.wrap(rank - low - lapStart, size);
    const tick = start + Updates.multiply(distance, inverseStride, inverseShare, size);
    const isHit = u64(isWithin) & u64(tick < end) & u64(tick - firstHeldBack >= late);
    const round = Updates.nearest((f64(i64(tick)) + 0.5) * roundsPerTick - 0.5);
    const known = load<u64>(versions + offset);
    const hit = (firstVersion + round * otherEvents + tick) & -isHit;
    const version = known + ((hit - known) & -u64(hit > known));
    store<u64>(versions + offset, version);
    store<usize>(kept, offset);
    kept += (usize(version < oldest) & usize(rank < low + size)) << 2;
  }
  return kept;
}

/** Raises the uint64 version of each rank to the highest that one section has delivered by a round. */
function raiseVersions(
  timeline: Timeline,
  section: Section,
  round: u64,
  ranks: usize,
  count: usize,
  open: usize,
  versions: usize,
): void {
  const newest = Updates.sweep(section, Updates.countSweeps(section, round, u64.MAX_VALUE) - 1);
  const lowest = Updates.sweep(section, 0).low;
  const span = newest.low + newest.size - lowest;
  let highest: u64 = 0;
  let openEnd = open;
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const place = load<u64>(ranks + offset) - lowest;
    highest = max(highest, select<u64>(place, 0, place < span));
    store<usize>(openEnd, offset);
    openEnd += usize(place < span) << 2;
  }

  const firstHeldBack = round + 1 < timeline.roundCount ? round * section.count : u64.MAX_VALUE >> 1;
  let sweepCount = Updates.countSweeps(section, round, lowest + highest);
  let end = (round + 1) * section.count;
  if (sweepCount < section.sweepCount)
    end = min(end, Updates.sweep(section, sweepCount).firstRound * section.count);
  for (let laps = 0; laps < MOST_SHARED_LAPS && end > 0 && openEnd > open; laps++) {
    const sweep = Updates.sweep(section, sweepCount - 1);
    const start = sweep.firstRound * section.count;
    const lap = (end - start - 1) / sweep.size;
    openEnd = tryLap(timeline, section, sweep, lap, end, firstHeldBack, ranks, open, openEnd, versions);
    end = start + lap * sweep.size;
    if (lap === 0) sweepCount--;
  }

  for (let cursor = open; cursor < openEnd && end > 0; cursor += 4) {
    const offset = load<usize>(cursor);
    const rank = load<u64>(ranks + offset);
    const own = Updates.countSweeps(section, round, rank);
    let tick = Updates.lastTick(section, own, rank, end);
    if (tick - 1 - firstHeldBack < section.late) tick = Updates.lastTick(section, own, rank, firstHeldBack);
    if (tick > 0)
      store<u64>(
        versions + offset,
        max(load<u64>(versions + offset), Updates.versionOf(timeline, section, tick)),
      );
  }
}

/** The uint64 version of each row after a batch. A deleted row keeps its last. `room` has 12 bytes a row. */
export function findVersions(
  address: usize,
  batch: u64,
  rows: usize,
  count: usize,
  room: usize,
  out: usize,
): void {
  const timeline = changetype<Timeline>(address);
  const updateSections = timeline.sectionCount - 3;
  memory.fill(out, 0, count << 3);
  if (batch === 0 || updateSections === 0) return;
  const open = room + (count << 3);
  rankRows(timeline, rows, count, open, room);
  // The last section but one goes over all rows, and what it finds spares the others most of their search.
  for (let step: u32 = 1; step <= updateSections; step++) {
    const section = Ranks.section(timeline, updateSections - (step % updateSections));
    if (!section.isSuperseded) raiseVersions(timeline, section, batch - 1, room, count, open, out);
  }
}
