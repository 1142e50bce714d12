// Takes variants apart a level at a time, by VariantShredding.md in parquet-format. The values of a level are pieces,
// each with its metadata's piece beside it. What a `take` moves into a typed column becomes a null piece, so those that
// remain are the level's `value` column.
import { Memory } from "../memory";
import { PIECE_BYTES, Pieces } from "../parse/pieces";
import { Limbs } from "../text/limbs";
import { BasicType, Collection, Metadata, TypeId, Value } from "./layout";
import { ENTRY_BYTES, Output } from "./output";

const MAGNITUDE = memory.data(16, 16);

function putValue(piece: usize, value: usize): void {
  Pieces.put(piece, value, u32(Value.length(value)));
}

/** The slot's value if it has this basic type, or else 0. */
function collectionAt(values: usize, slot: usize, basicType: i32): usize {
  const value = Pieces.start(values + slot * PIECE_BYTES);
  return value && Value.basicType(value) === basicType ? value : 0;
}

export function locateVariants(
  offsets: usize,
  data: usize,
  validity: usize,
  count: usize,
  metadatas: usize,
  values: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const isValid = !validity || load<u8>(validity + slot) !== 0;
    const metadata = isValid ? data + Memory.uint32At(offsets, slot) : 0;
    const value = isValid ? Metadata.end(metadata) : 0;
    const end = isValid ? data + Memory.uint32At(offsets, slot + 1) : 0;
    Pieces.put(metadatas + slot * PIECE_BYTES, metadata, u32(value - metadata));
    Pieces.put(values + slot * PIECE_BYTES, value, u32(end - value));
  }
}

/** Stores 16 bytes of a scalar as a vector holds it. */
function storeWidened(id: i32, content: usize, out: usize): void {
  const width = Value.widthOf(id);
  if (width === 16) v128.store(out, v128.load(content));
  else {
    const low = width === 0 ? i64(id === TypeId.True) : Value.signed(content, width);
    store<i64>(out, low);
    store<i64>(out, low >> 63, 8);
  }
}

function isBelow(digits: usize, bound: usize): bool {
  v128.store(MAGNITUDE, v128.load(digits));
  if (load<i64>(digits, 8) < 0) Limbs.negate(MAGNITUDE, 4);
  return load<i64>(MAGNITUDE, 8) >= 0 && Memory.isLessWide(MAGNITUDE, bound, 16);
}

/**
 * Takes the scalars of this very type, so that they read back the same. A decimal needs the scale too, and digits below
 * the 16 bytes at `bound`. `out` holds zeros, and gets values of `width` bytes or, if that is 0, pieces.
 */
export function takeVariantScalars(
  values: usize,
  count: usize,
  typeId: i32,
  scale: i32,
  bound: usize,
  width: usize,
  validity: usize,
  out: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const piece = values + slot * PIECE_BYTES;
    const value = Pieces.start(piece);
    const id = value ? Value.typeId(value) : -1;
    let fits = (id === TypeId.False ? TypeId.True : id) === typeId;
    if (fits) {
      const content = Value.content(value);
      const typed = out + slot * (width || PIECE_BYTES);
      if (width) storeWidened(id, content, typed);
      else Pieces.put(typed, content, u32(value + Pieces.length(piece) - content));
      if (Value.isDecimal(id)) fits = i32(load<u8>(value, 1)) === scale && isBelow(typed, bound);
    }
    store<u8>(validity + slot, u8(fits));
    if (fits) Pieces.putNull(piece);
    else if (width) v128.store(out + slot * width, i8x16.splat(0));
  }
}

/** Marks the slots that hold an object, or else an array, and sums their entries into offsets. Returns the total. */
export function countVariantEntries(
  values: usize,
  count: usize,
  basicType: i32,
  validity: usize,
  offsets: usize,
): i32 {
  let total: usize = 0;
  store<u32>(offsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const collection = collectionAt(values, slot, basicType);
    if (collection) total += Collection.count(collection);
    store<u8>(validity + slot, u8(collection !== 0));
    store<u32>(offsets + (slot << 2), u32(total), 4);
  }
  return i32(total);
}

export function takeVariantElements(
  metadatas: usize,
  values: usize,
  count: usize,
  outMetadatas: usize,
  outValues: usize,
): void {
  let done: usize = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    const array = collectionAt(values, slot, BasicType.Array);
    if (!array) continue;
    for (let index: usize = 0; index < Collection.count(array); index++, done += PIECE_BYTES) {
      store<u64>(outMetadatas + done, load<u64>(metadatas + slot * PIECE_BYTES));
      putValue(outValues + done, Collection.at(array, index));
    }
    Pieces.putNull(values + slot * PIECE_BYTES);
  }
}

/**
 * Takes the members that have these names, which are sorted and lie in `nameTexts` by `nameOffsets`. `fields` holds
 * `count` null pieces for each name. An object's other members become a new one in `rests`, which needs the room of all
 * objects and of `Output.openCollection`.
 */
export function takeVariantFields(
  metadatas: usize,
  values: usize,
  count: usize,
  nameOffsets: usize,
  nameTexts: usize,
  nameCount: usize,
  fields: usize,
  rests: usize,
): void {
  Output.limit = usize.MAX_VALUE;
  let rest = rests;
  for (let slot: usize = 0; slot < count; slot++) {
    const object = collectionAt(values, slot, BasicType.Object);
    if (!object) continue;
    const metadata = Pieces.start(metadatas + slot * PIECE_BYTES);
    const memberCount = Collection.count(object);
    const entries = Output.openCollection(rest, memberCount, 0);
    const restValues = entries + memberCount * ENTRY_BYTES;
    let cursor = restValues;
    let restCount: usize = 0;
    let name: usize = 0;
    for (let index: usize = 0; index < memberCount; index++) {
      const id = Collection.keyId(object, index);
      const member = Collection.at(object, index);
      let order = -1;
      for (; name < nameCount; name++) {
        const text = nameTexts + Memory.uint32At(nameOffsets, name);
        order = Metadata.compare(metadata, id, text, Memory.lengthAt(nameOffsets, name));
        if (order <= 0) break;
      }
      if (order === 0) putValue(fields + (name++ * count + slot) * PIECE_BYTES, member);
      else {
        Output.noteEntry(entries, restCount++, id, cursor - restValues);
        cursor = Output.append(cursor, member, Value.length(member));
      }
    }
    const end = restCount ? Output.closeCollection(rest, true, entries, restCount, restValues, cursor) : rest;
    Pieces.put(values + slot * PIECE_BYTES, restCount ? rest : 0, u32(end - rest));
    rest = end;
  }
}
