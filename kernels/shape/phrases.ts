import { Memory } from "../memory";
import { GAMMA, Random } from "../random/splitmix";

// A phrase is a word from each list of one form. A form is the addresses of its first list and of its end; a list
// is three uint32 words.
const DATA = 0;
const OFFSETS = 4;
const SIZE = 8;
const LIST_BYTES = 12;

/**
 * Each slot's draw picks its form and words. Where `indices` is not 0, the digits of the slot's uint64 index pick the
 * words of the first `numberedLists` lists. Null slots are empty. Returns the bytes written.
 */
export function composePhrases(
  draws: usize,
  validity: usize,
  count: usize,
  forms: usize,
  formCount: u64,
  indices: usize,
  numberedLists: usize,
  outOffsets: usize,
  out: usize,
): i32 {
  let cursor = out;
  store<u32>(outOffsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const start = cursor;
    let state = load<u64>(draws + (slot << 3));
    const form = forms + (usize(((state & 0xffffffff) * formCount) >> 32) << 3);
    let list = load<usize>(form);
    const numberedEnd = list + numberedLists * LIST_BYTES;
    let rest: u64 = indices ? load<u64>(indices + (slot << 3)) : 0;
    let bits = state;
    for (const end = load<usize>(form, 4); list < end; list += LIST_BYTES) {
      const size = u64(load<u32>(list, SIZE));
      let word = usize(((bits >> 32) * size) >> 32);
      if (list < numberedEnd) {
        const quotient = rest / size;
        word = usize(rest - quotient * size);
        rest = quotient;
      }
      const offsets = load<usize>(list, OFFSETS);
      const length = Memory.lengthAt(offsets, word);
      Memory.copyLoosely(cursor, load<usize>(list, DATA) + Memory.uint32At(offsets, word), length);
      cursor += length;
      state += GAMMA;
      bits = Random.mix(state);
    }
    if (validity) cursor = select<usize>(cursor, start, load<u8>(validity + slot) !== 0);
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(cursor - out);
}
