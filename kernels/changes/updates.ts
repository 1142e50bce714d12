import { Random } from "../random/splitmix";
import { Ranks } from "./ranks";
import { Section, Sweep, Timeline } from "./timeline";

// A row's version is the sequence number of its last update, or 0 if it has had none.

/** 1.5 times 2^52. Floats of this size have no fraction, and their low bits count by ones. */
const ROUNDING_OFFSET: f64 = 6755399441055744;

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

  /** Where in the window a lap starts. */
  @inline static lapStart(section: Section, sweep: Sweep, lap: u64): u64 {
    if (lap === 0) return sweep.start;
    return Random.multiplyHigh(Ranks.keyOf(section.key, (lap << 20) + sweep.firstRound), sweep.size);
  }

  /** A number from `-size` and below `size`, modulo `size`. */
  @inline static wrap(value: u64, size: u64): u64 {
    return value + (size & u64(i64(value) >> 63));
  }

  /** The nearest whole number to a float below 2^51. Converting it would take checks for its range. */
  @inline static nearest(value: f64): u64 {
    return reinterpret<u64>(value + ROUNDING_OFFSET) - reinterpret<u64>(ROUNDING_OFFSET);
  }

  /** The product of two numbers below `size`, modulo that. `share` is `factor / size`, which spares a division. */
  @inline static multiply(value: u64, factor: u64, share: f64, size: u64): u64 {
    return Updates.wrap(value * factor - Updates.nearest(f64(i64(value)) * share) * size, size);
  }

  /** The rank that a section's update hits. */
  @inline static rankAt(section: Section, sweep: Sweep, round: u64, index: u64): u64 {
    const size = sweep.size;
    const tick = (round - sweep.firstRound) * section.count + index;
    const lap = tick < size ? 0 : tick / size;
    const distance = Updates.multiply(tick - lap * size, sweep.stride, sweep.strideShare, size);
    return sweep.low + Updates.wrap(Updates.lapStart(section, sweep, lap) + distance - size, size);
  }

  /**
   * The last of a section's first `limit` updates to hit a rank, counted from 1 through all rounds, or 0. It looks at
   * the first `sweepCount` sweeps, from the last backwards. A sweep hits much
   * of its window, so that takes few steps.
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
        const distance = Updates.wrap(place - Updates.lapStart(section, sweep, laps - 1), size);
        const tick =
          start +
          (laps - 1) * size +
          Updates.multiply(distance, sweep.inverseStride, sweep.inverseShare, size);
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
}
