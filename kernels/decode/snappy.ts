import { Matches } from "./matches";
import {
  decodeShortElements,
  tabulateWindow,
  WINDOW_BYTES,
  WINDOW_INPUT_BYTES,
  WINDOW_OUTPUT_BYTES,
} from "./snappy-short";
import { VarintReader } from "./varint-reader";

// format_description.txt in google/snappy.
const LITERAL = 0;
const NEAR_COPY = 1;
const FAR_COPY: usize = 2;
const SHORT_LITERAL_LIMIT: usize = 60;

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
  let window = input - WINDOW_BYTES;
  while (cursor < inputStop && target < outStop) {
    if (cursor + WINDOW_INPUT_BYTES < inputStop && target + WINDOW_OUTPUT_BYTES < outStop) {
      if (cursor - window >= WINDOW_BYTES) {
        window = cursor;
        tabulateWindow(window);
      }
      const next = decodeShortElements(window, cursor - window, target, earliest);
      cursor = window + usize(next >> 32);
      target = usize(next);
    }
    const tag = usize(load<u8>(cursor));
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
