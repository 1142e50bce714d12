import { executeSequences, sequencesFit } from "./execute";
import { Literals, readLiterals } from "./literals";
import { readSequenceTables } from "./sequence-tables";
import { bitsLeft, decodeSequences, SEQUENCES_AT_ONCE, startSequences } from "./sequences";
import { STATE, ZSTD_STATE_BYTES } from "./state";

// Section 3.1.1.3.2.1.
const FIRST_TWO_BYTE_COUNT: usize = 128;
const THREE_BYTE_COUNT: usize = 255;
const LEAST_THREE_BYTE_COUNT: usize = 0x7f00;

/** Returns the next target, or 0. */
function runSequences(section: usize, end: usize, target: usize, outEnd: usize, earliest: usize): usize {
  let left = usize(load<u8>(section));
  let tables = section + 1;
  if (left === THREE_BYTE_COUNT) {
    left = LEAST_THREE_BYTE_COUNT + load<u16>(tables);
    tables += 2;
  } else if (left >= FIRST_TWO_BYTE_COUNT) left = ((left - FIRST_TWO_BYTE_COUNT) << 8) + load<u8>(tables++);
  if (left === 0) return tables === end ? target : 0;

  const stream = readSequenceTables(tables, end);
  if (stream === 0 || !startSequences(stream, end)) return 0;
  while (left > 0 && target !== 0) {
    const count = min(left, SEQUENCES_AT_ONCE);
    decodeSequences(count);
    if (bitsLeft(stream) < 0 || !sequencesFit(count, outEnd - target)) return 0;
    target = executeSequences(count, target, earliest);
    left -= count;
  }
  return bitsLeft(stream) === 0 ? target : 0;
}

/**
 * Decodes the content of a compressed block. Returns the bytes written, or -1 if it is damaged or does not fit.
 * Matches may reach into the `history` bytes before `out`.
 */
export function decodeZstdBlock(
  state: usize,
  input: usize,
  inputLength: usize,
  out: usize,
  capacity: usize,
  history: usize,
): i32 {
  memory.copy(STATE, state, ZSTD_STATE_BYTES);
  const end = input + inputLength;
  const sequences = readLiterals(input, end);
  if (sequences === 0) return -1;
  const target = runSequences(sequences, end, out, out + capacity, out - history);
  const rest = Literals.end - Literals.next;
  if (target === 0 || rest > out + capacity - target) return -1;
  memory.copy(target, Literals.next, rest);
  memory.copy(state, STATE, ZSTD_STATE_BYTES);
  return i32(target + rest - out);
}
