import { Memory } from "../memory";
import { CARRIAGE_RETURN, HASH, LINE_FEED, QUOTE } from "./ascii";

const BYTE_ORDER_MARK: u32 = 0xbfbbef;

class Csv {
  /** `delimiter` is the delimiter's first byte. */
  @inline static holdsSpecial(bytes: usize, length: usize, delimiter: u8): bool {
    const delimiters = i8x16.splat(delimiter);
    for (let done: usize = 0; done < length; done += 16) {
      const block = v128.load(bytes + done);
      const breaks = v128.or(
        i8x16.eq(block, i8x16.splat(LINE_FEED)),
        i8x16.eq(block, i8x16.splat(CARRIAGE_RETURN)),
      );
      const marks = v128.or(i8x16.eq(block, i8x16.splat(QUOTE)), i8x16.eq(block, delimiters));
      const found = i8x16.bitmask(v128.or(breaks, marks));
      if (found !== 0) return done + usize(ctz(found)) < length;
    }
    return false;
  }

  /** Whether a reader could take the bare text for a null, a comment or the file's byte order mark. */
  @inline static isMistakable(text: usize, length: usize, nullText: usize, nullLength: usize): bool {
    const start = load<u32>(text) & 0xffffff;
    if (length === 0 || u8(start) === HASH || start === BYTE_ORDER_MARK) return true;
    return length === nullLength && Memory.commonPrefix(text, nullText, length) === length;
  }

  @inline static copyDoublingQuotes(start: usize, text: usize, length: usize): usize {
    const end = text + length;
    let cursor = start;
    let source = text;
    while (source < end) {
      const block = v128.load(source);
      const limit = i32(min<usize>(end - source, 16));
      const plain = ctz(i8x16.bitmask(i8x16.eq(block, i8x16.splat(QUOTE))) | (1 << limit));
      const quoteCount = i32(plain < limit);
      v128.store(cursor, block);
      store<u8>(cursor + plain, QUOTE, 1);
      cursor += plain + 2 * quoteCount;
      source += plain + quoteCount;
    }
    return cursor;
  }
}

/** Whether `writeCsvFields` may change any slot. */
export function needsCsvQuotes(
  offsets: usize,
  data: usize,
  validity: usize,
  count: usize,
  delimiter: u8,
  nullText: usize,
  nullLength: usize,
): bool {
  const first = load<u32>(offsets);
  if (Csv.holdsSpecial(data + first, Memory.uint32At(offsets, count) - first, delimiter)) return true;
  for (let slot: usize = 0; slot < count; slot++) {
    // A null counts as one byte long, so that nulls here and there cost no mispredicted branch.
    const isNull = validity ? u32(load<u8>(validity + slot)) ^ 1 : 0;
    const length = Memory.lengthAt(offsets, slot) | isNull;
    if (Csv.isMistakable(data + Memory.uint32At(offsets, slot), length, nullText, nullLength)) return true;
  }
  return false;
}

/** Writes each slot as a field of RFC 4180, in quotes only where it needs them. Returns the total length. */
export function writeCsvFields(
  offsets: usize,
  data: usize,
  count: usize,
  delimiter: u8,
  nullText: usize,
  nullLength: usize,
  outOffsets: usize,
  out: usize,
): i32 {
  let cursor = out;
  store<u32>(outOffsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const text = data + Memory.uint32At(offsets, slot);
    const length = Memory.lengthAt(offsets, slot);
    if (Csv.isMistakable(text, length, nullText, nullLength) || Csv.holdsSpecial(text, length, delimiter)) {
      store<u8>(cursor, QUOTE);
      cursor = Csv.copyDoublingQuotes(cursor + 1, text, length);
      store<u8>(cursor++, QUOTE);
    } else {
      Memory.copyLoosely(cursor, text, length);
      cursor += length;
    }
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(cursor - out);
}

/** Copies each slot with its quotes doubled. Returns the total length. */
export function doubleCsvQuotes(
  offsets: usize,
  data: usize,
  count: usize,
  outOffsets: usize,
  out: usize,
): i32 {
  let cursor = out;
  store<u32>(outOffsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    cursor = Csv.copyDoublingQuotes(
      cursor,
      data + Memory.uint32At(offsets, slot),
      Memory.lengthAt(offsets, slot),
    );
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(cursor - out);
}
