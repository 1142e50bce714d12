import { readFloat } from "./floats";
import { HexText } from "./hex";
import { NumberText, Rule, readDecimal } from "./numbers";
import { PIECE_BYTES, Pieces } from "./pieces";
import { ShortNumbers } from "./short-numbers";
import { readDate, readTime, readTimestamp } from "./temporal";

/** The kinds of type that are parsed here. Every value of another kind is left to the caller. */
export enum Form {
  Other,
  Boolean,
  Int,
  Decimal,
  Float,
  Date,
  Time,
  Timestamp,
  Uuid,
  Fixed,
}

const LOWER_CASE_BITS: u64 = 0x2020202020;
const TRUE_WORD: u64 = 0x65757274;
const FALSE_WORD: u64 = 0x65736c6166;
const UUID_DIGITS: usize = 32;
/** What databases put before hex digits: `0x` and `\x`. */
const ZERO_X: u16 = 0x7830;
const BACKSLASH_X: u16 = 0x785c;

function readBoolean(text: usize, length: usize, rule: Rule, out: usize): bool {
  const word = (load<u64>(text) | LOWER_CASE_BITS) & ((u64(1) << (u64(length) << 3)) - 1);
  if (length === 1 && !rule.isStrict) {
    // 1 and 0, or PostgreSQL's t and f.
    const letter = load<u8>(text);
    store<u8>(out, u8(letter === 0x31 || word === 0x74));
    return (letter | 1) === 0x31 || word === 0x74 || word === 0x66;
  }
  const isTrue = length === 4;
  store<u8>(out, u8(isTrue));
  return length - 4 < 2 && word === select<u64>(TRUE_WORD, FALSE_WORD, isTrue);
}

function hexPrefixLength(text: usize, length: usize): usize {
  return length >= 2 && (load<u16>(text) === ZERO_X || load<u16>(text) === BACKSLASH_X) ? 2 : 0;
}

/** Returns the first slot whose text it leaves to the caller, or `count`. */
function parseAny(pieces: usize, first: usize, count: usize, rule: Rule, values: usize): usize {
  const form = rule.form;
  for (let slot = first; slot < count; slot++) {
    const piece = pieces + slot * PIECE_BYTES;
    const text = Pieces.start(piece);
    const length = Pieces.length(piece);
    const out = values + slot * rule.width;
    if (text === 0) {
      v128.store(out, i8x16.splat(0));
      continue;
    }
    if (length === 0 || Pieces.has(piece, rule.refusedFlags)) return slot;
    let fits = false;
    if (form === Form.Int) fits = NumberText.readInteger(text, length, rule, out);
    else if (form === Form.Float) fits = readFloat(text, length, rule, out);
    else if (form === Form.Decimal) fits = readDecimal(text, length, rule, out);
    else if (form === Form.Timestamp) fits = readTimestamp(text, length, rule, out);
    else if (form === Form.Date) fits = readDate(text, length, out);
    else if (form === Form.Boolean) fits = readBoolean(text, length, rule, out);
    else if (form === Form.Time) fits = readTime(text, length, rule, out);
    else if (form === Form.Uuid)
      fits = HexText.readUuid(text, length, out) && !(rule.isStrict && length === UUID_DIGITS);
    else if (form === Form.Fixed) {
      const prefix = hexPrefixLength(text, length);
      fits = length - prefix === rule.width << 1 && HexText.readBytes(text + prefix, length - prefix, out);
    }
    if (!fits) return slot;
  }
  return count;
}

function parseDates(pieces: usize, first: usize, count: usize, values: usize): usize {
  for (let slot = first; slot < count; slot++) {
    const text = Pieces.start(pieces + slot * PIECE_BYTES);
    const lengthAndFlags = load<u32>(pieces + slot * PIECE_BYTES, 4);
    if (text === 0) store<i32>(values + (slot << 2), 0);
    else if (!inline.always(readDate(text, lengthAndFlags, values + (slot << 2)))) return slot;
  }
  return count;
}

/** The same for the commonest forms alone, in loops that are several times as fast. */
function parseCommon(pieces: usize, first: usize, count: usize, rule: Rule, values: usize): usize {
  const form = rule.form;
  if (form === Form.Date) return parseDates(pieces, first, count, values);
  if (form === Form.Int) return ShortNumbers.parse(pieces, first, count, rule, values, false, false);
  if (form === Form.Decimal && rule.width <= 8)
    return ShortNumbers.parse(pieces, first, count, rule, values, true, false);
  if (form === Form.Float && rule.width === 8)
    return ShortNumbers.parse(pieces, first, count, rule, values, true, true);
  return first;
}

/** Parses the slots from `first` on. Returns the first whose text it leaves to the caller, or `count`. */
export function parsePieces(
  pieces: usize,
  first: usize,
  count: usize,
  ruleAddress: usize,
  values: usize,
): i32 {
  const rule = changetype<Rule>(ruleAddress);
  let slot = first;
  // The stretch of the general loop doubles while the common one gets nowhere, so that switching stays rare.
  for (let stretch: usize = 1; slot < count; ) {
    const uncommon = parseCommon(pieces, slot, count, rule, values);
    stretch = uncommon - slot > stretch ? 1 : stretch << 1;
    const end = min(uncommon + stretch, count);
    slot = parseAny(pieces, uncommon, end, rule, values);
    if (slot < end) break;
  }
  return i32(slot);
}

/** Turns hex text into bytes, with `count + 1` offsets. Returns the first slot that is not hex, or `count`. */
export function parseHexPieces(pieces: usize, count: usize, offsets: usize, out: usize): i32 {
  let total: usize = 0;
  store<u32>(offsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const piece = pieces + slot * PIECE_BYTES;
    const prefix = hexPrefixLength(Pieces.start(piece), Pieces.length(piece));
    const digits = Pieces.length(piece) - prefix;
    if (!HexText.readBytes(Pieces.start(piece) + prefix, digits, out + total)) return i32(slot);
    total += digits >> 1;
    store<u32>(offsets + (slot << 2), u32(total), 4);
  }
  return i32(count);
}
