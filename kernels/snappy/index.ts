import { Varint } from "../varint";

// Elements of a Snappy block (format_description.txt in google/snappy). Each kernel returns the bytes written.
const SHORT_LITERAL_LIMIT: u32 = 60;
const LITERAL_WITH_FOUR_LENGTH_BYTES: u32 = 63 << 2;
const NEAR_COPY: u32 = 1;
const FAR_COPY: u32 = 2;
const NEAR_LIMIT: u32 = 1 << 11;
const FAR_LIMIT: u32 = 1 << 16;

const RECENT_SLOTS: usize = 1024;
const RECENT = memory.data(4096, 4);

export function writeSnappyPreamble(length: u32, out: usize): i32 {
  return i32(Varint.write(out, length) - out);
}

/** The tag before `length` bytes that are stored as they are. */
export function writeSnappyLiteralTag(length: u32, out: usize): i32 {
  if (length <= SHORT_LITERAL_LIMIT) {
    store<u8>(out, (length - 1) << 2);
    return 1;
  }
  store<u8>(out, LITERAL_WITH_FOUR_LENGTH_BYTES);
  store<u32>(out, length - 1, 1);
  return 5;
}

/**
 * Compresses 8-byte words whose high bytes recur, as those of ids and amounts do: the 1 to 4 low bytes become a
 * literal and the rest a copy. Knowing where matches lie makes this several times as fast as a search for them.
 */
export function compressSnappyWords(words: usize, length: u32, lowBytes: u32, out: usize): i32 {
  const lowBits = u64(lowBytes) << 3;
  const literalTag = (lowBytes - 1) << 2;
  const nearTag = NEAR_COPY | ((4 - lowBytes) << 2);
  const farTag = FAR_COPY | ((7 - lowBytes) << 2);
  memory.fill(RECENT, 0, RECENT_SLOTS << 2);
  let cursor = out;
  for (let position: u32 = 0; position < length; position += 8) {
    const word = load<u64>(words + position);
    const slot = RECENT + ((usize(word >> lowBits) & (RECENT_SLOTS - 1)) << 2);
    const earlier = load<u32>(slot);
    const distance = position - earlier;
    store<u32>(slot, position);
    store<u64>(cursor, word, 1);
    if ((load<u64>(words + earlier) ^ word) >> lowBits !== 0 || distance - 1 >= FAR_LIMIT - 1) {
      store<u8>(cursor, 7 << 2);
      cursor += 9;
      continue;
    }
    store<u8>(cursor, literalTag);
    cursor += lowBytes;
    // A near copy keeps the distance's high bits in its tag; the byte after the tag is the same in both kinds.
    const isFar = u32(distance >= NEAR_LIMIT);
    const near = nearTag | ((distance >> 8) << 5);
    store<u8>(cursor, near ^ ((near ^ farTag) & (0 - isFar)), 1);
    store<u16>(cursor, distance, 2);
    cursor += 3 + isFar;
  }
  return i32(cursor - out);
}
