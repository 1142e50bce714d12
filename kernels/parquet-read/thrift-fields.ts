import { BYTE, ENTRY_WORDS, INT64, LIST, TYPE_BITS } from "./thrift";

const ENTRY_BYTES: usize = ENTRY_WORDS << 2;

/** Looks things up in what `indexThriftStruct` made. Entries go by their addresses, and 0 is one that is missing. */
export class ThriftIndex {
  @inline static typeAt(entry: usize): u32 {
    return load<u32>(entry) & ((1 << TYPE_BITS) - 1);
  }

  /** The first entry inside a list or struct, unless that is empty. */
  @inline static firstIn(entry: usize): usize {
    return entry + ENTRY_BYTES;
  }

  /** The entry after this one and all inside it. */
  @inline static after(index: usize, entry: usize): usize {
    return ThriftIndex.typeAt(entry) >= LIST ? index + (load<usize>(entry, 4) << 2) : entry + ENTRY_BYTES;
  }

  /** Where the bytes of a list or struct end, counted from the start of the input. */
  @inline static byteEndOf(entry: usize): usize {
    return load<usize>(entry, 8);
  }

  static find(index: usize, struct: usize, id: u32): usize {
    const end = ThriftIndex.after(index, struct);
    for (let entry = ThriftIndex.firstIn(struct); entry < end; entry = ThriftIndex.after(index, entry)) {
      if (load<u32>(entry) >> TYPE_BITS === id) return entry;
    }
    return 0;
  }

  /** A field of another type counts as missing. */
  static findAs(index: usize, struct: usize, id: u32, type: u32): usize {
    const entry = ThriftIndex.find(index, struct, id);
    return entry !== 0 && ThriftIndex.typeAt(entry) === type ? entry : 0;
  }

  /** -1 if the number is missing, negative or too large. */
  static countOf(index: usize, struct: usize, id: u32): i32 {
    const entry = ThriftIndex.find(index, struct, id);
    if (entry === 0 || ThriftIndex.typeAt(entry) < BYTE || ThriftIndex.typeAt(entry) > INT64) return -1;
    return load<u64>(entry, 4) <= u64(i32.MAX_VALUE) ? load<i32>(entry, 4) : -1;
  }
}
