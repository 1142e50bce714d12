// Writes values by VariantEncoding.md. Each function returns the end of what it wrote, `IRREGULAR` or `NEEDS_ROOM`.
import { Memory } from "../memory";
import { BasicType, TypeId, Value } from "./layout";
import { Regular } from "./regular";

/** The variant is left to TypeScript, which encodes it or names its fault. */
export const IRREGULAR: usize = 0;
export const NEEDS_ROOM: usize = 1;
/** A header, a count and a last offset, at their widest. */
export const WIDEST_FRAME: usize = 9;
/** A key id and an offset, at their widest. */
export const ENTRY_BYTES: usize = 8;

const LONGEST_SHORT_STRING: usize = 63;
const LARGEST_SMALL_COUNT: usize = 255;
const WIDEST_SCALAR: u64 = 18;

export class Output {
  /** Where the room ends. */
  static limit: usize = 0;

  @inline static lacksRoom(out: usize, length: u64): bool {
    return u64(out) + length > u64(Output.limit);
  }

  @inline static widthFor(largest: usize): usize {
    return (39 - clz(u32(largest) | 1)) >> 3;
  }

  /** What a kernel under `fillSlots` returns where it could not write a slot. */
  @inline static stopAt(slot: usize, failure: usize): i32 {
    return failure === IRREGULAR ? i32(slot) : ~i32(slot);
  }

  static append(out: usize, source: usize, length: usize): usize {
    if (Output.lacksRoom(out, length)) return NEEDS_ROOM;
    Memory.copyLoosely(out, source, length);
    return out + length;
  }

  /** Takes a value as a vector holds it: a boolean as a byte under `TypeId.True`, a number in at least its own width. */
  static scalar(out: usize, typeId: i32, scale: i32, source: usize, length: usize): usize {
    if (Output.lacksRoom(out, WIDEST_SCALAR)) return NEEDS_ROOM;
    const id = typeId === TypeId.True && !load<u8>(source) ? TypeId.False : typeId;
    if (id === TypeId.String && length <= LONGEST_SHORT_STRING) {
      store<u8>(out, (i32(length) << 2) | BasicType.ShortString);
      return Output.append(out + 1, source, length);
    }
    store<u8>(out, id << 2);
    if (Value.hasLength(id)) {
      store<u32>(out, u32(length), 1);
      return Output.append(out + 5, source, length);
    }
    store<u8>(out, scale, 1);
    const content = out + 1 + usize(Value.isDecimal(id));
    v128.store(content, v128.load(source));
    return content + Value.widthOf(id);
  }

  /**
   * Returns where an object or array notes its entries, past the widest prefix that it could have. Its values
   * follow the room for `mostEntries` of them.
   */
  static openCollection(out: usize, mostEntries: usize, depth: i32): usize {
    if (!Regular.allowsCollection(depth)) return IRREGULAR;
    if (Output.lacksRoom(out, u64(WIDEST_FRAME) + 2 * u64(mostEntries) * ENTRY_BYTES)) return NEEDS_ROOM;
    return out + WIDEST_FRAME + mostEntries * ENTRY_BYTES;
  }

  @inline static noteEntry(entries: usize, index: usize, id: usize, offset: usize): void {
    store<u64>(entries + index * ENTRY_BYTES, (u64(offset) << 32) | u64(id));
  }

  /** Writes what precedes the values, now that their size is known, and moves them up to it. */
  static closeCollection(
    out: usize,
    isObject: bool,
    entries: usize,
    count: usize,
    values: usize,
    end: usize,
  ): usize {
    let anyId: usize = 0;
    for (let index: usize = 0; index < count; index++) anyId |= load<u32>(entries + index * ENTRY_BYTES);
    const idWidth = Output.widthFor(anyId);
    const offsetWidth = Output.widthFor(end - values);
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
}
