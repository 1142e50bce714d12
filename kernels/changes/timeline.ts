// The layout of a change feed, as src/spec/changes/timeline.ts plans it. Here rows count from 0, and a round is a batch
// of changes, also from 0: round 0 is batch 1. Each round has the same sections, and an event's sequence number is
// `initialRows + round * eventsPerRound + section.offset + index`.

export enum Operation {
  Read,
  Create,
  Update,
  Delete,
}

export enum SectionKind {
  Inserts,
  Updates,
  /** Deletes of rows that the same round has inserted. */
  ShortLived,
  /** Deletes of the lowest ranks that are left. */
  Deletes,
}

/** From `firstRound` on, a section's updates go in laps over `size` ranks from `low` on, each lap from a new start. */
@unmanaged
export class Sweep {
  firstRound!: u64;
  low!: u64;
  size!: u64;
  /** Where in the window the first lap starts. */
  start!: u64;
  /** From one rank that is hit to the next. Ranks are shuffled rows, so even steps hit rows at random. */
  stride!: u64;
  /** Its product with `stride` is 1, modulo `size`. */
  inverseStride!: u64;
  /** The two strides, divided by `size`. */
  strideShare!: f64;
  inverseShare!: f64;
}

@unmanaged
export class Section {
  offset!: u64;
  count!: u64;
  /** So many of its first events are delivered a round late. */
  late!: u64;
  key!: u64;
  kind!: SectionKind;
  /** Set if a later section of the round updates the same rows, on time. */
  isSuperseded!: u32;
  /** In order of round. Neither end of their windows ever falls. */
  sweeps!: usize;
  sweepCount!: u32;
}

@unmanaged
export class Timeline {
  key!: u64;
  initialRows!: u64;
  roundCount!: u64;
  eventsPerRound!: u64;
  /** The rest are for each round. */
  inserts!: u64;
  lateInserts!: u64;
  shortLived!: u64;
  /** Without the short-lived rows. */
  deletes!: u64;
  late!: u64;
  duplicates!: u64;
  /** The lowest ranks, which are never deleted. */
  hotRows!: u64;
  /** The first holds the inserts, and the last two the short-lived rows and the other deletes. */
  sections!: usize;
  sectionCount!: u32;
}
