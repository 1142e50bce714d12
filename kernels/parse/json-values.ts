import { BACKSLASH, QUOTE, SPACE } from "../text/ascii";
import { ESCAPED, PIECE_BYTES, Pieces, QUOTED } from "./pieces";
import { Search } from "./search";

export const COMMA: u8 = 0x2c;
export const COLON: u8 = 0x3a;
export const OPEN_BRACKET: u8 = 0x5b;
export const OPEN_BRACE: u8 = 0x7b;
const CLOSE_BRACE: u8 = 0x7d;
/** From an opening bracket or brace to its closing one. */
export const TO_CLOSING: u8 = 2;
/** Setting this bit turns a bracket into a brace. */
const BRACE_BIT: u8 = 0x20;
const NULL_WORD: u32 = 0x6c6c756e;

/** Tells a null that was written out from a missing key, whose piece is all zeros. */
const STATED_NULL: u32 = ESCAPED;

/** Finds where values end. The functions return the address after the value, or 0 if it does not end before `end`. */
export class JsonValues {
  @inline static skipSpace(start: usize, end: usize): usize {
    let cursor = start;
    while (load<u8>(cursor) <= SPACE && cursor < end) cursor++;
    return cursor;
  }

  /** `start` follows the opening quote. */
  @inline static readString(start: usize, end: usize, piece: usize): usize {
    let flags = QUOTED;
    let cursor = Search.anyOf(start, end, QUOTE, BACKSLASH, BACKSLASH);
    while (load<u8>(cursor) === BACKSLASH && cursor < end) {
      flags = QUOTED | ESCAPED;
      cursor = Search.anyOf(cursor + 2, end, QUOTE, BACKSLASH, BACKSLASH);
    }
    Pieces.put(piece, start, u32(cursor - start) | flags);
    return cursor < end ? cursor + 1 : 0;
  }

  @inline static wordEnds(bytes: v128): i32 {
    const closes = i8x16.eq(v128.or(bytes, i8x16.splat(BRACE_BIT)), i8x16.splat(CLOSE_BRACE));
    const separates = v128.or(i8x16.le_u(bytes, i8x16.splat(SPACE)), i8x16.eq(bytes, i8x16.splat(COMMA)));
    return i8x16.bitmask(v128.or(closes, separates));
  }

  /** A number, `true`, `false` or `null`. Whoever parses the piece checks it. */
  @inline static readWord(start: usize, end: usize, piece: usize): usize {
    let cursor = start;
    for (; cursor < end; cursor += 32) {
      const found =
        JsonValues.wordEnds(v128.load(cursor)) | (JsonValues.wordEnds(v128.load(cursor, 16)) << 16);
      if (found === 0) continue;
      cursor += usize(ctz(found));
      break;
    }
    if (load<u32>(start) === NULL_WORD && cursor - start === 4) Pieces.put(piece, 0, STATED_NULL);
    else Pieces.put(piece, start, u32(cursor - start));
    return cursor > start && cursor < end ? cursor : 0;
  }

  @inline static read(start: usize, end: usize, piece: usize): usize {
    const first = load<u8>(start);
    if (first === QUOTE) return JsonValues.readString(start + 1, end, piece);
    if ((first | BRACE_BIT) === OPEN_BRACE) return readNested(start, end, piece);
    return JsonValues.readWord(start, end, piece);
  }
}

/** Only counts brackets. Whoever splits the piece checks it. */
function readNested(start: usize, end: usize, piece: usize): usize {
  let depth = 1;
  for (let cursor = start + 1; cursor < end; ) {
    const bytes = v128.load(cursor);
    const braces = Search.matches(
      v128.or(bytes, i8x16.splat(BRACE_BIT)),
      OPEN_BRACE,
      CLOSE_BRACE,
      CLOSE_BRACE,
    );
    const found = braces | Search.matches(bytes, QUOTE, QUOTE, QUOTE);
    if (found === 0) {
      cursor += 16;
      continue;
    }
    cursor += usize(ctz(found)) + 1;
    const byte = load<u8>(cursor - 1);
    if (byte === QUOTE) cursor = JsonValues.readString(cursor, end, piece);
    else depth += (byte | BRACE_BIT) === OPEN_BRACE ? 1 : -1;
    if (cursor === 0 || cursor > end) break;
    if (depth > 0) continue;
    Pieces.put(piece, start, u32(cursor - start));
    return cursor;
  }
  return 0;
}

/** A bit for each kind among the pieces, in the order of `KINDS` in src/text/parse-json.ts. */
export function jsonKindsOf(pieces: usize, count: usize): i32 {
  let kinds = 0;
  for (let piece = pieces; piece < pieces + count * PIECE_BYTES; piece += PIECE_BYTES) {
    const start = Pieces.start(piece);
    if (start === 0) continue;
    if (Pieces.has(piece, QUOTED)) kinds |= 1;
    else if (load<u8>(start) === OPEN_BRACE) kinds |= 2;
    else kinds |= load<u8>(start) === OPEN_BRACKET ? 4 : 8;
  }
  return kinds;
}
