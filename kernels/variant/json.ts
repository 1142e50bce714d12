import { Memory } from "../memory";
import { COLON, COMMA, OPEN_BRACE, OPEN_BRACKET, TO_CLOSING } from "../parse/json-values";
import { QUOTE } from "../text/ascii";
import { Decimals } from "../text/decimals";
import { Digits } from "../text/digits";
import { FloatStyle, Floats } from "../text/floats";
import { bytesToHex, Hex } from "../text/hex";
import { Json } from "../text/json-strings";
import { Temporal } from "../text/temporal";
import { BasicType, Collection, Metadata, TypeId, Value } from "./layout";

const UPPER_Z: u8 = 0x5a;
// Characters, the first in the lowest byte.
export const NULL_TEXT: u64 = 0x6c6c756e;
export const TRUE_TEXT: u64 = 0x65757274;
export const FALSE_TEXT: u64 = 0x65736c6166;

/** Room for a scalar of fixed width, and for the quotes around any other. */
const SCALAR_BYTES: u64 = 64;
/** As in \u001f. */
const LONGEST_ESCAPE: u64 = 6;
const NEEDS_ROOM: usize = 0;
const WIDENED = memory.data(32, 16);

let limit: usize = 0;

function lacksRoom(cursor: usize, textLength: usize): bool {
  return u64(cursor) + SCALAR_BYTES + u64(textLength) * LONGEST_ESCAPE > u64(limit);
}

function writeString(cursor: usize, text: usize, length: usize): usize {
  return lacksRoom(cursor, length) ? NEEDS_ROOM : Json.writeString(cursor, text, length);
}

function writeWord(cursor: usize, word: u64): usize {
  store<u64>(cursor, word);
  return cursor + 8 - usize(clz(word) >> 3);
}

/** The text of a value that JSON has no kind for. */
function writeText(cursor: usize, id: i32, content: usize): usize {
  if (id === TypeId.Uuid) return Hex.writeUuid(cursor, content);
  if (id === TypeId.Date) return Temporal.writeDate(cursor, load<i32>(content));
  if (id === TypeId.Time) return Temporal.writeTime(cursor, load<i64>(content), 6);
  if (id === TypeId.Binary) {
    bytesToHex(content + 4, load<u32>(content), cursor);
    return cursor + 2 * usize(load<u32>(content));
  }
  const end = Temporal.writeTimestamp(cursor, load<i64>(content), id >= TypeId.InstantNanos ? 9 : 6);
  store<u8>(end, UPPER_Z);
  return end + usize(id === TypeId.Instant || id === TypeId.InstantNanos);
}

function writePrimitive(cursor: usize, id: i32, content: usize): usize {
  if (id === TypeId.String) return writeString(cursor, content + 4, load<u32>(content));
  if (id <= TypeId.False)
    return writeWord(cursor, id === TypeId.Null ? NULL_TEXT : id === TypeId.True ? TRUE_TEXT : FALSE_TEXT);
  if (id <= TypeId.Int64) return Digits.writeSigned(cursor, Value.signed(content, Value.widthOf(id)));
  if (id === TypeId.Double) return Floats.write(cursor, load<u64>(content), 11, 52, FloatStyle.Json);
  if (id === TypeId.Float) return Floats.write(cursor, load<u32>(content), 8, 23, FloatStyle.Json);
  if (id === TypeId.Decimal16) return Decimals.writeWide(cursor, content + 1, 16, load<u8>(content));
  if (Value.isDecimal(id)) {
    store<i64>(WIDENED, Value.signed(content + 1, Value.widthOf(id)));
    return Decimals.writeWide(cursor, WIDENED, 8, load<u8>(content));
  }
  if (id === TypeId.Binary && lacksRoom(cursor, load<u32>(content))) return NEEDS_ROOM;
  store<u8>(cursor, QUOTE);
  const end = writeText(cursor + 1, id, content);
  store<u8>(end, QUOTE);
  return end + 1;
}

function writeValue(start: usize, metadata: usize, value: usize): usize {
  if (lacksRoom(start, 0)) return NEEDS_ROOM;
  const basicType = Value.basicType(value);
  if (basicType === BasicType.Primitive) return writePrimitive(start, Value.header(value), value + 1);
  if (basicType === BasicType.ShortString) return writeString(start, value + 1, Value.header(value));
  const isObject = basicType === BasicType.Object;
  const count = Collection.count(value);
  const opening = isObject ? OPEN_BRACE : OPEN_BRACKET;
  store<u8>(start, opening);
  let cursor = start + 1;
  for (let index: usize = 0; index < count; index++) {
    if (index > 0) store<u8>(cursor++, COMMA);
    if (isObject) {
      const id = Collection.keyId(value, index);
      cursor = writeString(cursor, Metadata.key(metadata, id), Metadata.keyLength(metadata, id));
      if (cursor === NEEDS_ROOM) return cursor;
      store<u8>(cursor++, COLON);
    }
    cursor = writeValue(cursor, metadata, Collection.at(value, index));
    if (cursor === NEEDS_ROOM || lacksRoom(cursor, 0)) return NEEDS_ROOM;
  }
  store<u8>(cursor, opening + TO_CLOSING);
  return cursor + 1;
}

/** Appends the valid slots from `first` on. Returns `count`, or the complement of the slot that needs more than `capacity`. */
export function writeVariantsAsJson(
  offsets: usize,
  data: usize,
  validity: usize,
  count: usize,
  first: usize,
  outOffsets: usize,
  out: usize,
  capacity: usize,
): i32 {
  limit = out + capacity;
  let cursor = out + Memory.uint32At(outOffsets, first);
  for (let slot = first; slot < count; slot++) {
    const metadata = data + Memory.uint32At(offsets, slot);
    if (!validity || load<u8>(validity + slot)) cursor = writeValue(cursor, metadata, Metadata.end(metadata));
    if (cursor === NEEDS_ROOM) return ~i32(slot);
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(count);
}

/** A byte for each text that `writeVariantsAsJson` wrote: 1, unless it is empty or `null`. */
export function markJsonValues(offsets: usize, data: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const isNull = u64(load<u32>(data + Memory.uint32At(offsets, slot))) === NULL_TEXT;
    store<u8>(out + slot, u8(Memory.lengthAt(offsets, slot) > 0 && !isNull));
  }
}
