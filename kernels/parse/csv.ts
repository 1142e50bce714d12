import { Memory } from "../memory";
import { CARRIAGE_RETURN, LINE_FEED, QUOTE, SPACE } from "../text/ascii";
import { ESCAPED, PIECE_BYTES, Pieces } from "./pieces";
import { Search } from "./search";
import { Reason, Stop } from "./stop";

const CRLF: u16 = 0x0a0d;

/** As src/formats/csv/read/tokenizer.ts lays it out. */
@unmanaged
class Dialect {
  delimiter!: usize;
  delimiterLength!: usize;
  nullText!: usize;
  nullTextLength!: usize;
  skipsSpaces!: u32;
  skipsEmptyRows!: u32;

  @inline isDelimiterAt(cursor: usize, end: usize): bool {
    const length = this.delimiterLength;
    if (load<u8>(cursor) !== load<u8>(this.delimiter)) return false;
    return length === 1 || Memory.commonPrefix(cursor, this.delimiter, min(length, end - cursor)) === length;
  }

  @inline isNullText(start: usize, length: usize): bool {
    return length === this.nullTextLength && Memory.commonPrefix(start, this.nullText, length) === length;
  }
}

/** Returns the address after the closing quote, or 0. */
function readQuoted(start: usize, end: usize, piece: usize): usize {
  let flags: u32 = 0;
  let cursor = start;
  for (;;) {
    cursor = Search.anyOf(cursor, end, QUOTE, QUOTE, QUOTE);
    if (cursor === end) return 0;
    if (cursor + 1 === end || load<u8>(cursor, 1) !== QUOTE) break;
    flags = ESCAPED;
    cursor += 2;
  }
  Pieces.put(piece, start, u32(cursor - start) | flags);
  return cursor + 1;
}

/** The address after a line of nothing but spaces, or `start`. */
function skipBlankLine(start: usize, end: usize, delimiterByte: u8): usize {
  let cursor = start;
  while (cursor < end && load<u8>(cursor) === SPACE && delimiterByte !== SPACE) cursor++;
  if (cursor === end) return end;
  return Search.isLineEnd(load<u8>(cursor)) ? cursor + 1 : start;
}

/**
 * Splits text that ends with a line into rows, and returns how many. `pieces` has `mostRows` for the rows themselves,
 * as many for each column, and one to spare. A blank line is a row only where there is one column.
 */
export function splitCsvRows(
  start: usize,
  end: usize,
  dialectAddress: usize,
  columnCount: usize,
  mostRows: usize,
  pieces: usize,
  stopAddress: usize,
): i32 {
  const dialect = changetype<Dialect>(dialectAddress);
  const stop = changetype<Stop>(stopAddress);
  const delimiterByte = load<u8>(dialect.delimiter);
  const stride = mostRows * PIECE_BYTES;
  const spare = pieces + (columnCount + 1) * stride;
  let cursor = start;
  let row: usize = 0;
  while (row < mostRows && cursor < end) {
    const rowStart = cursor;
    stop.rest = rowStart;
    if (columnCount !== 1) cursor = inline.always(skipBlankLine(cursor, end, delimiterByte));
    if (cursor !== rowStart) continue;

    let piece = pieces + row * PIECE_BYTES;
    let fieldCount: usize = 0;
    for (;;) {
      const fieldStart = cursor;
      piece = min(piece + stride, spare);
      fieldCount++;
      if (load<u8>(cursor) === QUOTE && cursor < end) {
        cursor = inline.always(readQuoted(cursor + 1, end, piece));
        if (cursor === 0) return i32(row + stop.at(Reason.OpenQuote, fieldStart));
      } else {
        for (; ; cursor++) {
          cursor = Search.anyOf(cursor, end, delimiterByte, LINE_FEED, CARRIAGE_RETURN);
          if (dialect.delimiterLength === 1 || cursor === end) break;
          if (load<u8>(cursor) !== delimiterByte || dialect.isDelimiterAt(cursor, end)) break;
        }
        if (dialect.isNullText(fieldStart, cursor - fieldStart)) Pieces.putNull(piece);
        else Pieces.put(piece, fieldStart, u32(cursor - fieldStart));
      }
      if (cursor === end || !dialect.isDelimiterAt(cursor, end)) break;
      cursor += dialect.delimiterLength;
      while (dialect.skipsSpaces && cursor < end && load<u8>(cursor) === SPACE) cursor++;
    }

    const rowLength = cursor - rowStart;
    Pieces.put(pieces + row * PIECE_BYTES, rowStart, u32(rowLength));
    if (cursor < end) {
      if (!Search.isLineEnd(load<u8>(cursor))) return i32(row + stop.at(Reason.StrayQuote, cursor));
      cursor = min(cursor + 1 + usize(load<u16>(cursor) === CRLF), end);
    }
    if (dialect.skipsEmptyRows && rowLength === (fieldCount - 1) * dialect.delimiterLength) continue;
    if (fieldCount !== columnCount) {
      stop.rest = cursor;
      return i32(row + stop.at(Reason.FieldCount, rowStart, fieldCount));
    }
    row++;
  }
  stop.rest = cursor;
  return i32(row);
}

/** Turns each doubled quote into one, in place. */
export function undoubleCsvQuotes(pieces: usize, count: usize): void {
  for (let piece = pieces; piece < pieces + count * PIECE_BYTES; piece += PIECE_BYTES) {
    if (!Pieces.has(piece, ESCAPED)) continue;
    const start = Pieces.start(piece);
    const end = start + Pieces.length(piece);
    let target = start;
    for (let cursor = start; cursor < end; target++) {
      const byte = load<u8>(cursor);
      store<u8>(target, byte);
      cursor += 1 + usize(byte === QUOTE);
    }
    Pieces.put(piece, start, u32(target - start));
  }
}
