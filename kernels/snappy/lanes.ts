import { Memory } from "../memory";
import { FAR_LIMIT } from "./elements";
import {
  compressSnappyBySearch,
  FIRST_MISSES,
  MISSES_PER_STEP_BITS,
  MOST_TABLE_BITS,
  SHORTEST_COPY,
  seenSlotOf,
  writeCopies,
  writeLiteral,
} from "./search";

// In text, each step of the search waits for the one before, and whether it finds a match cannot be predicted.
// So several fragments are searched in turns and without branches, which lets the processor overlap their steps.

const LANE_COUNT: usize = 8;
const VECTOR_BYTES: usize = 16;
/** Its position and its earlier one as uint16, and its length as uint32. */
const MATCH_BYTES: usize = 8;
const SEEN_AT: usize = 64;
const MATCHES_AT: usize = SEEN_AT + (2 << MOST_TABLE_BITS);
const LANE_BYTES: usize = MATCHES_AT + (FAR_LIMIT / SHORTEST_COPY + 8) * MATCH_BYTES;
export const SNAPPY_LANES_BYTES: usize = LANE_COUNT * LANE_BYTES;

/** The search of one whole fragment. Its table and its matches follow it in memory. */
@unmanaged
class Lane {
  start!: usize;
  /** From `start`. */
  position!: usize;
  misses!: u32;
  nextMatch!: usize;

  /** A miss is noted like a match, and overwritten by the next step. */
  @inline step(): void {
    const position = this.position;
    const start = this.start;
    const here = v128.load(start + position);
    const slot =
      changetype<usize>(this) + inline.always(seenSlotOf(load<u32>(start + position), MOST_TABLE_BITS));
    const earlier = usize(load<u16>(slot, SEEN_AT));
    store<u16>(slot, position, SEEN_AT);
    let length = usize(ctz(~i8x16.bitmask(i8x16.eq(v128.load(start + earlier), here))));
    if (length === VECTOR_BYTES || position > FAR_LIMIT - VECTOR_BYTES)
      length = Memory.commonPrefix(start + earlier, start + position, FAR_LIMIT - position);

    const match = this.nextMatch;
    store<u16>(match, position);
    store<u16>(match, earlier, 2);
    store<u32>(match, length, 4);
    const missMask = u32(i32(length - SHORTEST_COPY) >> 31);
    const misses = this.misses;
    this.nextMatch = match + (MATCH_BYTES & ~missMask);
    this.position = position + (length ^ ((length ^ (misses >> MISSES_PER_STEP_BITS)) & missMask));
    this.misses = FIRST_MISSES + ((misses + 1 - FIRST_MISSES) & missMask);
  }
}

function searchInTurns(start: usize, lanes: usize, lanesEnd: usize): void {
  for (let at = lanes, fragment = start; at < lanesEnd; at += LANE_BYTES, fragment += FAR_LIMIT) {
    const lane = changetype<Lane>(at);
    memory.fill(at, 0, MATCHES_AT);
    lane.start = fragment;
    lane.position = 1;
    lane.misses = FIRST_MISSES;
    lane.nextMatch = at + MATCHES_AT;
  }
  for (let isUnfinished = true; isUnfinished; ) {
    isUnfinished = false;
    for (let at = lanes; at < lanesEnd; at += LANE_BYTES) {
      if (changetype<Lane>(at).position > FAR_LIMIT - SHORTEST_COPY) continue;
      changetype<Lane>(at).step();
      isUnfinished = true;
    }
  }
}

/** Whether a literal lies between two matches cannot be predicted either, so a short one is written even if empty. */
function writeLiteralEvenly(source: usize, length: usize, out: usize): usize {
  if (length > VECTOR_BYTES) return inline.always(writeLiteral(source, length, out));
  store<u8>(out, (length - 1) << 2);
  v128.store(out, v128.load(source), 1);
  return out + length + usize(length > 0);
}

function writeFragment(lane: Lane, out: usize): usize {
  const start = lane.start;
  let cursor = out;
  let pending: usize = 0;
  for (
    let match = changetype<usize>(lane) + MATCHES_AT, end = lane.nextMatch;
    match < end;
    match += MATCH_BYTES
  ) {
    const position = usize(load<u16>(match));
    const length = usize(load<u32>(match, 4));
    cursor = inline.always(writeLiteralEvenly(start + pending, position - pending, cursor));
    cursor = inline.always(writeCopies(position - load<u16>(match, 2), length, cursor));
    pending = position + length;
  }
  return writeLiteral(start + pending, FAR_LIMIT - pending, cursor);
}

/** Gives the bytes of `compressSnappyBySearch`, sooner where matches are many. `lanes` has `SNAPPY_LANES_BYTES`. */
export function compressSnappyInLanes(input: usize, length: usize, lanes: usize, out: usize): i32 {
  let cursor = out;
  let done: usize = 0;
  while (length - done >= 2 * FAR_LIMIT) {
    const count = min(LANE_COUNT, (length - done) / FAR_LIMIT);
    searchInTurns(input + done, lanes, lanes + count * LANE_BYTES);
    for (let lane: usize = 0; lane < count; lane++)
      cursor = writeFragment(changetype<Lane>(lanes + lane * LANE_BYTES), cursor);
    done += count * FAR_LIMIT;
  }
  return i32(cursor - out) + compressSnappyBySearch(input + done, length - done, cursor);
}
