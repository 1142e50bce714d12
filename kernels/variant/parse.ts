// JSON text to variants. Each `read` returns the end of its value, or 0 to leave the text to the parser in TypeScript,
// which takes the rare numbers and names every fault.
import { Memory } from "../memory";
import { readFloat } from "../parse/floats";
import { unescapeString } from "../parse/json-strings";
import { COLON, COMMA, JsonValues, OPEN_BRACE, OPEN_BRACKET, TO_CLOSING } from "../parse/json-values";
import { Rule, readDecimal } from "../parse/numbers";
import { ESCAPED, Pieces } from "../parse/pieces";
import { Search } from "../parse/search";
import { CARRIAGE_RETURN, LINE_FEED, MINUS, POINT, QUOTE, SPACE, TAB } from "../text/ascii";
import { Digits } from "../text/digits";
import { Draft } from "./draft";
import { FALSE_TEXT, NULL_TEXT, TRUE_TEXT } from "./json";
import { MOST_DIGITS, TypeId } from "./layout";
import { IRREGULAR, NEEDS_ROOM, Output } from "./output";
import { Regular } from "./regular";

/** A draft can take 40 times the room of its text. */
const LONGEST_TEXT: usize = 1 << 20;
const PIECE = memory.data(8, 8);
const NUMBER = memory.data(32, 16);
const RULE = memory.data(offsetof<Rule>(), 8);

let end: usize = 0;

function skipSpace(start: usize): usize {
  let cursor = start;
  for (; cursor < end; cursor++) {
    const byte = load<u8>(cursor);
    if (byte > SPACE || (byte !== SPACE && byte !== TAB && byte !== LINE_FEED && byte !== CARRIAGE_RETURN))
      break;
  }
  return cursor;
}

function hasControls(text: usize, length: usize): bool {
  for (let done: usize = 0; done < length; done += 16) {
    const controls = i8x16.bitmask(i8x16.lt_u(v128.load(text + done), i8x16.splat(SPACE)));
    if (controls) return done + usize(ctz(controls)) < length;
  }
  return false;
}

/** Leaves the string in `PIECE`. */
function readString(start: usize): usize {
  const after = start < end && load<u8>(start) === QUOTE ? JsonValues.readString(start + 1, end, PIECE) : 0;
  const length = Pieces.length(PIECE);
  if (!after || hasControls(start + 1, length)) return 0;
  if (!Pieces.has(PIECE, ESCAPED)) return after;
  // The text must stay as it is, since it may be read again.
  const copy = Draft.reserve(length);
  if (!copy) return after;
  memory.copy(copy, start + 1, length);
  Pieces.put(PIECE, copy, u32(length));
  return unescapeString(PIECE) ? after : 0;
}

/** The narrowest type that holds these digits exactly. */
function exactTypeOf(low: i64, high: i64, scale: usize): i32 {
  if (high !== low >> 63) return TypeId.Decimal16;
  if (scale === 0) {
    if (low === i64(i16(low))) return low === i64(i8(low)) ? TypeId.Int8 : TypeId.Int16;
    return low === i64(i32(low)) ? TypeId.Int32 : TypeId.Int64;
  }
  const magnitude = u64(abs(low));
  if (scale <= 9 && magnitude < Digits.powerOfTen(9)) return TypeId.Decimal4;
  return scale <= 18 && magnitude < Digits.powerOfTen(18) ? TypeId.Decimal8 : TypeId.Decimal16;
}

function addNumber(parent: usize, text: usize, length: usize): bool {
  const point = Search.anyOf(text, text + length, POINT, POINT, POINT);
  const scale = point < text + length ? text + length - point - 1 : 0;
  const rule = changetype<Rule>(RULE);
  rule.width = 16;
  rule.scale = scale;
  rule.precision = MOST_DIGITS;
  rule.isStrict = 1;
  if (readDecimal(text, length, rule, NUMBER)) {
    const low = load<i64>(NUMBER);
    const high = load<i64>(NUMBER, 8);
    // Only a double keeps the sign of a zero.
    if ((low | high) !== 0 || load<u8>(text) !== MINUS) {
      Draft.addBits(parent, exactTypeOf(low, high, scale), low, high, i32(scale));
      return true;
    }
  }
  rule.width = 8;
  rule.isStrict = 0;
  if (!readFloat(text, length, rule, NUMBER)) return false;
  Draft.addBits(parent, TypeId.Double, load<u64>(NUMBER));
  return true;
}

function readWord(parent: usize, start: usize): usize {
  const after = JsonValues.readWord(start, end, PIECE) || end;
  const length = after - start;
  const word = length < 8 ? load<u64>(start) & ((u64(1) << (u64(length) << 3)) - 1) : 0;
  if (word === NULL_TEXT && length === 4) Draft.addBits(parent, TypeId.Null, 0);
  else if (word === TRUE_TEXT && length === 4) Draft.addBits(parent, TypeId.True, 1);
  else if (word === FALSE_TEXT && length === 5) Draft.addBits(parent, TypeId.False, 0);
  else if (!addNumber(parent, start, length)) return 0;
  return after;
}

function readCollection(parent: usize, start: usize, depth: i32): usize {
  if (!Regular.allowsCollection(depth)) return 0;
  const isObject = load<u8>(start) === OPEN_BRACE;
  const closing = load<u8>(start) + TO_CLOSING;
  const collection = isObject ? Draft.addObject(parent) : Draft.addArray(parent);
  let cursor = skipSpace(start + 1);
  if (cursor < end && load<u8>(cursor) === closing) return cursor + 1;
  while (true) {
    if (isObject) {
      cursor = readString(skipSpace(cursor));
      if (!cursor) return 0;
      Draft.setKey(Pieces.start(PIECE), Pieces.length(PIECE));
      cursor = skipSpace(cursor);
      if (cursor === end || load<u8>(cursor++) !== COLON) return 0;
    }
    cursor = readValue(collection, cursor, depth + 1);
    if (!cursor || cursor === end) return 0;
    const separator = load<u8>(cursor++);
    if (separator !== COMMA) return separator === closing ? cursor : 0;
  }
}

/** With the spaces on both sides. */
function readValue(parent: usize, spaced: usize, depth: i32): usize {
  const start = skipSpace(spaced);
  if (start === end) return 0;
  const first = load<u8>(start);
  let after: usize = 0;
  if (first === OPEN_BRACE || first === OPEN_BRACKET) after = readCollection(parent, start, depth);
  else if (first !== QUOTE) after = readWord(parent, start);
  else {
    after = readString(start);
    Draft.addScalar(parent, TypeId.String, 0, Pieces.start(PIECE), Pieces.length(PIECE));
  }
  return after ? skipSpace(after) : 0;
}

/**
 * Appends the variant of each valid slot's JSON, which is valid UTF-8, from `first` on. Returns `count`, or the slot that it
 * leaves to the caller, or the complement of the slot that needs more than `capacity`.
 */
export function parseJsonVariants(
  offsets: usize,
  data: usize,
  validity: usize,
  count: usize,
  first: usize,
  outOffsets: usize,
  out: usize,
  capacity: usize,
): i32 {
  let cursor = out + Memory.uint32At(outOffsets, first);
  for (let slot = first; slot < count; slot++) {
    if (!validity || load<u8>(validity + slot)) {
      const text = data + Memory.uint32At(offsets, slot);
      end = data + Memory.uint32At(offsets, slot + 1);
      Draft.begin(cursor, out + capacity);
      cursor = end - text <= LONGEST_TEXT && readValue(0, text, 0) === end ? Draft.encode() : IRREGULAR;
      if (cursor <= NEEDS_ROOM) return Output.stopAt(slot, cursor);
    }
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(count);
}
