import { GAMMA, Random } from "../random/splitmix";

// A phrase is a word from each list of one form. A form is the addresses of its first list and of its end. A list
// is three uint32 words, and each of its entries is a uint32 length and then the text.
const ENTRIES = 0;
const ENTRY_BYTES = 4;
const SIZE = 8;
const LIST_BYTES = 12;
const TEXT = 4;

class Words {
  /** Returns the end of what it wrote. */
  @inline static append(list: usize, index: usize, cursor: usize): usize {
    const entry = load<usize>(list, ENTRIES) + index * load<usize>(list, ENTRY_BYTES);
    const length = load<usize>(entry);
    v128.store(cursor, v128.load(entry, TEXT));
    for (let done: usize = 16; done < length; done += 16) v128.store(cursor + done, v128.load(entry + done, TEXT));
    return cursor + length;
  }

  /** A random word from each list. The first takes the draw's high half, and the others draws that it seeds. */
  @inline static appendRandom(firstList: usize, end: usize, draw: u64, start: usize): usize {
    let cursor = start;
    let state = draw;
    let bits = draw;
    for (let list = firstList; list < end; list += LIST_BYTES) {
      cursor = Words.append(list, usize(((bits >> 32) * u64(load<u32>(list, SIZE))) >> 32), cursor);
      state += GAMMA;
      bits = Random.mix(state);
    }
    return cursor;
  }
}

/** Each slot's draw picks its form and words. Null slots are empty. Returns the bytes written. */
export function composePhrases(
  draws: usize,
  validity: usize,
  count: usize,
  forms: usize,
  formCount: u64,
  outOffsets: usize,
  out: usize,
): i32 {
  let cursor = out;
  store<u32>(outOffsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    if (!validity || load<u8>(validity + slot)) {
      const draw = load<u64>(draws + (slot << 3));
      const form = forms + (usize(((draw & 0xffffffff) * formCount) >> 32) << 3);
      cursor = Words.appendRandom(load<usize>(form), load<usize>(form, 4), draw, cursor);
    }
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(cursor - out);
}

/** The same in one form, where the digits of each slot's uint64 index pick from the first `numberedLists` lists. */
export function numberPhrases(
  draws: usize,
  validity: usize,
  count: usize,
  form: usize,
  indices: usize,
  numberedLists: usize,
  outOffsets: usize,
  out: usize,
): i32 {
  const numberedEnd = load<usize>(form) + numberedLists * LIST_BYTES;
  let cursor = out;
  store<u32>(outOffsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    if (!validity || load<u8>(validity + slot)) {
      let rest = load<u64>(indices + (slot << 3));
      for (let list = load<usize>(form); list < numberedEnd; list += LIST_BYTES) {
        const size = u64(load<u32>(list, SIZE));
        const quotient = rest / size;
        cursor = Words.append(list, usize(rest - quotient * size), cursor);
        rest = quotient;
      }
      cursor = Words.appendRandom(numberedEnd, load<usize>(form, 4), load<u64>(draws + (slot << 3)), cursor);
    }
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(cursor - out);
}
