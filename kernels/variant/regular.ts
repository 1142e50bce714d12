// A variant is regular if other kernels can walk it unchecked: it is valid, has no byte to spare, and its objects' keys
// ascend. These say no more than yes or no. TypeScript's decoder takes the others, and repairs them or names the fault.
import { BasicType, Collection, METADATA_VERSION, Metadata, MOST_DIGITS, TypeId, Value } from "./layout";

const MOST_DEPTH = 500;

export class Regular {
  /** The members of objects that have been met. */
  static memberCount: usize = 0;

  /** By the table of well-formed byte sequences in the Unicode standard. */
  static isText(start: usize, length: usize): bool {
    const end = start + length;
    let at = start;
    while (at < end) {
      const ascii = usize(ctz(i8x16.bitmask(v128.load(at)) | (1 << 16)));
      at += ascii;
      if (ascii === 16 || at >= end) continue;
      const lead = u32(load<u8>(at));
      const second = u32(load<u8>(at, 1));
      const width: usize = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      const lowest: u32 = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
      const highest: u32 = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
      if (lead < 0xc2 || lead > 0xf4 || width > end - at || second < lowest || second > highest) return false;
      for (let next: usize = 2; next < width; next++) if ((load<u8>(at + next) & 0xc0) !== 0x80) return false;
      at += width;
    }
    return true;
  }

  static isMetadata(metadata: usize, length: usize): bool {
    if (length === 0 || (load<u8>(metadata) & 15) !== METADATA_VERSION) return false;
    const count = Metadata.count(metadata);
    const width = Metadata.width(metadata);
    if (1 + (u64(count) + 2) * u64(width) > u64(length)) return false;
    const texts = metadata + 1 + (count + 2) * width;
    const textBytes = metadata + length - texts;
    let start: usize = 0;
    if (Metadata.key(metadata, 0) !== texts) return false;
    for (let id: usize = 0; id < count; id++) {
      const end = Metadata.key(metadata, id + 1) - texts;
      if (end < start || end > textBytes || !Regular.isText(texts + start, end - start)) return false;
      if (id > 0 && Metadata.isSorted(metadata) && !Metadata.precedes(metadata, id - 1, id)) return false;
      start = end;
    }
    return start === textBytes;
  }

  /** The length of a regular value that fits in `room`, or else 0. */
  static lengthOf(metadata: usize, value: usize, room: usize, depth: i32): usize {
    if (room === 0) return 0;
    const basicType = Value.basicType(value);
    if (basicType >= BasicType.Object) return Regular.lengthOfCollection(metadata, value, room, depth);
    const isShort = basicType === BasicType.ShortString;
    const id = isShort ? TypeId.String : Value.header(value);
    if (id > TypeId.Uuid || (!isShort && Value.hasLength(id) && usize(load<u32>(value, 1)) > room)) return 0;
    const length = Value.length(value);
    if (length > room || (Value.isDecimal(id) && i32(load<u8>(value, 1)) > MOST_DIGITS)) return 0;
    const prefix: usize = isShort ? 1 : 5;
    return id !== TypeId.String || Regular.isText(value + prefix, length - prefix) ? length : 0;
  }

  @inline static allowsCollection(depth: i32): bool {
    return depth < MOST_DEPTH;
  }

  static lengthOfCollection(metadata: usize, value: usize, room: usize, depth: i32): usize {
    const count = Collection.count(value);
    const width = Collection.offsetWidth(value);
    const prefix =
      u64(1 + Collection.countWidth(value) + width) + u64(count) * u64(Collection.idWidth(value) + width);
    if (!Regular.allowsCollection(depth) || prefix > u64(room)) return 0;
    const values = value + usize(prefix);
    const valueBytes = Collection.at(value, count) - values;
    if (valueBytes > room - usize(prefix)) return 0;
    const isObject = Value.basicType(value) === BasicType.Object;
    if (isObject) Regular.memberCount += count;
    // Values may lie in any order. Counting down keeps them from sharing bytes.
    let unread = valueBytes;
    for (let index: usize = 0; index < count; index++) {
      if (isObject) {
        const id = Collection.keyId(value, index);
        if (id >= Metadata.count(metadata)) return 0;
        if (index > 0 && !Metadata.precedes(metadata, Collection.keyId(value, index - 1), id)) return 0;
      }
      const offset = Collection.at(value, index) - values;
      if (offset >= valueBytes) return 0;
      const length = Regular.lengthOf(metadata, values + offset, min(unread, valueBytes - offset), depth + 1);
      if (length === 0) return 0;
      unread -= length;
    }
    return unread === 0 ? usize(prefix) + valueBytes : 0;
  }
}
