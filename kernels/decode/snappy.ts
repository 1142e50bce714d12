import { Matches } from "./matches";
import { VarintReader } from "./varint-reader";

// format_description.txt in google/snappy.
const LITERAL = 0;
const NEAR_COPY = 1;
const FAR_COPY: usize = 2;
const SHORT_LITERAL_LIMIT: usize = 60;
/** The bits of a tag that are clear for a literal of up to 8 bytes. */
const SHORT_LITERAL_MASK: usize = 0xe3;
/** The most that such a literal and a match as short take, stored or not. */
const PAIR_BYTES: usize = 16;

function longLiteralLength(tag: usize, lengthBytes: usize): usize {
  return min(usize(load<u32>(tag, 1)) & (usize(-1) >> (32 - (lengthBytes << 3))), usize(i32.MAX_VALUE)) + 1;
}

/** The length that a block states, or -1. */
export function statedSnappyLength(input: usize, length: usize): f64 {
  const preamble = VarintReader.length(input, input + length);
  return preamble === 0 ? -1 : f64(VarintReader.value(input, preamble));
}

/** Whether a block is one literal of `length` bytes, which are then its last. */
export function isSnappyLiteral(input: usize, inputLength: usize, length: usize): bool {
  if (statedSnappyLength(input, inputLength) !== f64(length)) return false;
  const cursor = input + VarintReader.length(input, input + inputLength);
  const tag = usize(load<u8>(cursor));
  const lengthBytes = max((tag >> 2) + 1, SHORT_LITERAL_LIMIT) - SHORT_LITERAL_LIMIT;
  const literalLength = lengthBytes === 0 ? (tag >> 2) + 1 : longLiteralLength(cursor, lengthBytes);
  const end = cursor + 1 + lengthBytes + length;
  return (tag & 3) === LITERAL && literalLength === length && end === input + inputLength;
}

const CONSUMED = memory.data(4);

/** Returns the bytes written, or -1 if the block is damaged or does not fit. */
export function decompressSnappy(input: usize, inputLength: usize, out: usize, capacity: usize): i32 {
  const stated = statedSnappyLength(input, inputLength);
  if (stated < 0 || stated > f64(capacity)) return -1;
  const preamble = VarintReader.length(input, input + inputLength);
  const length = inputLength - preamble;
  const written = decompressSnappyPart(input + preamble, length, 0, out, usize(stated), 0, 0, CONSUMED);
  return written === i32(stated) && load<usize>(CONSUMED) === length ? written : -1;
}

/**
 * Decodes elements until the input is within `inputMargin` of its end, or `wanted` bytes are written. The last may
 * write `outMargin` more. Matches may reach into the `history` bytes before `out`. Returns the bytes written, or -1,
 * and stores the bytes read at `consumed`.
 */
export function decompressSnappyPart(
  input: usize,
  inputLength: usize,
  inputMargin: usize,
  out: usize,
  wanted: usize,
  outMargin: usize,
  history: usize,
  consumed: usize,
): i32 {
  const end = input + inputLength;
  const inputStop = end - inputMargin;
  const outStop = out + wanted;
  const outEnd = outStop + outMargin;
  const earliest = out - history;
  let cursor = input;
  let target = out;
  while (cursor < inputStop && target < outStop) {
    const tag = usize(load<u8>(cursor));
    if (
      (tag & SHORT_LITERAL_MASK) === LITERAL &&
      cursor + PAIR_BYTES < inputStop &&
      target + PAIR_BYTES < outStop
    ) {
      // A column of numbers is mostly pairs of a short literal and a short match. Reading the match before the
      // literal is stored lets the processor forward it from the last pair.
      const literal = (tag >> 2) + 1;
      const match = usize(load<u32>(cursor + literal, 1));
      const matchKind = match & 3;
      const isNear = usize(0) - usize(matchKind === NEAR_COPY);
      const distance = ((match >> 8) & (0xffff ^ (isNear & 0xff00))) | (((match & 0xe0) << 3) & isNear);
      const length = select<usize>(((match >> 2) & 7) + 4, ((match & 0xff) >> 2) + 1, isNear);
      const isShortMatch = usize(matchKind - 1 < FAR_COPY) & usize(length <= 8);
      if (isShortMatch & usize(distance >= literal + length) & usize(distance <= target - earliest)) {
        const word = load<u64>(target + literal - distance);
        store<u64>(target, load<u64>(cursor, 1));
        store<u64>(target + literal, word);
        cursor += literal + matchKind + 2;
        target += literal + length;
        continue;
      }
    }
    const following = usize(load<u32>(cursor, 1));
    const kind = tag & 3;
    let length = (tag >> 2) + 1;
    if (kind === LITERAL) {
      cursor++;
      if (length > SHORT_LITERAL_LIMIT) {
        const lengthBytes = length - SHORT_LITERAL_LIMIT;
        length = longLiteralLength(cursor - 1, lengthBytes);
        cursor += lengthBytes;
      }
      if (cursor + length > end || target + length > outEnd) return -1;
      Matches.copyLiteral(target, cursor, length);
      cursor += length;
    } else {
      // Which kind comes next cannot be predicted, so the two common ones share a path without branches.
      const isNear = usize(0) - usize(kind === NEAR_COPY);
      let distance = (following & (0xffff ^ (isNear & 0xff00))) | (((tag >> 5) << 8) & isNear);
      length ^= (length ^ (((tag >> 2) & 7) + 4)) & isNear;
      cursor += kind + 1;
      if (kind > FAR_COPY) {
        distance = following;
        cursor++;
      }
      if (distance - 1 >= target - earliest || target + length > outEnd) return -1;
      Matches.copyEarlier(target, distance, length);
    }
    target += length;
  }
  store<usize>(consumed, cursor - input);
  return cursor <= end ? i32(target - out) : -1;
}
