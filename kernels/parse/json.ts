import { Memory } from "../memory";
import { CARRIAGE_RETURN, LINE_FEED, QUOTE } from "../text/ascii";
import { unescapeString } from "./json-strings";
import { COLON, COMMA, JsonValues, OPEN_BRACE, OPEN_BRACKET, TO_CLOSING } from "./json-values";
import { ESCAPED, PIECE_BYTES, Pieces, QUOTED } from "./pieces";
import { Search } from "./search";
import { Reason, Stop } from "./stop";

// JSON is split one level at a time, so that each column's values can then be parsed in a loop of their own.

const KEY = memory.data(8, 8);

/** The steps through an object or an array. Each returns 0 once it has told `stop` why. */
class Container {
  /** The address of the first entry, or `end` if there is none. */
  @inline static enter(piece: usize, opening: u8, stop: Stop): usize {
    const end = Pieces.start(piece) + Pieces.length(piece);
    const start = JsonValues.skipSpace(Pieces.start(piece), end);
    if (start === end || load<u8>(start) !== opening || Pieces.has(piece, QUOTED)) {
      return stop.at(Reason.OtherKind, start, end - start);
    }
    const cursor = JsonValues.skipSpace(start + 1, end);
    const isEmpty = cursor === end || load<u8>(cursor) === opening + TO_CLOSING;
    return isEmpty ? Container.leave(cursor, end, opening, stop) : cursor;
  }

  @inline static leave(cursor: usize, end: usize, opening: u8, stop: Stop): usize {
    if (cursor >= end || load<u8>(cursor) !== opening + TO_CLOSING) return stop.at(Reason.Syntax, cursor);
    const after = JsonValues.skipSpace(cursor + 1, end);
    return after === end ? end : stop.at(Reason.Syntax, after);
  }

  /** Reads a key and its colon. */
  static readKey(start: usize, end: usize, piece: usize, stop: Stop): usize {
    const after = load<u8>(start) === QUOTE ? JsonValues.readString(start + 1, end, piece) : 0;
    if (after === 0) return stop.at(Reason.Syntax, start);
    const colon = JsonValues.skipSpace(after, end);
    return colon < end && load<u8>(colon) === COLON ? colon + 1 : stop.at(Reason.Syntax, colon);
  }

  /** Reads a value. Returns the address of the next entry, or `end`. */
  @inline static readValue(from: usize, end: usize, opening: u8, piece: usize, stop: Stop): usize {
    const start = JsonValues.skipSpace(from, end);
    const after = JsonValues.read(start, end, piece);
    if (after === 0) return stop.at(Reason.Syntax, start);
    const cursor = JsonValues.skipSpace(after, end);
    if (load<u8>(cursor) !== COMMA || cursor === end) return Container.leave(cursor, end, opening, stop);
    const next = JsonValues.skipSpace(cursor + 1, end);
    return next < end ? next : stop.at(Reason.Syntax, cursor);
  }
}

/** The lines that are not blank. Returns how many. */
export function splitJsonLines(
  start: usize,
  end: usize,
  mostRows: usize,
  rows: usize,
  stopAddress: usize,
): i32 {
  let cursor = JsonValues.skipSpace(start, end);
  let row: usize = 0;
  for (; row < mostRows && cursor < end; row++) {
    const lineEnd = Search.anyOf(cursor, end, LINE_FEED, CARRIAGE_RETURN, CARRIAGE_RETURN);
    Pieces.put(rows + row * PIECE_BYTES, cursor, u32(lineEnd - cursor));
    cursor = JsonValues.skipSpace(lineEnd, end);
  }
  changetype<Stop>(stopAddress).rest = cursor;
  return i32(row);
}

/** The member whose name is in `KEY`, looking from `first` on; `memberCount` if there is none. */
function findMember(offsets: usize, data: usize, memberCount: usize, first: usize): usize {
  const length = Pieces.length(KEY);
  for (let tried: usize = 0; tried < memberCount; tried++) {
    const member = first + tried - (first + tried >= memberCount ? memberCount : 0);
    if (Memory.lengthAt(offsets, member) !== length) continue;
    const name = data + Memory.uint32At(offsets, member);
    if (Memory.commonPrefix(name, Pieces.start(KEY), length) === length) return member;
  }
  return memberCount;
}

/**
 * Gives each member of the objects `count` pieces in `out`, which starts as zeros. `offsets` and `data` hold the
 * members' names and then each name as it is mostly written: in quotes, with a colon.
 */
export function splitJsonMembers(
  objects: usize,
  count: usize,
  offsets: usize,
  data: usize,
  memberCount: usize,
  out: usize,
  stopAddress: usize,
): void {
  const stop = changetype<Stop>(stopAddress);
  const writtenOffsets = offsets + (memberCount << 2);
  for (let slot: usize = 0; slot < count; slot++) {
    const object = objects + slot * PIECE_BYTES;
    if (Pieces.start(object) === 0) continue;
    const end = Pieces.start(object) + Pieces.length(object);
    let cursor = Container.enter(object, OPEN_BRACE, stop);
    // Keys mostly come in the same order in every object.
    for (let member: usize = 0; cursor !== end; member++) {
      if (cursor === 0) return;
      const keyStart = cursor;
      const length = usize(Memory.lengthAt(writtenOffsets, member));
      const written = data + Memory.uint32At(writtenOffsets, member);
      if (
        member < memberCount &&
        length < end - cursor &&
        Memory.commonPrefix(cursor, written, length) === length
      ) {
        cursor += length;
      } else {
        cursor = Container.readKey(cursor, end, KEY, stop);
        if (cursor === 0) return;
        if (Pieces.has(KEY, ESCAPED) && !unescapeString(KEY)) cursor = stop.at(Reason.Syntax, keyStart);
        else member = findMember(offsets, data, memberCount, member);
        if (cursor !== 0 && member === memberCount)
          cursor = stop.at(Reason.UnknownKey, keyStart + 1, Pieces.length(KEY));
        if (cursor === 0) return;
      }
      const piece = out + (member * count + slot) * PIECE_BYTES;
      if (load<u64>(piece) !== 0) cursor = stop.at(Reason.RepeatedKey, keyStart, member);
      else cursor = Container.readValue(cursor, end, OPEN_BRACE, piece, stop);
    }
  }
}

/** The entries of arrays or, given room for `keys`, of objects, with `count + 1` offsets. */
export function splitJsonEntries(
  containers: usize,
  count: usize,
  offsets: usize,
  keys: usize,
  values: usize,
  stopAddress: usize,
): void {
  const stop = changetype<Stop>(stopAddress);
  const opening = keys ? OPEN_BRACE : OPEN_BRACKET;
  let total: usize = 0;
  store<u32>(offsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const container = containers + slot * PIECE_BYTES;
    const end = Pieces.start(container) + Pieces.length(container);
    let cursor = end === 0 ? end : Container.enter(container, opening, stop);
    for (; cursor !== end; total++) {
      if (keys && cursor !== 0) cursor = Container.readKey(cursor, end, keys + total * PIECE_BYTES, stop);
      if (cursor === 0) return;
      cursor = Container.readValue(cursor, end, opening, values + total * PIECE_BYTES, stop);
    }
    store<u32>(offsets + (slot << 2), u32(total), 4);
  }
}
