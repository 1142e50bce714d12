import { BackwardBits } from "./bits";
import { readHuffmanTable } from "./huffman-table";
import { CODE_LENGTHS, HAS_HUFFMAN_TABLE, HUFFMAN_BITS, SYMBOLS } from "./state";

// Section 3.1.1.3.1.
const RAW: u32 = 0;
const REPEATED_BYTE: u32 = 1;
const COMPRESSED: u32 = 2;
const JUMP_TABLE_BYTES: usize = 6;
/** So many codes fit the bits of one word. */
const CODES_PER_WORD: usize = 5;

export const ZSTD_BLOCK_BYTES: usize = 1 << 17;
const DECODED = memory.data(i32(ZSTD_BLOCK_BYTES) + 64, 16);

/** The literals that a block has yet to use. */
export class Literals {
  static next: usize = 0;
  static end: usize = 0;
}

function decodeCode(word: u64, out: usize): u64 {
  const entry = usize(word >> (64 - HUFFMAN_BITS));
  store<u8>(out, load<u8>(entry, SYMBOLS));
  return word << u64(load<u8>(entry, CODE_LENGTHS));
}

/** A marker in the word's lowest bit counts the bits that are shifted out. */
function decodeWord(position: u64, out: usize): u64 {
  let word = BackwardBits.wordAt(position) | 1;
  word = inline.always(decodeCode(word, out));
  word = inline.always(decodeCode(word, out + 1));
  word = inline.always(decodeCode(word, out + 2));
  word = inline.always(decodeCode(word, out + 3));
  word = inline.always(decodeCode(word, out + 4));
  return position - ctz(word);
}

/** Whether the stream holds exactly the rest of its symbols. */
function finishStream(stream: usize, position: u64, out: usize, outEnd: usize): bool {
  for (; out + CODES_PER_WORD <= outEnd; out += CODES_PER_WORD)
    position = inline.always(decodeWord(position, out));
  for (; out < outEnd; out++) position -= ctz(decodeCode(BackwardBits.wordAt(position) | 1, out));
  return position === u64(stream) << 3;
}

function decodeOneStream(stream: usize, end: usize, count: usize): bool {
  const position = BackwardBits.start(stream, end);
  return position !== 0 && finishStream(stream, position, DECODED, DECODED + count);
}

/** Each code's length tells where the next starts, so the processor is kept busy with four streams at a time. */
function decodeFourStreams(jumpTable: usize, end: usize, count: usize): bool {
  const firstStream = jumpTable + JUMP_TABLE_BYTES;
  const secondStream = firstStream + load<u16>(jumpTable);
  const thirdStream = secondStream + load<u16>(jumpTable, 2);
  const fourthStream = thirdStream + load<u16>(jumpTable, 4);
  const share = (count + 3) >> 2;
  if (fourthStream >= end || share * 3 > count) return false;
  let first = BackwardBits.start(firstStream, secondStream);
  let second = BackwardBits.start(secondStream, thirdStream);
  let third = BackwardBits.start(thirdStream, fourthStream);
  let fourth = BackwardBits.start(fourthStream, end);
  if (first === 0 || second === 0 || third === 0 || fourth === 0) return false;
  let out = DECODED;
  for (const last = DECODED + count - 3 * share - CODES_PER_WORD; out <= last; out += CODES_PER_WORD) {
    first = inline.always(decodeWord(first, out));
    second = inline.always(decodeWord(second, out + share));
    third = inline.always(decodeWord(third, out + 2 * share));
    fourth = inline.always(decodeWord(fourth, out + 3 * share));
  }
  return (
    finishStream(firstStream, first, out, DECODED + share) &&
    finishStream(secondStream, second, out + share, DECODED + 2 * share) &&
    finishStream(thirdStream, third, out + 2 * share, DECODED + 3 * share) &&
    finishStream(fourthStream, fourth, out + 3 * share, DECODED + count)
  );
}

function readPlainLiterals(section: usize, end: usize, kind: u32, sizeFormat: u32): usize {
  const isShort = (sizeFormat & 1) === 0;
  const headerBytes: usize = isShort ? 1 : sizeFormat === 1 ? 2 : 3;
  const count = (load<usize>(section) & ((usize(1) << (headerBytes << 3)) - 1)) >> (isShort ? 3 : 4);
  const content = section + headerBytes;
  const next = content + (kind === RAW ? count : 1);
  if (next > end || count > ZSTD_BLOCK_BYTES) return 0;
  if (kind === REPEATED_BYTE) memory.fill(DECODED, load<u8>(content), count);
  Literals.next = kind === RAW ? content : DECODED;
  Literals.end = Literals.next + count;
  return next;
}

/** Sets `Literals`. Returns the address after their section, or 0. */
export function readLiterals(section: usize, end: usize): usize {
  const header = load<u64>(section);
  const kind = u32(header) & 3;
  const sizeFormat = (u32(header) >> 2) & 3;
  if (kind < COMPRESSED) return readPlainLiterals(section, end, kind, sizeFormat);
  const headerBytes = max<u32>(sizeFormat, 1) + 2;
  const sizeBits = u64(headerBytes * 4 - 2);
  const sizeMask = (u64(1) << sizeBits) - 1;
  const count = usize((header >> 4) & sizeMask);
  let streams = section + headerBytes;
  const next = streams + usize((header >> (4 + sizeBits)) & sizeMask);
  if (next > end || count > ZSTD_BLOCK_BYTES) return 0;
  if (kind === COMPRESSED) {
    streams = readHuffmanTable(streams, next);
    store<bool>(HAS_HUFFMAN_TABLE, streams !== 0);
  }
  if (!load<bool>(HAS_HUFFMAN_TABLE)) return 0;
  Literals.next = DECODED;
  Literals.end = DECODED + count;
  const isRead =
    sizeFormat === 0 ? decodeOneStream(streams, next, count) : decodeFourStreams(streams, next, count);
  return isRead ? next : 0;
}
