import { Memory } from "../memory";
import { NO_ORDINAL } from "./ordinals";

// An index of the expected rows by their hashes. A bucket holds the first ordinal of a chain of rows with one hash.
// Its state is six uint32 words.
const HASHES = 0;
const BUCKETS = 4;
const BUCKET_MASK = 8;
const LINKS = 12;
const TAKEN = 16;
const GUESS_COUNT = 20;

enum Mode {
  /** Takes the first free row with the hash. */
  First,
  /** Takes a row only if no other has its hash. */
  Only,
  /** Finds a row whether or not it is taken. */
  Twin,
}

/** The address of the bucket that has this hash, or else of a free one. */
function bucketOf(state: usize, hash: u64): usize {
  const mask = load<u32>(state, BUCKET_MASK);
  const buckets = load<usize>(state, BUCKETS);
  let bucket = u32(hash) & mask;
  let head = Memory.uint32At(buckets, bucket);
  while (head !== NO_ORDINAL && load<u64>(load<usize>(state, HASHES) + (head << 3)) !== hash) {
    bucket = (bucket + 1) & mask;
    head = Memory.uint32At(buckets, bucket);
  }
  return buckets + (bucket << 2);
}

/** Fills buckets that are all free. Rows go in from the last, so that equal rows pair up in their order. */
export function indexExpectedRows(state: usize, rowCount: i32, mode: Mode): void {
  for (let ordinal = rowCount - 1; ordinal >= 0; ordinal--) {
    if (mode !== Mode.Twin && load<u8>(load<usize>(state, TAKEN) + ordinal)) continue;
    const bucket = bucketOf(state, load<u64>(load<usize>(state, HASHES) + (ordinal << 3)));
    store<u32>(load<usize>(state, LINKS) + (ordinal << 2), load<u32>(bucket));
    store<u32>(bucket, ordinal);
  }
}

/** Gives an ordinal to found rows that have none yet, by their hashes. Returns how many got one. */
export function pairFoundRows(state: usize, hashes: usize, count: usize, mode: Mode, ordinals: usize): i32 {
  const taken = load<usize>(state, TAKEN);
  let paired = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    if (Memory.uint32At(ordinals, slot) !== NO_ORDINAL) continue;
    const bucket = bucketOf(state, load<u64>(hashes + (slot << 3)));
    const head = load<u32>(bucket);
    if (head === NO_ORDINAL) continue;
    if (mode !== Mode.Twin) {
      const next = Memory.uint32At(load<usize>(state, LINKS), head);
      if (load<u8>(taken + head) || (mode === Mode.Only && next !== NO_ORDINAL)) continue;
      store<u8>(taken + head, 1);
      // A chain's last row stays in its bucket, which must not look free.
      if (next !== NO_ORDINAL) {
        store<u32>(bucket, next);
        store<u32>(state, load<u32>(state, GUESS_COUNT) + 1, GUESS_COUNT);
      }
    }
    store<u32>(ordinals + (slot << 2), head);
    paired++;
  }
  return paired;
}
