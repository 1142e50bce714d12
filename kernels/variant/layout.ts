// Names and numbers follow VariantEncoding.md in parquet-format. Nothing here checks a bound.
import { Memory } from "../memory";

export const METADATA_VERSION = 1;
export const SORTED_STRINGS = 16;
/** Of a decimal. */
export const MOST_DIGITS = 38;

export enum BasicType {
  Primitive,
  ShortString,
  Object,
  Array,
}

export enum TypeId {
  Null,
  True,
  False,
  Int8,
  Int16,
  Int32,
  Int64,
  Double,
  Decimal4,
  Decimal8,
  Decimal16,
  Date,
  Instant,
  LocalTimestamp,
  Float,
  Binary,
  String,
  Time,
  InstantNanos,
  LocalTimestampNanos,
  Uuid,
}

/** By type id, the bytes after the header and a decimal's scale. Those of binary and strings state a length. */
const WIDTHS = memory.data<u8>([0, 0, 0, 1, 2, 4, 8, 8, 4, 8, 16, 4, 8, 8, 4, 4, 4, 8, 8, 8, 16]);

export class Value {
  /** Of 1 to 4 bytes. */
  @inline static unsigned(at: usize, width: usize): usize {
    return load<u32>(at) & (u32.MAX_VALUE >> (32 - (u32(width) << 3)));
  }

  /** Of 1 to 8 bytes. */
  @inline static signed(at: usize, width: usize): i64 {
    const unused = 64 - (i64(width) << 3);
    return (load<i64>(at) << unused) >> unused;
  }

  @inline static basicType(value: usize): i32 {
    return load<u8>(value) & 3;
  }

  /** A primitive's type id, a short string's length, or a collection's widths. */
  @inline static header(value: usize): i32 {
    return i32(load<u8>(value)) >> 2;
  }

  @inline static widthOf(id: i32): usize {
    return load<u8>(id, WIDTHS);
  }

  @inline static isDecimal(id: i32): bool {
    return u32(id - TypeId.Decimal4) <= u32(TypeId.Decimal16 - TypeId.Decimal4);
  }

  @inline static hasLength(id: i32): bool {
    return id === TypeId.Binary || id === TypeId.String;
  }

  /** A primitive's type id, with `TypeId.String` for a short string too. -1 for an object or an array. */
  @inline static typeId(value: usize): i32 {
    const basicType = Value.basicType(value);
    if (basicType === BasicType.Primitive) return Value.header(value);
    return basicType === BasicType.ShortString ? TypeId.String : -1;
  }

  /** A scalar's bytes, after its header and any scale or length. */
  @inline static content(value: usize): usize {
    if (Value.basicType(value) === BasicType.ShortString) return value + 1;
    return value + (Value.hasLength(Value.header(value)) ? 5 : Value.isDecimal(Value.header(value)) ? 2 : 1);
  }

  @inline static length(value: usize): usize {
    const header = Value.header(value);
    const basicType = Value.basicType(value);
    if (basicType === BasicType.ShortString) return 1 + header;
    if (basicType !== BasicType.Primitive) return Collection.at(value, Collection.count(value)) - value;
    const stated: usize = Value.hasLength(header) ? load<u32>(value, 1) : 0;
    return 1 + usize(Value.isDecimal(header)) + Value.widthOf(header) + stated;
  }
}

/** An object or an array: a header, a count, an object's key ids, offsets, and the values. */
export class Collection {
  @inline static countWidth(value: usize): usize {
    return Value.header(value) & (Value.basicType(value) === BasicType.Object ? 16 : 4) ? 4 : 1;
  }

  @inline static idWidth(value: usize): usize {
    return Value.basicType(value) === BasicType.Object ? ((Value.header(value) >> 2) & 3) + 1 : 0;
  }

  @inline static offsetWidth(value: usize): usize {
    return (Value.header(value) & 3) + 1;
  }

  @inline static count(value: usize): usize {
    return Value.unsigned(value + 1, Collection.countWidth(value));
  }

  @inline static keyId(value: usize, index: usize): usize {
    const width = Collection.idWidth(value);
    return Value.unsigned(value + 1 + Collection.countWidth(value) + index * width, width);
  }

  @inline static offsets(value: usize): usize {
    return value + 1 + Collection.countWidth(value) + Collection.count(value) * Collection.idWidth(value);
  }

  /** The value at `index`; at the count, the collection's end. */
  @inline static at(value: usize, index: usize): usize {
    const width = Collection.offsetWidth(value);
    const offsets = Collection.offsets(value);
    return offsets + (Collection.count(value) + 1) * width + Value.unsigned(offsets + index * width, width);
  }
}

/** The dictionary of keys: a header, a count, offsets, and the texts. */
export class Metadata {
  @inline static width(metadata: usize): usize {
    return usize(load<u8>(metadata) >> 6) + 1;
  }

  @inline static isSorted(metadata: usize): bool {
    return (load<u8>(metadata) & SORTED_STRINGS) !== 0;
  }

  @inline static count(metadata: usize): usize {
    return Value.unsigned(metadata + 1, Metadata.width(metadata));
  }

  /** The text of a key; at the count, the metadata's end. */
  @inline static key(metadata: usize, id: usize): usize {
    const width = Metadata.width(metadata);
    const texts = metadata + 1 + (Metadata.count(metadata) + 2) * width;
    return texts + Value.unsigned(metadata + 1 + (id + 1) * width, width);
  }

  @inline static keyLength(metadata: usize, id: usize): usize {
    return Metadata.key(metadata, id + 1) - Metadata.key(metadata, id);
  }

  @inline static end(metadata: usize): usize {
    return Metadata.key(metadata, Metadata.count(metadata));
  }

  /** Negative if the key comes before the text. */
  static compare(metadata: usize, id: usize, text: usize, length: usize): i32 {
    const key = Metadata.key(metadata, id);
    return Memory.compare(key, Metadata.key(metadata, id + 1) - key, text, length);
  }

  static precedes(metadata: usize, id: usize, otherId: usize): bool {
    const other = Metadata.key(metadata, otherId);
    return Metadata.compare(metadata, id, other, Metadata.key(metadata, otherId + 1) - other) < 0;
  }

  /** The id of a key, or -1. */
  static find(metadata: usize, text: usize, length: usize): i32 {
    let low: usize = 0;
    let high = Metadata.count(metadata);
    while (low < high) {
      const id = Metadata.isSorted(metadata) ? (low + high) >> 1 : low;
      const order = Metadata.compare(metadata, id, text, length);
      if (order === 0) return i32(id);
      if (order > 0 && Metadata.isSorted(metadata)) high = id;
      else low = id + 1;
    }
    return -1;
  }
}
