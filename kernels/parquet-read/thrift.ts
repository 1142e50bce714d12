import { VarintReader } from "../decode/varint-reader";

// thrift-compact-protocol.md in apache/thrift. Parquet uses no sets or maps.
export const TRUE: u32 = 1;
export const FALSE: u32 = 2;
export const BYTE: u32 = 3;
export const INT64: u32 = 6;
const DOUBLE: u32 = 7;
export const BINARY: u32 = 8;
export const LIST: u32 = 9;
export const STRUCT: u32 = 12;
const LONG_LIST: u32 = 15;
const MOST_DEPTH = 32;

// Each value has an entry of three words: its field number and type; then an integer's low and high half, a binary's
// offset and length, or the end of the entries inside a list or struct, which follow it.
export const ENTRY_WORDS: u32 = 3;
export const TYPE_BITS: u32 = 4;

/** Lies in static memory. */
@unmanaged
class ThriftIndexer {
  start!: usize;
  cursor!: usize;
  end!: usize;
  out!: usize;
  capacity!: u32;
  wordCount!: u32;
  failed!: bool;

  /** Gives 0 where the input is used up, which ends a struct. */
  byte(): u32 {
    if (this.cursor < this.end) return load<u8>(this.cursor++);
    this.failed = true;
    return 0;
  }

  varint(): u64 {
    const cursor = this.cursor;
    const first = load<i8>(cursor);
    if (first >= 0 && cursor < this.end) {
      this.cursor = cursor + 1;
      return u64(first);
    }
    const length = VarintReader.length(cursor, this.end);
    if (length === 0) this.failed = true;
    this.cursor += length;
    return VarintReader.value(cursor, length);
  }

  skip(length: u64): void {
    if (length > u64(this.end - this.cursor)) this.failed = true;
    else this.cursor += usize(length);
  }

  fields(depth: i32): void {
    let id: u32 = 0;
    while (!this.failed) {
      const header = inline.always(this.byte());
      if ((header & 15) === 0) return;
      id = header >> 4 ? id + (header >> 4) : u32(VarintReader.unzigzag(this.varint()));
      this.value(id, header & 15, depth);
    }
  }

  elements(depth: i32): void {
    const header = inline.always(this.byte());
    const type = (header & 15) <= FALSE ? BYTE : header & 15;
    let left = header >> 4 === LONG_LIST ? this.varint() : u64(header >> 4);
    for (; left > 0 && !this.failed; left--) this.value(0, type, depth);
  }

  value(id: u32, type: u32, depth: i32): void {
    const entry = this.wordCount;
    this.wordCount += ENTRY_WORDS;
    let content: i64 = 0;
    if (type === BYTE) content = i8(inline.always(this.byte()));
    else if (type > BYTE && type <= INT64) content = VarintReader.unzigzag(inline.always(this.varint()));
    else if (type === DOUBLE) this.skip(8);
    else if (type === BINARY) {
      const length = inline.always(this.varint());
      content = i64(this.cursor - this.start) | (length << 32);
      this.skip(length);
    } else if ((type === LIST || type === STRUCT) && depth < MOST_DEPTH) {
      if (type === LIST) this.elements(depth + 1);
      else this.fields(depth + 1);
      content = this.wordCount;
    } else if (type !== TRUE && type !== FALSE) this.failed = true;
    if (entry + ENTRY_WORDS > this.capacity) return;
    store<u32>(this.out + (entry << 2), (id << TYPE_BITS) | type);
    store<i64>(this.out + (entry << 2), content, 4);
  }
}

const INDEXER = memory.data(offsetof<ThriftIndexer>());

/**
 * Indexes the struct at `input`. Returns the words that its index takes, of which at most `capacity` are written,
 * or -1 if the struct is damaged or not whole. The root entry's last word gets the struct's length in bytes.
 */
export function indexThriftStruct(input: usize, length: usize, out: usize, capacity: u32): i32 {
  const indexer = changetype<ThriftIndexer>(INDEXER);
  indexer.start = input;
  indexer.cursor = input;
  indexer.end = input + length;
  indexer.out = out;
  indexer.capacity = capacity;
  indexer.wordCount = 0;
  indexer.failed = false;
  indexer.value(0, STRUCT, 0);
  store<u32>(out, u32(indexer.cursor - input), 8);
  return indexer.failed ? -1 : indexer.wordCount;
}
