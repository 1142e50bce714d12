import { Memory } from "../memory";
import { Halves } from "../promote/halves";
import { Longs } from "./longs";

export enum Encoding {
  Int32,
  Uint32,
  Int64,
  Half,
  Copy,
  Bytes,
  Entries,
  Record,
  Blocks,
  SizedBlocks,
  NullLast,
  /** The number of an enum's symbol, or -1 for other text. */
  Symbol,
  /** One of the children. `values` is the union's validity, and `width` one more than the number of its null branch. */
  Union,
  /** A field that may have no value. `values` is its validity. */
  Nothing,
}

/** A field of a plan. The steps of its children follow it. */
@unmanaged
export class WriteStep {
  encoding!: Encoding;
  /** Bytes from this step to its next sibling. */
  extent!: usize;
  /** Whether the field is the union of null and its type. */
  isUnion!: u32;
  validity!: usize;
  /** A dictionary's indices, or 0. */
  indices!: usize;
  /** Fixed-width values, or the data that the offsets refer to. */
  values!: usize;
  /** Bytes in a value, or the most entries in a block. */
  width!: usize;
  offsets!: usize;
  /** Its number in the union of which it is a child. */
  branchNumber!: u32;
  /** Set once a value has been met that the schema does not allow. */
  hasMisfit!: u32;
}

/** The branch numbers 0 and 1 as varints. */
const FIRST_BRANCH: u8 = 0;
const SECOND_BRANCH: u8 = 2;
/** A block's entries are written this far ahead, and moved back once their size is known. */
export const BLOCK_HEAD_ROOM: usize = 32;

/** Writes a list or a map as blocks of a limited count. A negative count says that the block's size follows. */
function encodeBlocks(address: usize, index: usize, out: usize): usize {
  const step = changetype<WriteStep>(address);
  const end: usize = Memory.uint32At(step.offsets, index + 1);
  let cursor = out;
  for (let start: usize = Memory.uint32At(step.offsets, index); start < end; start += step.width) {
    const count = min(end - start, step.width);
    const entries = cursor + BLOCK_HEAD_ROOM;
    const size =
      encodeSlots(address + offsetof<WriteStep>(), address + step.extent, start, start + count, entries, 0) -
      entries;
    if (step.encoding === Encoding.Blocks) cursor = Longs.write(cursor, i64(count));
    else cursor = Longs.write(Longs.write(cursor, -i64(count)), i64(size));
    memory.copy(cursor, entries, size);
    cursor += size;
  }
  store<u8>(cursor, 0);
  return cursor + 1;
}

/** A union that ends with null is a step of its own, with the validity as its `values`, so that others pay nothing. */
function encodeRareForm(address: usize, slot: usize, out: usize): usize {
  const step = changetype<WriteStep>(address);
  if (step.encoding !== Encoding.NullLast) return encodeBlocks(address, slot, out);
  const isNull = step.values !== 0 && load<u8>(step.values + slot) === 0;
  store<u8>(out, isNull ? SECOND_BRANCH : FIRST_BRANCH);
  if (isNull) return out + 1;
  return encodeSlots(address + offsetof<WriteStep>(), address + step.extent, slot, slot + 1, out + 1, 0);
}

function isValid(validity: usize, slot: usize): bool {
  return validity === 0 || load<u8>(validity + slot) !== 0;
}

/** Writes the number of the one branch that has a value, and then the value. */
function encodeUnion(address: usize, slot: usize, out: usize): usize {
  const step = changetype<WriteStep>(address);
  if (step.width && !isValid(step.values, slot)) return Longs.write(out, i64(step.width) - 1);
  let chosen: usize = 0;
  const end = address + step.extent;
  for (
    let child = address + offsetof<WriteStep>();
    child < end;
    child += changetype<WriteStep>(child).extent
  ) {
    if (!isValid(changetype<WriteStep>(child).validity, slot)) continue;
    if (chosen) step.hasMisfit = 1;
    chosen = child;
  }
  if (chosen === 0) {
    step.hasMisfit = 1;
    return out;
  }
  const branch = changetype<WriteStep>(chosen);
  const cursor = Longs.write(out, i64(branch.branchNumber));
  return encodeSlots(chosen, chosen + branch.extent, slot, slot + 1, cursor, 0);
}

/** Writes the fields from `first` up to `last` for each slot of a range. `ends`, unless 0, gets where each slot ends. */
function encodeSlots(
  first: usize,
  last: usize,
  fromSlot: usize,
  toSlot: usize,
  out: usize,
  ends: usize,
): usize {
  let cursor = out;
  for (let slot = fromSlot; slot < toSlot; slot++) {
    for (let address = first; address < last; address += changetype<WriteStep>(address).extent) {
      const step = changetype<WriteStep>(address);
      store<u8>(cursor, SECOND_BRANCH);
      cursor += step.isUnion;
      if (step.validity && load<u8>(step.validity + slot) === 0) {
        store<u8>(cursor - 1, FIRST_BRANCH);
        continue;
      }
      let index = slot;
      if (step.indices) index = Memory.uint32At(step.indices, slot);
      // Most fields are integers, and a comparison costs less than the switch's jump.
      if (step.encoding === Encoding.Int32) {
        cursor = Longs.write(cursor, i64(load<i32>(step.values + (index << 2))));
        continue;
      }
      switch (step.encoding) {
        case Encoding.Uint32:
          cursor = Longs.write(cursor, i64(Memory.uint32At(step.values, index)));
          break;
        case Encoding.Int64:
          cursor = Longs.write(cursor, load<i64>(step.values + (index << 3)));
          break;
        case Encoding.Half:
          store<u32>(cursor, Halves.toFloatBits(load<u16>(step.values + (index << 1))));
          cursor += 4;
          break;
        case Encoding.Copy:
          Memory.copyLoosely(cursor, step.values + index * step.width, step.width);
          cursor += step.width;
          break;
        case Encoding.Bytes: {
          const length = Memory.lengthAt(step.offsets, index);
          cursor = Longs.write(cursor, i64(length));
          Memory.copyLoosely(cursor, step.values + Memory.uint32At(step.offsets, index), length);
          cursor += length;
          break;
        }
        case Encoding.Entries: {
          // One block of entries, if there are any, and then the count 0.
          const start = Memory.uint32At(step.offsets, index);
          const count = Memory.lengthAt(step.offsets, index);
          cursor = Longs.write(cursor, i64(count));
          cursor = encodeSlots(
            address + offsetof<WriteStep>(),
            address + step.extent,
            start,
            start + count,
            cursor,
            0,
          );
          store<u8>(cursor, 0);
          cursor += usize(count > 0);
          break;
        }
        case Encoding.Symbol: {
          const symbol = load<i32>(step.values + (index << 2));
          if (symbol < 0) step.hasMisfit = 1;
          cursor = Longs.write(cursor, i64(symbol));
          break;
        }
        case Encoding.Union:
          cursor = encodeUnion(address, slot, cursor);
          break;
        case Encoding.Nothing:
          if (isValid(step.values, slot)) step.hasMisfit = 1;
          break;
        case Encoding.Blocks:
        case Encoding.SizedBlocks:
        case Encoding.NullLast:
          cursor = encodeRareForm(address, index, cursor);
          break;
        default:
          cursor = encodeSlots(
            address + offsetof<WriteStep>(),
            address + step.extent,
            slot,
            slot + 1,
            cursor,
            0,
          );
      }
    }
    if (ends) store<u32>(ends + (slot << 2), u32(cursor - out));
  }
  return cursor;
}

/** Writes each row as a datum, and `rowCount + 1` offsets. Returns the bytes written. */
export function encodeAvroRows(
  plan: usize,
  planBytes: usize,
  rowCount: usize,
  offsets: usize,
  out: usize,
): i32 {
  store<u32>(offsets, 0);
  return i32(encodeSlots(plan, plan + planBytes, 0, rowCount, out, offsets + 4) - out);
}

/** The first step that has met a value which the schema does not allow, or -1. */
export function findAvroMisfit(plan: usize, stepCount: i32): i32 {
  for (let index = 0; index < stepCount; index++) {
    if (changetype<WriteStep>(plan + index * offsetof<WriteStep>()).hasMisfit) return index;
  }
  return -1;
}

/** Clears the first byte of each of `count` big-endian numbers. */
export function clearAvroSignBytes(numbers: usize, size: usize, count: usize): void {
  for (let slot: usize = 0; slot < count; slot++) store<u8>(numbers + slot * size, 0);
}
