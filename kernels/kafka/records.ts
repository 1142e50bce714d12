import { VarintReader } from "../decode/varint-reader";
import { Memory } from "../memory";
import { PIECE_BYTES, Pieces } from "../parse/pieces";
import { LINE_FEED } from "../text/ascii";
import { Varint } from "../varint";
import { Latest } from "./latest";

// A record is its length, a byte of attributes, a time and an offset counted from its batch's, a key, a value and
// headers. All numbers are zigzag varints, and a null has the length -1.

@unmanaged
export class Messages {
  valueOffsets: usize;
  valueData: usize;
  /** Bytes to leave off the end of each value. */
  endingLength: u32;
  /** Up to eight bytes to put before each value. */
  prefix: usize;
  prefixLength: u32;
  /** 0 without keys. */
  keyOffsets: usize;
  keyData: usize;
  keyValidity: usize;
}

/** Marks a listed row of which only the key is to be written. */
const TOMBSTONE: u32 = 1 << 31;
const DELETE: u8 = 0x64;

/** Copies a list of rows, with a tombstone after each whose letter in `operations` is d. Returns the new count. */
export function addKafkaTombstones(rows: usize, rowCount: usize, operations: usize, out: usize): i32 {
  let count: usize = 0;
  for (let index: usize = 0; index < rowCount; index++) {
    const row = Memory.uint32At(rows, index);
    store<u32>(out + (count++ << 2), row);
    if (load<u8>(operations + row) === DELETE) store<u32>(out + (count++ << 2), row | TOMBSTONE);
  }
  return i32(count);
}

class Sizes {
  @inline static ofVarint(value: u32): u32 {
    return (38 - clz(value | 1)) / 7;
  }
}

/**
 * Writes the listed rows as records, at least one, while they fit in `budget` bytes. Returns the bytes written, and
 * stores the number of records at `countAddress`.
 */
export function writeKafkaRecords(
  plan: usize,
  rows: usize,
  rowCount: u32,
  budget: usize,
  out: usize,
  countAddress: usize,
): i32 {
  const messages = changetype<Messages>(plan);
  const prefix = load<u64>(messages.prefix);
  let cursor = out;
  let index: u32 = 0;
  for (; index < rowCount; index++) {
    const row = Memory.uint32At(rows, index) & ~TOMBSTONE;
    const hasValue = row === Memory.uint32At(rows, index);
    const hasKey =
      messages.keyOffsets !== 0 && (messages.keyValidity === 0 || load<u8>(messages.keyValidity + row) !== 0);
    const keyLength = hasKey ? Memory.lengthAt(messages.keyOffsets, row) : 0;
    const keyMark = hasKey ? keyLength << 1 : 1;
    const bodyLength = Memory.lengthAt(messages.valueOffsets, row) - messages.endingLength;
    const valueLength = hasValue ? messages.prefixLength + bodyLength : 0;
    const valueMark = hasValue ? valueLength << 1 : 1;
    const varintBytes = Sizes.ofVarint(index << 1) + Sizes.ofVarint(keyMark) + Sizes.ofVarint(valueMark);
    // The attributes, the time and the number of headers are a zero each.
    const length = 3 + varintBytes + keyLength + valueLength;
    if (index > 0 && cursor - out + Sizes.ofVarint(length << 1) + length > budget) break;

    cursor = Varint.write(cursor, length << 1);
    store<u16>(cursor, 0);
    cursor = Varint.write(Varint.write(cursor + 2, index << 1), keyMark);
    if (hasKey)
      Memory.copyLoosely(cursor, messages.keyData + Memory.uint32At(messages.keyOffsets, row), keyLength);
    cursor = Varint.write(cursor + keyLength, valueMark);
    store<u64>(cursor, prefix);
    const body = messages.valueData + Memory.uint32At(messages.valueOffsets, row);
    if (hasValue) Memory.copyLoosely(cursor + messages.prefixLength, body, bodyLength);
    cursor += valueLength;
    store<u8>(cursor++, 0);
  }
  store<u32>(countAddress, index);
  return i32(cursor - out);
}

/** The varints of a record up to its value: its length, time, offset, and the lengths of its key and value. */
enum Part {
  Length,
  Time,
  Offset,
  KeyLength,
  ValueLength,
}

/**
 * Lists the values of the records whose offsets, counted from their batch's, are from `first` to `last`, and those
 * offsets. Null values are left out, and added to the count at `tombstoneCount`. With `latest`, the address of
 * `LatestOffsets`, so are those that it turns down. Returns how many are listed, or -1 if the records are damaged.
 */
export function findKafkaValues(
  start: usize,
  length: usize,
  recordCount: i32,
  first: i32,
  last: i32,
  values: usize,
  offsets: usize,
  tombstoneCount: usize,
  latest: usize,
  baseOffset: i64,
): i32 {
  const end = start + length;
  let next = start;
  let found: usize = 0;
  for (let record = 0; record < recordCount; record++) {
    let cursor = next;
    let limit = end;
    let offset: i64 = 0;
    let number: i64 = 0;
    let key: usize = 0;
    let keyLength: i64 = 0;
    for (let kind = Part.Length; kind <= Part.ValueLength; kind++) {
      const size = VarintReader.length(cursor, limit);
      if (size === 0) return -1;
      number = VarintReader.unzigzag(VarintReader.value(cursor, size));
      cursor += size;
      if (kind === Part.Offset) offset = number;
      if (kind === Part.Time || kind === Part.Offset) continue;
      if (number > i64(limit - cursor) || number < (kind === Part.Length ? 1 : -1)) return -1;
      if (kind === Part.Length) limit = cursor++ + usize(number);
      if (kind !== Part.KeyLength) continue;
      key = cursor;
      keyLength = number;
      if (number > 0) cursor += usize(number);
    }
    next = limit;
    if (offset < first || offset > last) continue;
    if (latest && !Latest.visit(latest, key, keyLength, baseOffset + offset)) continue;
    if (number < 0) {
      store<u32>(tombstoneCount, load<u32>(tombstoneCount) + 1);
      continue;
    }
    Pieces.put(values + found * PIECE_BYTES, cursor, u32(number));
    store<i32>(offsets + (found++ << 2), i32(offset));
  }
  return next === end ? i32(found) : -1;
}

/**
 * Copies the values to `out`, each with a line feed after it, and makes them refer to their copies. With `mayEndLine`,
 * a line feed at the end of a value counts as that one. Returns the bytes written.
 */
export function copyKafkaLines(values: usize, count: usize, mayEndLine: bool, out: usize): i32 {
  let cursor = out;
  for (let piece = values; piece < values + count * PIECE_BYTES; piece += PIECE_BYTES) {
    let length = Pieces.length(piece);
    if (mayEndLine && length > 0 && load<u8>(Pieces.start(piece) + length - 1) === LINE_FEED) length--;
    Memory.copyLoosely(cursor, Pieces.start(piece), length);
    Pieces.put(piece, cursor, u32(length));
    cursor += length;
    store<u8>(cursor++, LINE_FEED);
  }
  return i32(cursor - out);
}
