import { Shuffle } from "../shape/shuffle";
import { Ranks } from "./ranks";
import { Section, Sweep, Timeline } from "./timeline";

// A row's version is the sequence number of its last update, or 0 if it has had none.

export class Updates {
  @inline static sweep(section: Section, index: u32): Sweep {
    return changetype<Sweep>(section.sweeps + index * offsetof<Sweep>());
  }

  /** How many sweeps start by `round` and have a window that starts by `rank`. */
  @inline static countSweeps(section: Section, round: u64, rank: u64): u32 {
    let low: u32 = 0;
    let high = section.sweepCount;
    while (low < high) {
      const middle = (low + high) >> 1;
      const sweep = Updates.sweep(section, middle);
      if (sweep.firstRound <= round && sweep.low <= rank) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  @inline static lapKey(section: Section, sweep: Sweep, lap: u64): u64 {
    return Ranks.keyOf(section.key, (lap << 20) + sweep.firstRound);
  }

  /** The rank that a section's update hits. */
  @inline static rankAt(section: Section, sweep: Sweep, round: u64, index: u64): u64 {
    const tick = (round - sweep.firstRound) * section.count + index;
    const lap = tick < sweep.size ? 0 : tick / sweep.size;
    return (
      sweep.low +
      Shuffle.walk(tick - lap * sweep.size, Updates.lapKey(section, sweep, lap), sweep.size, false)
    );
  }

  /**
   * The last of a section's first `limit` updates to hit a rank, counted from 1 through all rounds, or 0. It looks at
   * the first `sweepCount` sweeps, from the last backwards. A sweep hits most of its window, so that takes few steps.
   */
  @inline static lastTick(section: Section, sweepCount: u32, rank: u64, limit: u64): u64 {
    let end = limit;
    if (sweepCount < section.sweepCount)
      end = min(end, Updates.sweep(section, sweepCount).firstRound * section.count);
    for (let index = sweepCount; index > 0; index--) {
      const sweep = Updates.sweep(section, index - 1);
      const size = sweep.size;
      const place = rank - sweep.low;
      if (place >= size) return 0;
      const start = sweep.firstRound * section.count;
      if (end <= start) continue;
      for (let laps = end - start <= size ? 1 : (end - start - 1) / size + 1; laps > 0; laps--) {
        const key = Updates.lapKey(section, sweep, laps - 1);
        const tick = start + (laps - 1) * size + Shuffle.walk(place, key, size, true);
        if (tick < end) return tick + 1;
      }
      end = start;
    }
    return 0;
  }

  @inline static versionOf(timeline: Timeline, section: Section, tick: u64): u64 {
    const round = (tick - 1) / section.count;
    const index = tick - 1 - round * section.count;
    return timeline.initialRows + round * timeline.eventsPerRound + section.offset + index;
  }

  /** The version that the source held just before the event at `offset` in a round. */
  static before(timeline: Timeline, rank: u64, round: u64, offset: u64): u64 {
    if (Ranks.isShortLived(rank)) return 0;
    let version: u64 = 0;
    for (let index: u32 = 1; index < timeline.sectionCount - 2; index++) {
      const section = Ranks.section(timeline, index);
      const done = offset > section.offset ? min(offset - section.offset, section.count) : 0;
      const sweepCount = Updates.countSweeps(section, round, rank);
      const tick = Updates.lastTick(section, sweepCount, rank, round * section.count + done);
      if (tick > 0) version = max(version, Updates.versionOf(timeline, section, tick));
    }
    return version;
  }

  /** The highest version that the rounds up to `round` have delivered. */
  @inline static delivered(timeline: Timeline, rank: u64, round: u64): u64 {
    if (Ranks.isShortLived(rank)) return 0;
    const holdsBack = round + 1 < timeline.roundCount;
    let version: u64 = 0;
    for (let index: u32 = 1; index < timeline.sectionCount - 2; index++) {
      const section = Ranks.section(timeline, index);
      if (section.isSuperseded) continue;
      const sweepCount = Updates.countSweeps(section, round, rank);
      const start = round * section.count;
      let tick = Updates.lastTick(section, sweepCount, rank, start + section.count);
      if (holdsBack && tick > start && tick <= start + section.late)
        tick = Updates.lastTick(section, sweepCount, rank, start);
      if (tick > 0) version = max(version, Updates.versionOf(timeline, section, tick));
    }
    return version;
  }
}
