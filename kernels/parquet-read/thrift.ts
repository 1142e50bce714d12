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
// offset and length, or for a list or struct the end of the entries inside it, which follow it, and of its bytes.
export const ENTRY_WORDS: u32 = 3;
export const TYPE_BITS: u32 = 4;

/** A list or struct whose end has not come yet. */
@unmanaged
class Container {
  entry!: u32;
  /** Its field number and type. */
  label!: u32;
  /** What `elementType` and `counter` were outside it. */
  outerType!: u32;
  outerCounter!: u32;
}

const CONTAINERS = memory.data(MOST_DEPTH * offsetof<Container>());
/** In place of a list's type of elements. */
const IN_STRUCT: u32 = u32.MAX_VALUE;

/** Most take one byte. Gives 0 if the varint passes `end`. */
function varintLength(cursor: usize, end: usize): usize {
  return load<i8>(cursor) >= 0 ? usize(cursor < end) : VarintReader.length(cursor, end);
}

function varintAt(cursor: usize, length: usize): u64 {
  return length === 1 ? u64(load<u8>(cursor)) : VarintReader.value(cursor, length);
}

function storeEntry(out: usize, capacity: u32, entry: u32, label: u32, content: u64): void {
  if (entry + ENTRY_WORDS > capacity) return;
  store<u32>(out + (entry << 2), label);
  store<u64>(out + (entry << 2), content, 4);
}

/**
 * Indexes the struct at `input`. Returns the words that its index takes, of which at most `capacity` are written,
 * or -1 if the struct is damaged or not whole. It is one loop, since calls would take most of a footer's time.
 */
export function indexThriftStruct(input: usize, length: usize, out: usize, capacity: u32): i32 {
  const end = input + length;
  let cursor = input;
  let wordCount = ENTRY_WORDS;
  let open = changetype<Container>(CONTAINERS);
  open.entry = 0;
  open.label = STRUCT;
  let elementType = IN_STRUCT;
  // The last field's number in a struct, and the elements that are left in a list.
  let counter: u32 = 0;
  while (true) {
    let type = elementType;
    let id: u32 = 0;
    let isAtEnd = counter === 0;
    if (elementType === IN_STRUCT) {
      if (cursor >= end) return -1;
      const header = u32(load<u8>(cursor++));
      type = header & 15;
      isAtEnd = type === 0;
      counter += header >> 4;
      if (header >> 4 === 0 && !isAtEnd) {
        const size = inline.always(varintLength(cursor, end));
        if (size === 0) return -1;
        counter = u32(VarintReader.unzigzag(inline.always(varintAt(cursor, size))));
        cursor += size;
      }
      id = counter;
    } else counter--;
    if (isAtEnd) {
      const ownEntry = open.entry;
      const ownLabel = open.label;
      const ends = (u64(cursor - input) << 32) | wordCount;
      inline.always(storeEntry(out, capacity, ownEntry, ownLabel, ends));
      if (changetype<usize>(open) === CONTAINERS) return wordCount;
      elementType = open.outerType;
      counter = open.outerCounter;
      open = changetype<Container>(changetype<usize>(open) - offsetof<Container>());
      continue;
    }

    const label = (id << TYPE_BITS) | type;
    const entry = wordCount;
    wordCount += ENTRY_WORDS;
    let content: u64 = 0;
    if ((type > BYTE && type <= INT64) || type === BINARY) {
      const size = inline.always(varintLength(cursor, end));
      if (size === 0) return -1;
      const value = inline.always(varintAt(cursor, size));
      cursor += size;
      content = VarintReader.unzigzag(value);
      if (type === BINARY) {
        if (value > u64(end - cursor)) return -1;
        content = (value << 32) | u64(cursor - input);
        cursor += usize(value);
      }
    } else if (type === LIST || type === STRUCT) {
      open = changetype<Container>(changetype<usize>(open) + offsetof<Container>());
      if (changetype<usize>(open) === CONTAINERS + MOST_DEPTH * offsetof<Container>()) return -1;
      open.entry = entry;
      open.label = label;
      open.outerType = elementType;
      open.outerCounter = counter;
      elementType = IN_STRUCT;
      counter = 0;
      if (type === STRUCT) continue;
      if (cursor >= end) return -1;
      const header = u32(load<u8>(cursor++));
      elementType = (header & 15) <= FALSE ? BYTE : header & 15;
      counter = header >> 4;
      if (counter < LONG_LIST) continue;
      const size = inline.always(varintLength(cursor, end));
      const count = inline.always(varintAt(cursor, size));
      // Each element takes a byte at least.
      if (size === 0 || count > u64(length)) return -1;
      counter = u32(count);
      cursor += size;
      continue;
    } else if (type === BYTE || type === DOUBLE) {
      if (type === BYTE) content = i64(load<i8>(cursor));
      cursor += type === BYTE ? 1 : 8;
      if (cursor > end) return -1;
    } else if (type > FALSE) return -1;
    inline.always(storeEntry(out, capacity, entry, label, content));
  }
}
