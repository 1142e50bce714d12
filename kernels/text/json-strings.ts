import { Memory } from "../memory";
import { BACKSLASH, QUOTE, SPACE } from "./ascii";
import { HEX_DIGITS } from "./hex";

// The letters of \b, \t, \n, \f and \r, at the places of their characters.
const SHORT_ESCAPES = memory.data<u64>([0, 0x7266006e7462, 0, 0]);
const UNICODE_ESCAPE: u32 = 0x3030755c; // \u00

export class Json {
  /** With its quotes. */
  @inline static writeString(start: usize, text: usize, length: usize): usize {
    const end = text + length;
    let source = text;
    let cursor = start;
    store<u8>(cursor++, QUOTE);
    while (source < end) {
      const block = v128.load(source);
      const found = i8x16.bitmask(
        v128.or(i8x16.lt_u(block, i8x16.splat(SPACE)), Json.quotesAndBackslashes(block)),
      );
      const plain = usize(ctz(found | (1 << i32(min<usize>(end - source, 16)))));
      v128.store(cursor, block);
      cursor += plain;
      source += plain;
      if (plain < 16 && source < end) cursor = writeEscape(cursor, load<u8>(source++));
    }
    store<u8>(cursor++, QUOTE);
    return cursor;
  }

  @inline static quotesAndBackslashes(block: v128): v128 {
    return v128.or(i8x16.eq(block, i8x16.splat(QUOTE)), i8x16.eq(block, i8x16.splat(BACKSLASH)));
  }
}

/** Whether the bytes are all ASCII characters that a JSON string holds as they are. */
export function isPlainJsonText(bytes: usize, length: usize): bool {
  for (let done: usize = 0; done < length; done += 16) {
    const block = v128.load(bytes + done);
    // With their sign, bytes beyond ASCII are below the space too.
    const found = i8x16.bitmask(
      v128.or(i8x16.lt_s(block, i8x16.splat(SPACE)), Json.quotesAndBackslashes(block)),
    );
    if (found !== 0) return done + usize(ctz(found)) >= length;
  }
  return true;
}

function writeEscape(cursor: usize, byte: u32): usize {
  const letter: u32 = byte < u32(SPACE) ? load<u8>(byte, SHORT_ESCAPES) : byte;
  if (letter !== 0) {
    store<u8>(cursor, BACKSLASH);
    store<u8>(cursor, letter, 1);
    return cursor + 2;
  }
  store<u32>(cursor, UNICODE_ESCAPE);
  store<u8>(cursor, load<u8>(byte >> 4, HEX_DIGITS), 4);
  store<u8>(cursor, load<u8>(byte & 15, HEX_DIGITS), 5);
  return cursor + 6;
}

/** Writes each valid slot as a JSON string, with its quotes; `validity` may be 0. Returns the total length. */
export function writeJsonStrings(
  offsets: usize,
  data: usize,
  validity: usize,
  count: usize,
  outOffsets: usize,
  out: usize,
): i32 {
  let cursor = out;
  for (let slot: usize = 0; slot < count; slot++) {
    store<u32>(outOffsets + (slot << 2), u32(cursor - out));
    if (validity && !load<u8>(validity + slot)) continue;
    cursor = Json.writeString(cursor, data + Memory.uint32At(offsets, slot), Memory.lengthAt(offsets, slot));
  }
  store<u32>(outOffsets + (count << 2), u32(cursor - out));
  return i32(cursor - out);
}
