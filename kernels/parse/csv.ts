import { BACKSLASH, CARRIAGE_RETURN, LINE_FEED, QUOTE, SPACE } from "../text/ascii";
import { CRLF, Dialect, Escapes } from "./csv-dialect";
import { splitRegularRows } from "./csv-regular";
import { ESCAPED, PIECE_BYTES, Pieces } from "./pieces";
import { Search } from "./search";
import { Reason, Stop } from "./stop";

function escapeByteOf(escapes: Escapes): u8 {
  return escapes === Escapes.DoubledQuotes ? QUOTE : BACKSLASH;
}

/** In a quoted field, a quote or a backslash is the escape byte. It escapes only a quote and itself. */
function isEscapeAt(cursor: usize, end: usize, escapeByte: u8): bool {
  if (load<u8>(cursor) !== escapeByte || cursor + 1 === end) return false;
  const next = load<u8>(cursor, 1);
  return next === QUOTE || next === escapeByte;
}

/** Returns the address after the closing quote, or 0. */
function readQuoted(start: usize, end: usize, escapeByte: u8, piece: usize): usize {
  let flags: u32 = 0;
  let cursor = start;
  for (;;) {
    cursor = Search.anyOf(cursor, end, QUOTE, escapeByte, escapeByte);
    if (cursor === end) return 0;
    if (inline.always(isEscapeAt(cursor, end, escapeByte))) {
      flags = ESCAPED;
      cursor++;
    } else if (load<u8>(cursor) === QUOTE) break;
    cursor++;
  }
  Pieces.put(piece, start, u32(cursor - start) | flags);
  return cursor + 1;
}

/** Reads a field in which a backslash escapes any byte. Returns the address after it, or 0 if it is unfinished. */
function readBackslashed(fieldStart: usize, end: usize, dialect: Dialect, piece: usize): usize {
  const isQuoted =
    dialect.escapes === Escapes.BackslashAnywhere && fieldStart < end && load<u8>(fieldStart) === QUOTE;
  const start = fieldStart + usize(isQuoted);
  let flags: u32 = 0;
  let cursor = start;
  for (; cursor < end; cursor++) {
    const byte = load<u8>(cursor);
    if (byte === BACKSLASH) {
      flags = ESCAPED;
      cursor++;
      // The text is cut after a line break, so after an escaped one the field goes on.
      if (cursor === end || (cursor + 1 === end && Search.isLineEnd(load<u8>(cursor)))) return 0;
    } else if (isQuoted ? byte === QUOTE : Search.isLineEnd(byte) || dialect.isDelimiterAt(cursor, end))
      break;
  }
  if (isQuoted && cursor === end) return 0;
  const length = cursor - start;
  // Redshift drops the quotes before it looks for a null.
  const isNull = length === 0 ? !isQuoted : dialect.isNullText(start, length);
  if (isNull) Pieces.putNull(piece);
  else Pieces.put(piece, start, u32(length) | flags);
  return cursor + usize(isQuoted);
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
  const escapeByte = escapeByteOf(dialect.escapes);
  const escapesAnyByte = dialect.escapes >= Escapes.BackslashAnywhere;
  const stride = mostRows * PIECE_BYTES;
  const spare = pieces + (columnCount + 1) * stride;
  let cursor = start;
  let row: usize = 0;
  while (row < mostRows && cursor < end) {
    if (dialect.isRegular()) {
      row = splitRegularRows(cursor, end, dialect, columnCount, row, mostRows, pieces, stop);
      cursor = stop.rest;
      if (row === mostRows || cursor === end) break;
    }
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
      if (escapesAnyByte) {
        cursor = readBackslashed(cursor, end, dialect, piece);
        if (cursor === 0) return i32(row + stop.at(Reason.OpenQuote, fieldStart));
      } else if (load<u8>(cursor) === QUOTE && cursor < end) {
        cursor = inline.always(readQuoted(cursor + 1, end, escapeByte, piece));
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

    Pieces.put(pieces + row * PIECE_BYTES, rowStart, u32(cursor - rowStart));
    if (cursor < end) {
      if (!Search.isLineEnd(load<u8>(cursor))) return i32(row + stop.at(Reason.StrayQuote, cursor));
      cursor = min(cursor + 1 + usize(load<u16>(cursor) === CRLF), end);
    }
    if (fieldCount !== columnCount) {
      stop.rest = cursor;
      return i32(row + stop.at(Reason.FieldCount, rowStart, fieldCount));
    }
    row++;
  }
  stop.rest = cursor;
  return i32(row);
}

/** Drops the escapes of fields, in place. */
export function unescapeCsvFields(pieces: usize, count: usize, escapes: Escapes): void {
  const escapeByte = escapeByteOf(escapes);
  const escapesAnyByte = escapes >= Escapes.BackslashAnywhere;
  for (let piece = pieces; piece < pieces + count * PIECE_BYTES; piece += PIECE_BYTES) {
    if (!Pieces.has(piece, ESCAPED)) continue;
    const start = Pieces.start(piece);
    const end = start + Pieces.length(piece);
    let target = start;
    for (let cursor = start; cursor < end; target++) {
      if (escapesAnyByte) cursor += usize(load<u8>(cursor) === BACKSLASH);
      else cursor += usize(inline.always(isEscapeAt(cursor, end, escapeByte)));
      store<u8>(target, load<u8>(cursor++));
    }
    Pieces.put(piece, start, u32(target - start));
  }
}
