// Puts variants together from the groups that files store, by VariantShredding.md in parquet-format.
// Where a value is missing, the end that a `write` returns is its start.
import { Memory } from "../memory";
import { BasicType, Collection, Metadata, TypeId, Value } from "./layout";
import { ENTRY_BYTES, IRREGULAR, NEEDS_ROOM, Output } from "./output";
import { Part, Parts, Shredding, VariantGroup } from "./parts";
import { Regular } from "./regular";

let metadata: usize = 0;

function writeScalar(group: VariantGroup, slot: usize, out: usize): usize {
  const source = Parts.start(group.typed, slot);
  const length = Parts.length(group.typed, slot);
  const id = group.typeId;
  if (id === TypeId.String && !Regular.isText(source, length)) return IRREGULAR;
  const width = Value.widthOf(id);
  // A vector holds small numbers in more bytes than a variant does.
  const isNarrowed = width > 0 && width !== length && !Value.hasLength(id);
  if (
    isNarrowed &&
    (width > length || length > 8 || Value.signed(source, width) !== Value.signed(source, length))
  )
    return IRREGULAR;
  return Output.scalar(out, id, group.scale, source, length);
}

function writeList(group: VariantGroup, slot: usize, out: usize, depth: i32): usize {
  const offsets = changetype<Part>(group.typed).offsets;
  const first: usize = Memory.uint32At(offsets, slot);
  const count: usize = Memory.lengthAt(offsets, slot);
  const entries = Output.openCollection(out, count, depth);
  if (entries <= NEEDS_ROOM) return entries;
  const values = entries + count * ENTRY_BYTES;
  let cursor = values;
  for (let index: usize = 0; index < count; index++) {
    Output.noteEntry(entries, index, 0, cursor - values);
    cursor = writeOrNull(Parts.child(group, 0), first + index, cursor, depth + 1);
    if (cursor <= NEEDS_ROOM) return cursor;
  }
  return Output.closeCollection(out, false, entries, count, values, cursor);
}

/** Merges the shredded fields with the members of `rest`, an object or 0. */
function writeObject(group: VariantGroup, slot: usize, rest: usize, out: usize, depth: i32): usize {
  const restCount = rest ? Collection.count(rest) : 0;
  const entries = Output.openCollection(out, restCount + group.childCount, depth);
  if (entries <= NEEDS_ROOM) return entries;
  const values = entries + (restCount + group.childCount) * ENTRY_BYTES;
  let cursor = values;
  let count: usize = 0;
  let fieldsDone: usize = 0;
  let restDone: usize = 0;
  while (fieldsDone < group.childCount || restDone < restCount) {
    const field = Parts.child(group, fieldsDone);
    let id = restDone < restCount ? i32(Collection.keyId(rest, restDone)) : -1;
    let order = id < 0 ? 1 : -1;
    if (id >= 0 && fieldsDone < group.childCount)
      order = Metadata.compare(metadata, id, field.name, field.nameLength);
    if (order === 0) return IRREGULAR;
    const start = cursor;
    if (order < 0) {
      const member = Collection.at(rest, restDone++);
      cursor = Output.append(start, member, Value.length(member));
    } else {
      fieldsDone++;
      cursor = write(field, slot, start, depth + 1);
      if (cursor === start) continue;
      id = Metadata.find(metadata, field.name, field.nameLength);
      Regular.memberCount++;
    }
    if (cursor <= NEEDS_ROOM) return cursor;
    if (id < 0 || (count > 0 && load<i32>(entries + (count - 1) * ENTRY_BYTES) === id)) return IRREGULAR;
    Output.noteEntry(entries, count++, id, start - values);
  }
  return Output.closeCollection(out, true, entries, count, values, cursor);
}

function write(group: VariantGroup, slot: usize, out: usize, depth: i32): usize {
  const value = Parts.has(group.value, slot) ? Parts.start(group.value, slot) : 0;
  const length = value ? Parts.length(group.value, slot) : 0;
  if (value && (length === 0 || Regular.lengthOf(metadata, value, length, depth) !== length))
    return IRREGULAR;
  if (!Parts.has(group.typed, slot)) return value ? Output.append(out, value, length) : out;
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
  if (Output.lacksRoom(out, 1)) return NEEDS_ROOM;
  store<u8>(out, TypeId.Null << 2);
  return out + 1;
}

function writeVariant(metadatas: usize, group: VariantGroup, slot: usize, out: usize): usize {
  if (!Parts.has(metadatas, slot)) return IRREGULAR;
  metadata = Parts.start(metadatas, slot);
  const length = Parts.length(metadatas, slot);
  if (!Regular.isMetadata(metadata, length)) return IRREGULAR;
  const value = Output.append(out, metadata, length);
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
  Output.limit = out + capacity;
  let cursor = out + Memory.uint32At(outOffsets, first);
  for (let slot = first; slot < count; slot++) {
    if (!validity || load<u8>(validity + slot))
      cursor = writeVariant(metadatas, changetype<VariantGroup>(group), slot, cursor);
    if (cursor <= NEEDS_ROOM) return Output.stopAt(slot, cursor);
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(count);
}
