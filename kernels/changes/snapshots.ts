enum SnapshotMark {
  Outside,
  Inside,
  First,
  Last,
}

/** A uint32 for each `_seq`: its event's place in the snapshot, which is batch 0. */
export function markSnapshots(sequences: usize, count: usize, initialRows: u64, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const sequence = load<u64>(sequences + (slot << 3));
    let mark = sequence === 0 ? SnapshotMark.First : SnapshotMark.Inside;
    if (sequence + 1 === initialRows) mark = SnapshotMark.Last;
    store<u32>(out + (slot << 2), sequence < initialRows ? mark : SnapshotMark.Outside);
  }
}
