import { BackwardBits } from "./bits";
import { BIT_COUNT, BIT_MASK, ENTRY_SHIFT, NEXT_BASE, SYMBOL } from "./fse";
import { afterOffset } from "./recent-offsets";
import { LITERAL_LENGTHS, MATCH_LENGTHS, OFFSETS } from "./sequence-tables";
import { ACCURACIES, LITERAL_LENGTH_TABLE, MATCH_LENGTH_TABLE, OFFSET_TABLE, RECENT_OFFSETS } from "./state";

// Section 3.1.1.3.2.1.1. Sequences are decoded some at a time and then executed, as one loop would run out of registers.

export const SEQUENCES_AT_ONCE: usize = 512;
export const SEQUENCE_BYTES: usize = 12;
/** Each has three uint32 values. */
const SEQUENCES = memory.data(i32(SEQUENCES_AT_ONCE * SEQUENCE_BYTES), 16);
export const LITERAL_LENGTH = SEQUENCES;
export const MATCH_LENGTH = SEQUENCES + 4;
export const OFFSET = SEQUENCES + 8;

const SHORTEST_MATCH: u32 = 3;
/** Lower codes are the length itself. The others have a base and further bits, in these tables. */
const FIRST_LONG_LITERAL_CODE: u32 = 16;
const FIRST_LONG_MATCH_CODE: u32 = 32;
const LITERAL_BASES = memory.data<u32>([
  16, 18, 20, 22, 24, 28, 32, 40, 48, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
]);
const LITERAL_BITS = memory.data<u8>([1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]);
const MATCH_BASES = memory.data<u32>([
  35, 37, 39, 41, 43, 47, 51, 59, 67, 83, 99, 131, 259, 515, 1027, 2051, 4099, 8195, 16387, 32771, 65539,
]);
const MATCH_BITS = memory.data<u8>([1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]);

/** A uint64: the stream's position. */
const POSITION = memory.data(32, 16);
/** Where the last sequence ended. The states are updated after it too, with bits that are not the stream's. */
const LAST_END = POSITION + 8;
/** A uint32 for each kind of code. */
const STATES = POSITION + 16;

export function startSequences(stream: usize, end: usize): bool {
  let position = BackwardBits.start(stream, end);
  if (position === 0) return false;
  for (let kind = LITERAL_LENGTHS; kind <= MATCH_LENGTHS; kind++) {
    const accuracy = u32(load<u8>(kind, ACCURACIES));
    store<u32>(kind << 2, BackwardBits.peek(position, accuracy) << ENTRY_SHIFT, STATES);
    position -= accuracy;
  }
  store<u64>(POSITION, position);
  return true;
}

/** How many bits the sequences so far have left unread. */
export function bitsLeft(stream: usize): i64 {
  return load<i64>(LAST_END) - (i64(stream) << 3);
}

function updateState(kind: usize, entry: usize, word: u64): usize {
  const state = (usize(word) & load<u16>(entry, BIT_MASK)) + load<u16>(entry, NEXT_BASE);
  store<usize>(kind << 2, state, STATES);
  return state;
}

/** One word holds an offset's bits and those of all three states. Rotating it brings each field to its low end. */
export function decodeSequences(count: usize): void {
  let position = load<u64>(POSITION);
  let literalState = load<usize>(STATES + (LITERAL_LENGTHS << 2));
  let offsetState = load<usize>(STATES + (OFFSETS << 2));
  let matchState = load<usize>(STATES + (MATCH_LENGTHS << 2));
  let recent = v128.load(RECENT_OFFSETS);
  let sequence: usize = 0;
  do {
    const offsetBits = u64(load<u8>(offsetState, OFFSET_TABLE + SYMBOL));
    const offsetBase = u32(1) << u32(offsetBits);
    let word = rotl(BackwardBits.wordAt(position), offsetBits);
    position -= offsetBits;
    const offsetValue = (u32(word) & (offsetBase - 1)) + offsetBase;
    const lacksLiterals = load<u8>(literalState, LITERAL_LENGTH_TABLE + SYMBOL) === 0;
    recent = inline.always(afterOffset(recent, offsetValue, lacksLiterals));
    v128.store32_lane(sequence, recent, 0, OFFSET);

    const matchCode = u32(load<u8>(matchState, MATCH_LENGTH_TABLE + SYMBOL));
    store<u32>(sequence, matchCode + SHORTEST_MATCH, MATCH_LENGTH);
    if (matchCode >= FIRST_LONG_MATCH_CODE) {
      const index = matchCode - FIRST_LONG_MATCH_CODE;
      const bits = u32(load<u8>(index, MATCH_BITS));
      store<u32>(
        sequence,
        load<u32>(index << 2, MATCH_BASES) + BackwardBits.peek(position, bits),
        MATCH_LENGTH,
      );
      position -= bits;
      word = BackwardBits.wordAt(position);
    }
    const literalCode = u32(load<u8>(literalState, LITERAL_LENGTH_TABLE + SYMBOL));
    store<u32>(sequence, literalCode, LITERAL_LENGTH);
    if (literalCode >= FIRST_LONG_LITERAL_CODE) {
      const index = literalCode - FIRST_LONG_LITERAL_CODE;
      const bits = u32(load<u8>(index, LITERAL_BITS));
      store<u32>(
        sequence,
        load<u32>(index << 2, LITERAL_BASES) + BackwardBits.peek(position, bits),
        LITERAL_LENGTH,
      );
      position -= bits;
      word = BackwardBits.wordAt(position);
    }
    store<u64>(LAST_END, position);

    const literalBits = u64(load<u8>(literalState, LITERAL_LENGTH_TABLE + BIT_COUNT));
    word = rotl(word, literalBits + ENTRY_SHIFT);
    literalState = inline.always(updateState(LITERAL_LENGTHS, LITERAL_LENGTH_TABLE + literalState, word));
    position -= literalBits;
    const matchBits = u64(load<u8>(matchState, MATCH_LENGTH_TABLE + BIT_COUNT));
    word = rotl(word, matchBits);
    matchState = inline.always(updateState(MATCH_LENGTHS, MATCH_LENGTH_TABLE + matchState, word));
    position -= matchBits;
    const offsetStateBits = u64(load<u8>(offsetState, OFFSET_TABLE + BIT_COUNT));
    offsetState = inline.always(
      updateState(OFFSETS, OFFSET_TABLE + offsetState, rotl(word, offsetStateBits)),
    );
    position -= offsetStateBits;
    sequence += SEQUENCE_BYTES;
  } while (sequence < count * SEQUENCE_BYTES);
  store<u64>(POSITION, position);
  v128.store(RECENT_OFFSETS, recent);
}
