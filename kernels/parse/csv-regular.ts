import { CARRIAGE_RETURN, LINE_FEED, QUOTE } from "../text/ascii";
import { CRLF, Dialect } from "./csv-dialect";
import { ESCAPED, PIECE_BYTES, Pieces } from "./pieces";
import { Search } from "./search";
import { Stop } from "./stop";

const BLOCK_BYTES: usize = 64;

/** Masks have a bit for each byte of a block, as in Langdale and Lemire, "Parsing gigabytes of JSON per second". */
class Masks {
  @inline static of(block: usize, byte: v128): u64 {
    const first = u32(i8x16.bitmask(i8x16.eq(v128.load(block), byte)));
    const second = u32(i8x16.bitmask(i8x16.eq(v128.load(block, 16), byte)));
    const third = u32(i8x16.bitmask(i8x16.eq(v128.load(block, 32), byte)));
    const fourth = u32(i8x16.bitmask(i8x16.eq(v128.load(block, 48), byte)));
    return u64(first | (second << 16)) | (u64(third | (fourth << 16)) << 32);
  }

  /** Sets each bit that has an odd number of set bits at or below it. */
  @inline static prefixParity(mask: u64): u64 {
    let parity = mask ^ (mask << 1);
    parity ^= parity << 2;
    parity ^= parity << 4;
    parity ^= parity << 8;
    parity ^= parity << 16;
    return parity ^ (parity << 32);
  }

  @inline static following(mask: u64, maskBefore: u64): u64 {
    return (mask << 1) | (maskBefore >> 63);
  }
}

/**
 * Splits rows as long as they are plain RFC 4180: each has a line break, a field for each column, and quotes only
 * around fields or doubled inside them. Returns the first row that is left, which starts at `stop.rest`.
 */
export function splitRegularRows(
  start: usize,
  end: usize,
  dialect: Dialect,
  columnCount: usize,
  firstRow: usize,
  mostRows: usize,
  pieces: usize,
  stop: Stop,
): usize {
  const delimiterByte = load<u8>(dialect.delimiter);
  const delimiter = i8x16.splat(delimiterByte);
  const quote = i8x16.splat(QUOTE);
  const lineFeed = i8x16.splat(LINE_FEED);
  const carriageReturn = i8x16.splat(CARRIAGE_RETURN);
  const nullTextLength = dialect.nullTextLength;
  const stride = mostRows * PIECE_BYTES;
  let row = firstRow;
  let piece = pieces + row * PIECE_BYTES;
  let lastPiece = piece + columnCount * stride;
  let fieldStart = start;
  let hasDoubledQuotes = false;
  // The masks of the block before. The text starts as if after a separator.
  let quoted: u64 = 0;
  let closers: u64 = 0;
  let returns: u64 = 0;
  let separators = u64.MAX_VALUE;
  stop.rest = start;

  for (let block = start; block < end; block += BLOCK_BYTES) {
    const quotes = Masks.of(block, quote);
    const feeds = Masks.of(block, lineFeed);
    const returnsBefore = returns;
    const separatorsBefore = separators;
    const closersBefore = closers;
    returns = Masks.of(block, carriageReturn);
    quoted = Masks.prefixParity(quotes) ^ u64(i64(quoted) >> 63);
    separators = (Masks.of(block, delimiter) | feeds | returns) & ~quoted;
    closers = quotes & ~quoted;

    const openers = quotes & quoted;
    const afterClosers = Masks.following(closers, closersBefore);
    const strayOpeners = openers & ~(Masks.following(separators, separatorsBefore) | afterClosers);
    let irregular = strayOpeners | (afterClosers & ~(separators | openers));
    if (end - block < BLOCK_BYTES) irregular |= u64(1) << u64(end - block);
    if (openers & afterClosers) hasDoubledQuotes = true;

    const beforeIrregular = (irregular - 1) & ~irregular;
    let fieldEnds = separators & ~(feeds & Masks.following(returns, returnsBefore)) & beforeIrregular;
    for (; fieldEnds !== 0; fieldEnds &= fieldEnds - 1) {
      const fieldEnd = block + usize(ctz(fieldEnds));
      const length = fieldEnd - fieldStart;
      piece += stride;
      if (load<u8>(fieldStart) === QUOTE) {
        const closer = fieldEnd - 1;
        const isEscaped =
          hasDoubledQuotes && Search.anyOf(fieldStart + 1, closer, QUOTE, QUOTE, QUOTE) < closer;
        Pieces.put(piece, fieldStart + 1, u32(length - 2) | (isEscaped ? ESCAPED : 0));
      } else if (length === nullTextLength && dialect.isNullText(fieldStart, length)) Pieces.putNull(piece);
      else Pieces.put(piece, fieldStart, u32(length));
      fieldStart = fieldEnd + 1;

      if (load<u8>(fieldEnd) === delimiterByte) {
        if (piece === lastPiece) return row;
        continue;
      }
      if (piece !== lastPiece) return row;
      piece = pieces + row * PIECE_BYTES;
      Pieces.put(piece, stop.rest, u32(fieldEnd - stop.rest));
      fieldStart = min(fieldStart + usize(load<u16>(fieldEnd) === CRLF), end);
      stop.rest = fieldStart;
      if (++row === mostRows) return row;
      piece += PIECE_BYTES;
      lastPiece += PIECE_BYTES;
    }
    if (irregular !== 0) break;
  }
  return row;
}
