import { BACKSLASH } from "../text/ascii";
import { HexText } from "./hex";
import { ESCAPED, PIECE_BYTES, Pieces, QUOTED } from "./pieces";

const UNIT_BYTES = memory.data(8, 8);
const UNIT_ESCAPE_BYTES: usize = 6;
const LOWER_U: u8 = 0x75;
const HIGH_SURROGATES = 0xd800;
const LOW_SURROGATES = 0xdc00;
const SURROGATES_EACH: u32 = 0x400;

/** The UTF-16 code unit of an escape such as `\u00e9`, or -1. */
function unitAt(cursor: usize, end: usize): i32 {
  const isEscape =
    cursor + UNIT_ESCAPE_BYTES <= end && load<u8>(cursor) === BACKSLASH && load<u8>(cursor, 1) === LOWER_U;
  return isEscape && HexText.readBytes(cursor + 2, 4, UNIT_BYTES)
    ? i32(bswap<u16>(load<u16>(UNIT_BYTES)))
    : -1;
}

/** The byte that a letter after a backslash stands for, or -1. */
function byteOfEscape(letter: i32): i32 {
  switch (letter) {
    case 0x22: // "
    case 0x2f: // /
    case 0x5c: // \
      return letter;
    case 0x62: // b
      return 0x08;
    case 0x66: // f
      return 0x0c;
    case 0x6e: // n
      return 0x0a;
    case 0x72: // r
      return 0x0d;
    case 0x74: // t
      return 0x09;
    default:
      return -1;
  }
}

function writeUtf8(target: usize, point: i32): usize {
  const following = i32(point >= 0x80) + i32(point >= 0x800) + i32(point >= 0x10000);
  const lead = following === 0 ? 0 : 0xff80 >> following;
  store<u8>(target, lead | (point >> (6 * following)));
  for (let index = 1; index <= following; index++) {
    store<u8>(target + index, 0x80 | ((point >> (6 * (following - index))) & 0x3f));
  }
  return target + following + 1;
}

/** Resolves a string's escapes in place. False for an unknown one, or half a surrogate pair. */
export function unescapeString(piece: usize): bool {
  const start = Pieces.start(piece);
  const end = start + Pieces.length(piece);
  let target = start;
  for (let cursor = start; cursor < end; ) {
    if (load<u8>(cursor) !== BACKSLASH) {
      store<u8>(target++, load<u8>(cursor++));
      continue;
    }
    let point = byteOfEscape(load<u8>(cursor, 1));
    if (point >= 0) cursor += 2;
    else {
      point = unitAt(cursor, end);
      cursor += UNIT_ESCAPE_BYTES;
      if (point < 0 || u32(point - LOW_SURROGATES) < SURROGATES_EACH) return false;
      if (u32(point - HIGH_SURROGATES) < SURROGATES_EACH) {
        const low = unitAt(cursor, end) - LOW_SURROGATES;
        if (u32(low) >= SURROGATES_EACH) return false;
        point = 0x10000 + ((point - HIGH_SURROGATES) << 10) + low;
        cursor += UNIT_ESCAPE_BYTES;
      }
    }
    target = writeUtf8(target, point);
  }
  Pieces.put(piece, start, u32(target - start) | QUOTED);
  return true;
}

/** Returns the first slot with a bad escape, or `count`. */
export function unescapeJsonStrings(pieces: usize, count: usize): i32 {
  for (let slot: usize = 0; slot < count; slot++) {
    const piece = pieces + slot * PIECE_BYTES;
    if (Pieces.has(piece, ESCAPED) && !unescapeString(piece)) return i32(slot);
  }
  return i32(count);
}

/** Widens the strings to take in their quotes, so that every piece is JSON text. */
export function restoreJsonQuotes(pieces: usize, count: usize): void {
  for (let piece = pieces; piece < pieces + count * PIECE_BYTES; piece += PIECE_BYTES) {
    if (Pieces.has(piece, QUOTED)) Pieces.put(piece, Pieces.start(piece) - 1, u32(Pieces.length(piece) + 2));
  }
}
