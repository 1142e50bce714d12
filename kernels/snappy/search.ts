import { Memory } from "../memory";
import { FAR_COPY, FAR_LIMIT, NEAR_COPY, NEAR_LIMIT, writeSnappyLiteralTag } from "./elements";

const SHORTEST_COPY: usize = 4;
const LONGEST_NEAR_COPY: usize = 11;
const LONGEST_COPY: usize = 64;
const MOST_TABLE_BITS: u32 = 13;
const HASH_FACTOR: u32 = 0x9e3779b1;
/** After 32 misses the search takes steps of two bytes, and so on, which hurries it through noise. */
const MISSES_PER_STEP_BITS: u32 = 5;
/** Where in the fragment each hash of four bytes was last seen, as uint16 values. */
const SEEN = memory.data(1 << 14, 16);

function writeLiteral(source: usize, length: usize, out: usize): usize {
  if (length === 0) return out;
  const cursor = out + inline.always(writeSnappyLiteralTag(length, out));
  // A bulk copy is a call, for which the search would have to keep its variables in memory.
  let done: usize = 0;
  do {
    v128.store(cursor + done, v128.load(source + done));
    done += 16;
  } while (done < length);
  return cursor + length;
}

function writeCopies(distance: u32, length: usize, out: usize): usize {
  let cursor = out;
  let rest = length;
  for (; rest > LONGEST_COPY; rest -= LONGEST_COPY - SHORTEST_COPY) {
    store<u32>(cursor, FAR_COPY | ((LONGEST_COPY - SHORTEST_COPY - 1) << 2) | (distance << 8));
    cursor += 3;
  }
  const nearMask = u32((i32(distance - NEAR_LIMIT) & i32(rest - LONGEST_NEAR_COPY - 1)) >> 31);
  const near = NEAR_COPY | ((rest - SHORTEST_COPY) << 2) | ((distance >> 8) << 5);
  const far = FAR_COPY | ((rest - 1) << 2);
  store<u32>(cursor, (far ^ ((far ^ near) & nearMask)) | (distance << 8));
  return cursor + 3 + nearMask;
}

/** `differing` has the bits in which the first words differ. The next search waits for this, and words answer soonest. */
function matchLength(earlier: usize, position: usize, differing: u64, limit: usize): usize {
  const second = ctz(load<u64>(earlier, 8) ^ load<u64>(position, 8));
  const length = usize(select<u64>(64 + second, ctz(differing), differing === 0)) >> 3;
  return length === 16 || limit < 16 ? Memory.commonPrefix(earlier, position, limit) : length;
}

function compressFragment(start: usize, length: usize, out: usize): usize {
  const tableBits = min(MOST_TABLE_BITS, 32 - clz(u32(length) | 0xff));
  memory.fill(SEEN, 0, 2 << tableBits);
  const end = start + length;
  let cursor = out;
  let pending = start;
  let position = start + 1;
  let misses: u32 = 1 << MISSES_PER_STEP_BITS;
  while (position + SHORTEST_COPY <= end) {
    const head = load<u64>(position);
    const slot = usize((u32(head) * HASH_FACTOR) >> (32 - tableBits)) << 1;
    const earlier = start + load<u16>(slot, SEEN);
    store<u16>(slot, position - start, SEEN);
    const differing = load<u64>(earlier) ^ head;
    if (u32(differing) !== 0) {
      position += misses++ >> MISSES_PER_STEP_BITS;
      continue;
    }
    const matched = inline.always(matchLength(earlier, position, differing, end - position));
    cursor = inline.always(writeLiteral(pending, position - pending, cursor));
    cursor = inline.always(writeCopies(position - earlier, matched, cursor));
    position += matched;
    pending = position;
    misses = 1 << MISSES_PER_STEP_BITS;
  }
  return writeLiteral(pending, end - pending, cursor);
}

/** A greedy search for repeats. The output takes at most a sixth more than the input. */
export function compressSnappyBySearch(input: usize, length: usize, out: usize): i32 {
  let cursor = out;
  for (let done: usize = 0; done < length; done += FAR_LIMIT) {
    cursor = compressFragment(input + done, min<usize>(FAR_LIMIT, length - done), cursor);
  }
  return i32(cursor - out);
}
