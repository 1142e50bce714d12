import { FAR_COPY, FAR_LIMIT, NEAR_COPY, NEAR_LIMIT } from "./elements";

const RECENT_SLOTS: usize = 1024;
const RECENT = memory.data(4096, 4);

/** A word that the table has no match for may still share four bytes or more with the one before it. */
function writeUnmatchedWord(word: u64, sharedBytes: u32, out: usize): usize {
  const literalBytes = sharedBytes < 4 ? 8 : max<u32>(8 - sharedBytes, 1);
  store<u8>(out, (literalBytes - 1) << 2);
  store<u64>(out, word, 1);
  if (literalBytes === 8) return out + 9;
  store<u16>(out + literalBytes, NEAR_COPY | ((4 - literalBytes) << 2) | (8 << 8), 1);
  return out + literalBytes + 3;
}

function compressWords(words: usize, length: u32, lowBytes: u32, out: usize): usize {
  const lowBits = u64(lowBytes) << 3;
  const nearTag = NEAR_COPY | ((4 - lowBytes) << 2);
  const farTag = FAR_COPY | ((7 - lowBytes) << 2);
  let cursor = inline.always(writeUnmatchedWord(load<u64>(words), 0, out));
  for (let position: u32 = 8; position < length; position += 8) {
    const word = load<u64>(words + position);
    const slot = (usize(word >> lowBits) & (RECENT_SLOTS - 1)) << 2;
    const earlier = load<u32>(slot, RECENT);
    const distance = position - earlier;
    store<u32>(slot, position, RECENT);
    if ((load<u64>(words + earlier) ^ word) >> lowBits !== 0 || distance >= FAR_LIMIT) {
      const sharedBytes = u32(clz(word ^ load<u64>(words + position - 8)) >> 3);
      cursor = inline.always(writeUnmatchedWord(word, sharedBytes, cursor));
      continue;
    }
    // A near copy keeps the distance's high bits in its tag; the byte after the tag is the same in both kinds.
    // Masks choose between them, since a branch would often be mispredicted.
    const nearMask = u32(i32(distance - NEAR_LIMIT) >> 31);
    const copy = (farTag ^ ((farTag ^ (nearTag | ((distance >> 8) << 5))) & nearMask)) | (distance << 8);
    store<u64>(cursor, (word << 8) | ((lowBytes - 1) << 2));
    store<u32>(cursor + lowBytes, copy, 1);
    cursor += lowBytes + 4 + nearMask;
  }
  return cursor;
}

/**
 * Compresses 8-byte words whose high bytes recur, as those of ids and amounts do: the 1 to 4 low bytes become a
 * literal and the rest a copy. Knowing where matches lie makes this several times as fast as a search for them.
 */
export function compressSnappyWords(words: usize, length: u32, lowBytes: u32, out: usize): i32 {
  memory.fill(RECENT, 0, RECENT_SLOTS << 2);
  // Each call gets a loop of its own, in which the shifts and tags are constants.
  if (lowBytes === 1) return i32(inline.always(compressWords(words, length, 1, out)) - out);
  if (lowBytes === 2) return i32(inline.always(compressWords(words, length, 2, out)) - out);
  if (lowBytes === 3) return i32(inline.always(compressWords(words, length, 3, out)) - out);
  return i32(inline.always(compressWords(words, length, 4, out)) - out);
}
