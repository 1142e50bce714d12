import { Matches } from "../decode/matches";
import { Memory } from "../memory";
import { Literals } from "./literals";
import { LITERAL_LENGTH, MATCH_LENGTH, OFFSET, SEQUENCE_BYTES } from "./sequences";

// Section 3.1.1.4.

/** Whether the sequences fit the literals that are left, and `room`. */
export function sequencesFit(count: usize, room: usize): bool {
  let sums = i32x4.splat(0);
  for (let sequence: usize = 0; sequence < count * SEQUENCE_BYTES; sequence += SEQUENCE_BYTES)
    sums = i32x4.add(sums, v128.load(sequence, LITERAL_LENGTH));
  const literalBytes = usize(i32x4.extract_lane(sums, 0));
  return literalBytes <= Literals.end - Literals.next && literalBytes + i32x4.extract_lane(sums, 1) <= room;
}

/** Returns the next target, or 0 if a match reaches before `earliest`. */
export function executeSequences(count: usize, target: usize, earliest: usize): usize {
  let literals = Literals.next;
  let sequence: usize = 0;
  do {
    const literalLength = load<usize>(sequence, LITERAL_LENGTH);
    const offset = load<usize>(sequence, OFFSET);
    const length = load<usize>(sequence, MATCH_LENGTH);
    v128.store(target, v128.load(literals));
    if (literalLength > 16) Memory.copyAmply(target, literals, literalLength);
    literals += literalLength;
    target += literalLength;
    if (offset - 1 >= target - earliest) return 0;
    if (length <= min<usize>(offset, 32)) {
      const front = v128.load(target - offset);
      const back = v128.load(target - offset, 16);
      v128.store(target, front);
      v128.store(target, back, 16);
    } else Matches.copyEarlier(target, offset, length);
    target += length;
    sequence += SEQUENCE_BYTES;
  } while (sequence < count * SEQUENCE_BYTES);
  Literals.next = literals;
  return target;
}
