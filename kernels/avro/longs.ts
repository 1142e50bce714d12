import { Varint } from "../varint";

const CONTINUE_BITS: u64 = 0x8080808080808080;
/** What eight bytes of a varint hold. */
const WORD_BITS: u64 = 56;

/** Avro's int and long, which are zigzag varints. Their lengths vary at random, so they go a word at a time. */
export class Longs {
  /** Returns the address after the value, past which it may overwrite 7 bytes. */
  @inline static write(cursor: usize, value: i64): usize {
    const zigzag = Varint.zigzag(value);
    let word = (zigzag & 0x0fffffff) | ((zigzag & 0x00fffffff0000000) << 4);
    word = (word & 0x00003fff00003fff) | ((word & 0x0fffc0000fffc000) << 2);
    word += word & 0x3f803f803f803f80;
    if (zigzag >> WORD_BITS !== 0) {
      store<u64>(cursor, word | CONTINUE_BITS);
      const rest = u32(zigzag >> WORD_BITS);
      store<u16>(cursor, rest | 0x100, 8);
      return cursor + 9 + (rest >> 7);
    }
    const lastByteShift = (63 - clz(word | 1)) & 56;
    store<u64>(cursor, word | (CONTINUE_BITS & ((u64(1) << lastByteShift) - 1)));
    return cursor + 1 + usize(lastByteShift >> 3);
  }
}

/** Returns the bytes written. */
export function writeAvroLong(value: f64, out: usize): i32 {
  return i32(Longs.write(out, i64(value)) - out);
}
