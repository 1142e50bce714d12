import { Random } from "../random/splitmix";

// Which row a foreign key picks, where that depends on the row that holds it. Rows are uint64, from the first of a run.

/** Turns each draw into a row before its own. The first row has none: it gets itself, and 0 in `hasParent`. */
export function pickEarlierRows(
  rows: usize,
  count: usize,
  rowCount: u64,
  draws: usize,
  hasParent: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const earlierCount = min<u64>(load<u64>(rows + (slot << 3)), rowCount);
    const draw = draws + (slot << 3);
    store<u64>(draw, Random.multiplyHigh(load<u64>(draw), earlierCount));
    store<u8>(hasParent + slot, u8(earlierCount !== 0));
  }
}

/**
 * Each pair of parents shares a run of `pairRows` rows, of which the first parent takes as many as `firstSizes` says
 * for the row's pair. Gives each row its parent, and its index among that parent's rows.
 */
export function dealRowsToParents(
  rows: usize,
  firstSizes: usize,
  count: usize,
  pairRows: u64,
  parentCount: u64,
  outParents: usize,
  outIndices: usize,
): void {
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const row = load<u64>(rows + offset);
    const pair = row / pairRows;
    const index = row - pair * pairRows;
    const firstSize = load<u64>(firstSizes + offset);
    const isSecond = u64(index >= firstSize);
    const parent = pair * 2 + isSecond;
    store<u64>(outParents + offset, parent < parentCount ? parent : parent % parentCount);
    store<u64>(outIndices + offset, index - isSecond * firstSize);
  }
}

/** Clears each byte of `validity` where `other` is set. */
export function clearWhereValid(other: usize, count: usize, validity: usize): void {
  for (let slot: usize = 0; slot < count; slot += 16) {
    v128.store(validity + slot, v128.andnot(v128.load(validity + slot), v128.load(other + slot)));
  }
}
