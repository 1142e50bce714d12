// Puts variants together from the groups that files store, by VariantShredding.md in parquet-format.
import { Memory } from "../memory";
import { BasicType, Collection, Metadata, TypeId, Value } from "./layout";
import { Regular } from "./regular";

export enum Shredding {
  None,
  Scalar,
  List,
  Object,
}

/** A vector of any kind. */
@unmanaged
export class Part {
  validity!: usize;
  /** Of a dictionary vector, whose entries the other fields then describe. */
  indices!: usize;
  offsets!: usize;
  data!: usize;
  /** Without offsets. */
  width!: usize;
}

/** A group of `value` and `typed_value`. */
@unmanaged
export class VariantGroup {
  /** A `Part`, or 0. */
  value!: usize;
  shredding!: Shredding;
  /** A `Part`, or 0. */
  typed!: usize;
  typeId!: i32;
  scale!: i32;
  /** The group of a list's elements, or those of an object's fields in the order of their names. */
  children!: usize;
  childCount!: usize;
  name!: usize;
  nameLength!: usize;
}

const LONGEST_SHORT_STRING: usize = 63;
const LARGEST_SMALL_COUNT: usize = 255;
/** A header, a count and a last offset, at their widest. */
const WIDEST_FRAME: u64 = 9;
/** A key id and an offset. */
const ENTRY_BYTES: usize = 8;
const WIDEST_SCALAR: u64 = 18;

// Each `write` returns the end of its value, which is its start where the value is missing, or one of these.
const IRREGULAR: usize = 0;
const NEEDS_ROOM: usize = 1;

let metadata: usize = 0;
let limit: usize = 0;

class Parts {
  @inline static has(part: usize, slot: usize): bool {
    if (part === 0) return false;
    const validity = changetype<Part>(part).validity;
    return validity === 0 || load<u8>(validity + slot) !== 0;
  }

  static start(address: usize, slot: usize): usize {
    const part = changetype<Part>(address);
    const entry: usize = part.indices ? Memory.uint32At(part.indices, slot) : slot;
    return part.data + (part.offsets ? usize(Memory.uint32At(part.offsets, entry)) : entry * part.width);
  }

  static length(address: usize, slot: usize): usize {
    const part = changetype<Part>(address);
    if (!part.offsets) return part.width;
    return Memory.lengthAt(part.offsets, part.indices ? Memory.uint32At(part.indices, slot) : slot);
  }
}

function lacksRoom(out: usize, length: u64): bool {
  return u64(out) + length > u64(limit);
}

function append(out: usize, source: usize, length: usize): usize {
  if (lacksRoom(out, length)) return NEEDS_ROOM;
  Memory.copyLoosely(out, source, length);
  return out + length;
}

function writeScalar(group: VariantGroup, slot: usize, out: usize): usize {
  if (lacksRoom(out, WIDEST_SCALAR)) return NEEDS_ROOM;
  const source = Parts.start(group.typed, slot);
  const length = Parts.length(group.typed, slot);
  const id = group.typeId === TypeId.True && !load<u8>(source) ? TypeId.False : group.typeId;
  store<u8>(out, id << 2);
  if (id === TypeId.String && !Regular.isText(source, length)) return IRREGULAR;
  if (id === TypeId.String && length <= LONGEST_SHORT_STRING) {
    store<u8>(out, (i32(length) << 2) | BasicType.ShortString);
    return append(out + 1, source, length);
  }
  if (Value.hasLength(id)) {
    store<u32>(out, u32(length), 1);
    return append(out + 5, source, length);
  }
  const width = Value.widthOf(id);
  // A vector holds small numbers in more bytes than a variant does.
  const isNarrowed = width > 0 && width !== length;
  if (
    isNarrowed &&
    (width > length || length > 8 || Value.signed(source, width) !== Value.signed(source, length))
  )
    return IRREGULAR;
  store<u8>(out, group.scale, 1);
  return append(out + 1 + usize(Value.isDecimal(id)), source, width);
}

function widthFor(largest: usize): usize {
  return (39 - clz(u32(largest) | 1)) >> 3;
}

/** Writes what precedes the values, now that their size is known, and moves them up to it. */
function closeCollection(
  out: usize,
  isObject: bool,
  entries: usize,
  count: usize,
  values: usize,
  end: usize,
): usize {
  let anyId: usize = 0;
  for (let index: usize = 0; index < count; index++) anyId |= load<u32>(entries + index * ENTRY_BYTES);
  const idWidth = widthFor(anyId);
  const offsetWidth = widthFor(end - values);
  const isLarge = usize(count > LARGEST_SMALL_COUNT);
  const header = (isObject ? (isLarge << 4) | ((idWidth - 1) << 2) : isLarge << 2) | (offsetWidth - 1);
  store<u8>(out, (i32(header) << 2) | (isObject ? BasicType.Object : BasicType.Array));
  store<u32>(out, u32(count), 1);
  let cursor = out + (isLarge ? 5 : 2);
  for (let index: usize = 0; isObject && index < count; index++, cursor += idWidth)
    store<u32>(cursor, load<u32>(entries + index * ENTRY_BYTES));
  for (let index: usize = 0; index < count; index++, cursor += offsetWidth)
    store<u32>(cursor, load<u32>(entries + index * ENTRY_BYTES, 4));
  store<u32>(cursor, u32(end - values));
  memory.copy(cursor + offsetWidth, values, end - values);
  return cursor + offsetWidth + end - values;
}

/** Where a collection notes its entries, past the widest prefix that it could have. Its values follow them. */
function openCollection(out: usize, mostEntries: usize, depth: i32): usize {
  if (!Regular.allowsCollection(depth)) return IRREGULAR;
  if (lacksRoom(out, WIDEST_FRAME + 2 * u64(mostEntries) * ENTRY_BYTES)) return NEEDS_ROOM;
  return out + usize(WIDEST_FRAME) + mostEntries * ENTRY_BYTES;
}

function noteEntry(entries: usize, index: usize, id: usize, offset: usize): void {
  store<u64>(entries + index * ENTRY_BYTES, (u64(offset) << 32) | u64(id));
}

function writeList(group: VariantGroup, slot: usize, out: usize, depth: i32): usize {
  const offsets = changetype<Part>(group.typed).offsets;
  const first: usize = Memory.uint32At(offsets, slot);
  const count: usize = Memory.lengthAt(offsets, slot);
  const entries = openCollection(out, count, depth);
  if (entries <= NEEDS_ROOM) return entries;
  const values = entries + count * ENTRY_BYTES;
  let cursor = values;
  for (let index: usize = 0; index < count; index++) {
    noteEntry(entries, index, 0, cursor - values);
    cursor = writeOrNull(changetype<VariantGroup>(group.children), first + index, cursor, depth + 1);
    if (cursor <= NEEDS_ROOM) return cursor;
  }
  return closeCollection(out, false, entries, count, values, cursor);
}

/** Merges the shredded fields with the members of `rest`, an object or 0. */
function writeObject(group: VariantGroup, slot: usize, rest: usize, out: usize, depth: i32): usize {
  const restCount = rest ? Collection.count(rest) : 0;
  const entries = openCollection(out, restCount + group.childCount, depth);
  if (entries <= NEEDS_ROOM) return entries;
  const values = entries + (restCount + group.childCount) * ENTRY_BYTES;
  let cursor = values;
  let count: usize = 0;
  let fieldsDone: usize = 0;
  let restDone: usize = 0;
  while (fieldsDone < group.childCount || restDone < restCount) {
    const field = changetype<VariantGroup>(group.children + fieldsDone * offsetof<VariantGroup>());
    let id = restDone < restCount ? i32(Collection.keyId(rest, restDone)) : -1;
    let order = id < 0 ? 1 : -1;
    if (id >= 0 && fieldsDone < group.childCount)
      order = Metadata.compare(metadata, id, field.name, field.nameLength);
    if (order === 0) return IRREGULAR;
    const start = cursor;
    if (order < 0) {
      const member = Collection.at(rest, restDone++);
      cursor = append(start, member, Value.length(member));
    } else {
      fieldsDone++;
      cursor = write(field, slot, start, depth + 1);
      if (cursor === start) continue;
      id = Metadata.find(metadata, field.name, field.nameLength);
      Regular.memberCount++;
    }
    if (cursor <= NEEDS_ROOM) return cursor;
    if (id < 0 || (count > 0 && load<i32>(entries + (count - 1) * ENTRY_BYTES) === id)) return IRREGULAR;
    noteEntry(entries, count++, id, start - values);
  }
  return closeCollection(out, true, entries, count, values, cursor);
}

function write(group: VariantGroup, slot: usize, out: usize, depth: i32): usize {
  const value = Parts.has(group.value, slot) ? Parts.start(group.value, slot) : 0;
  const length = value ? Parts.length(group.value, slot) : 0;
  if (value && (length === 0 || Regular.lengthOf(metadata, value, length, depth) !== length))
    return IRREGULAR;
  if (!Parts.has(group.typed, slot)) return value ? append(out, value, length) : out;
  if (group.shredding === Shredding.Object)
    return value && Value.basicType(value) !== BasicType.Object
      ? IRREGULAR
      : writeObject(group, slot, value, out, depth);
  if (value) return IRREGULAR;
  return group.shredding === Shredding.List
    ? writeList(group, slot, out, depth)
    : writeScalar(group, slot, out);
}

function writeOrNull(group: VariantGroup, slot: usize, out: usize, depth: i32): usize {
  const end = write(group, slot, out, depth);
  if (end !== out) return end;
  if (lacksRoom(out, 1)) return NEEDS_ROOM;
  store<u8>(out, TypeId.Null << 2);
  return out + 1;
}

function writeVariant(metadatas: usize, group: VariantGroup, slot: usize, out: usize): usize {
  if (!Parts.has(metadatas, slot)) return IRREGULAR;
  metadata = Parts.start(metadatas, slot);
  const length = Parts.length(metadatas, slot);
  if (!Regular.isMetadata(metadata, length)) return IRREGULAR;
  const value = append(out, metadata, length);
  if (value === NEEDS_ROOM) return value;
  Regular.memberCount = 0;
  const end = writeOrNull(group, slot, value, 0);
  // A dictionary that many rows share would be copied into each.
  return end > NEEDS_ROOM && Metadata.count(metadata) > Regular.memberCount ? IRREGULAR : end;
}

/**
 * Appends the valid slots from `first` on, each as its metadata and its value. Returns `count`, or the slot that
 * is not regular, or the complement of the slot that needs more than `capacity`.
 */
export function joinVariants(
  metadatas: usize,
  group: usize,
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
    if (!validity || load<u8>(validity + slot))
      cursor = writeVariant(metadatas, changetype<VariantGroup>(group), slot, cursor);
    if (cursor <= NEEDS_ROOM) return cursor === IRREGULAR ? i32(slot) : ~i32(slot);
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(count);
}
