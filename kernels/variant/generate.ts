// The order of the draws and every constant here decide a seed's values.
import { Memory } from "../memory";
import { GAMMA, Random } from "../random/splitmix";
import { Digits } from "../text/digits";
import { Draft } from "./draft";
import { draftSlot } from "./draft-values";
import { MOST_DIGITS, TypeId } from "./layout";
import { NEEDS_ROOM, Output } from "./output";
import { Parts, VariantGroup } from "./parts";

@unmanaged
export class VariantSource {
  /** A byte for each type id that a scalar may have. */
  typeIds!: usize;
  typeCount!: usize;
  hasObjects!: u32;
  hasArrays!: u32;
  /** A `Part` with at most 32 keys. */
  keys!: usize;
  keyCount!: usize;
  /** A `Part` with a character in each slot. */
  letters!: usize;
  letterCount!: usize;
  /** The `VariantGroup` of the fields that objects tend to have, or 0. */
  fields!: usize;
  /** A key that no field has. */
  furtherKey!: usize;
  furtherKeyLength!: usize;
  /** The share of values that depart from the fields. */
  irregular!: f64;
}

enum Departure {
  NotAnObject,
  MissingField,
  OtherKind,
  FurtherField,
  None,
}

const MOST_LEVELS = 3;
const MOST_ENTRIES: u64 = 5;
const MOST_SCALE: u64 = 6;
const LENGTH_SPAN: u64 = 16;
/** Too long for a short string. */
const LONG_STRING: usize = 64;
const WIDEST_LETTER: usize = 4;
const FLOAT_SPAN: f64 = 2e6;
const TWO_TO_THE_MINUS_53: f64 = 1.1102230246251565e-16;
const DAYS_TO_2038: u64 = 24_837;
const MICROSECONDS_PER_DAY: u64 = 86_400_000_000;
const WORD_DIGITS = 19;

let source = changetype<VariantSource>(0);
let state: u64 = 0;

function draw(): u64 {
  state += GAMMA;
  return Random.mix(state);
}

function below(count: u64): u64 {
  return Random.multiplyHigh(draw(), count);
}

function fraction(): f64 {
  return f64(i64(draw() >> 11)) * TWO_TO_THE_MINUS_53;
}

function addDecimal(parent: usize, id: i32): void {
  const digits = id === TypeId.Decimal4 ? 9 : id === TypeId.Decimal8 ? 18 : MOST_DIGITS;
  const unit = Digits.powerOfTen(min(digits, WORD_DIGITS));
  const upper = digits > WORD_DIGITS ? below(Digits.powerOfTen(digits - WORD_DIGITS)) : 0;
  const lower = below(unit);
  const low = upper * unit + lower;
  const high = Random.multiplyHigh(upper, unit) + u64(low < lower);
  const scale = 1 + i32(below(MOST_SCALE));
  if (draw() & 1) Draft.addBits(parent, id, low, high, scale);
  else Draft.addBits(parent, id, 0 - low, ~high + u64(low === 0), scale);
}

function addString(parent: usize): void {
  const letterCount = (below(4) === 0 ? LONG_STRING : 1) + usize(below(LENGTH_SPAN));
  const text = Draft.reserve(letterCount * WIDEST_LETTER);
  if (!text) return;
  let cursor = text;
  for (let index: usize = 0; index < letterCount; index++) {
    const letter = usize(below(source.letterCount));
    store<u32>(cursor, load<u32>(Parts.start(source.letters, letter)));
    cursor += Parts.length(source.letters, letter);
  }
  Draft.addScalar(parent, TypeId.String, 0, text, cursor - text);
}

function addBinary(parent: usize): void {
  const bytes = Draft.reserve(usize(LENGTH_SPAN));
  if (!bytes) return;
  store<u64>(bytes, draw());
  store<u64>(bytes, draw(), 8);
  Draft.addScalar(parent, TypeId.Binary, 0, bytes, 1 + usize(below(LENGTH_SPAN)));
}

/** Of a scalar of up to 8 bytes. */
function drawBits(id: i32): u64 {
  switch (id) {
    case TypeId.True:
      return draw() & 1;
    case TypeId.Double:
      return reinterpret<u64>((fraction() - 0.5) * FLOAT_SPAN);
    case TypeId.Float:
      return reinterpret<u32>(f32((fraction() - 0.5) * FLOAT_SPAN));
    case TypeId.Date:
      return below(DAYS_TO_2038);
    case TypeId.Time:
      return below(MICROSECONDS_PER_DAY);
    case TypeId.Instant:
    case TypeId.LocalTimestamp:
      return below(DAYS_TO_2038 * MICROSECONDS_PER_DAY);
    case TypeId.InstantNanos:
    case TypeId.LocalTimestampNanos:
      return below(DAYS_TO_2038 * MICROSECONDS_PER_DAY * 1000);
    default:
      return draw();
  }
}

function addScalar(parent: usize): void {
  const id = i32(load<u8>(source.typeIds + usize(below(source.typeCount))));
  if (id === TypeId.String) addString(parent);
  else if (id === TypeId.Binary) addBinary(parent);
  else if (id >= TypeId.Decimal4 && id <= TypeId.Decimal16) addDecimal(parent, id);
  // Version 4, in the layout of RFC 9562.
  else if (id === TypeId.Uuid)
    Draft.addBits(
      parent,
      id,
      (draw() & ~(u64(0xf0) << 48)) | (u64(0x40) << 48),
      (draw() & ~u64(0xc0)) | 0x80,
    );
  else Draft.addBits(parent, id, drawBits(id));
}

/** Of ten values, three at the top and one further in are objects, and one is an array. */
function addAny(parent: usize, level: i32, mayBeObject: bool): void {
  const tenth = i32(below(10));
  const mayNest = level < MOST_LEVELS;
  const isObject = mayNest && mayBeObject && source.hasObjects !== 0 && tenth < (level === 0 ? 3 : 1);
  if (!isObject && !(mayNest && source.hasArrays !== 0 && tenth === 9)) {
    addScalar(parent);
    return;
  }
  const collection = isObject ? Draft.addObject(parent) : Draft.addArray(parent);
  let usedKeys: u32 = 0;
  for (let left = below(MOST_ENTRIES + 1); left > 0; left--) {
    if (isObject) {
      const key = u32(below(source.keyCount));
      if (usedKeys & (1 << key)) continue;
      usedKeys |= 1 << key;
      Draft.setKey(Parts.start(source.keys, key), Parts.length(source.keys, key));
    }
    addAny(collection, level + 1, true);
  }
}

function addFields(fields: VariantGroup, slot: usize): void {
  const departure = fraction() < source.irregular ? i32(below(Departure.None)) : Departure.None;
  if (departure === Departure.NotAnObject) {
    addAny(0, 0, false);
    return;
  }
  const object = Draft.addObject(0);
  const changesField = departure === Departure.MissingField || departure === Departure.OtherKind;
  const changed = changesField ? usize(below(fields.childCount)) : fields.childCount;
  for (let index: usize = 0; index < fields.childCount; index++) {
    const field = Parts.child(fields, index);
    Draft.setKey(field.name, field.nameLength);
    if (index !== changed) draftSlot(object, field, slot);
    else if (departure === Departure.OtherKind) addAny(object, 1, true);
  }
  if (departure !== Departure.FurtherField) return;
  Draft.setKey(source.furtherKey, source.furtherKeyLength);
  addAny(object, 1, true);
}

/**
 * Appends a variant for each valid slot from `first` on, drawn from the slot's uint64 in `seeds`. Returns `count`, or the
 * slot that nests too deep, or the complement of the slot that needs more than `capacity`.
 */
export function generateVariants(
  sourceAddress: usize,
  seeds: usize,
  validity: usize,
  count: usize,
  first: usize,
  outOffsets: usize,
  out: usize,
  capacity: usize,
): i32 {
  source = changetype<VariantSource>(sourceAddress);
  let cursor = out + Memory.uint32At(outOffsets, first);
  for (let slot = first; slot < count; slot++) {
    if (!validity || load<u8>(validity + slot)) {
      state = load<u64>(seeds + (slot << 3));
      Draft.begin(cursor, out + capacity);
      if (source.fields) addFields(changetype<VariantGroup>(source.fields), slot);
      else addAny(0, 0, true);
      cursor = Draft.encode();
      if (cursor <= NEEDS_ROOM) return Output.stopAt(slot, cursor);
    }
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(count);
}
