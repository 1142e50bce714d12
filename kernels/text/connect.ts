import { Memory } from "../memory";
import { MINUS, PLUS, POINT, ZERO } from "./ascii";

// Texts as Kafka Connect and Java write them. Each function copies `count` texts, and returns the total length.

const BASE64_DIGITS = memory.data<u64>([
  0x4847464544434241, 0x504f4e4d4c4b4a49, 0x5857565554535251, 0x6665646362615a59, 0x6e6d6c6b6a696867,
  0x767574737271706f, 0x333231307a797877, 0x2f2b393837363534,
]);
const PADDING: u8 = 0x3d;
const UPPER_Z: u8 = 0x5a;

export function writeBase64(offsets: usize, data: usize, count: usize, outOffsets: usize, out: usize): i32 {
  let cursor = out;
  store<u32>(outOffsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    let bytes = data + Memory.uint32At(offsets, slot);
    let left = i32(Memory.lengthAt(offsets, slot));
    for (; left > 0; left -= 3, bytes += 3, cursor += 4) {
      const bits = bswap<u32>(load<u32>(bytes)) & (u32.MAX_VALUE << (32 - 8 * min(left, 3)));
      store<u8>(cursor, load<u8>(BASE64_DIGITS + (bits >> 26)));
      store<u8>(cursor, load<u8>(BASE64_DIGITS + ((bits >> 20) & 63)), 1);
      store<u8>(cursor, left > 1 ? load<u8>(BASE64_DIGITS + ((bits >> 14) & 63)) : PADDING, 2);
      store<u8>(cursor, left > 2 ? load<u8>(BASE64_DIGITS + ((bits >> 8) & 63)) : PADDING, 3);
    }
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(cursor - out);
}

/** Times of day, which have a fraction or are empty, lose its last zeros and get a Z. */
export function writeZonedTimes(
  offsets: usize,
  data: usize,
  count: usize,
  outOffsets: usize,
  out: usize,
): i32 {
  let cursor = out;
  store<u32>(outOffsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const length = Memory.lengthAt(offsets, slot);
    if (length > 0) {
      Memory.copyLoosely(cursor, data + Memory.uint32At(offsets, slot), length);
      cursor += length;
      while (load<u8>(cursor - 1) === ZERO) cursor--;
      if (load<u8>(cursor - 1) === POINT) cursor--;
      store<u8>(cursor++, UPPER_Z);
    }
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(cursor - out);
}

/** Timestamps after the year 9999 get a plus sign. */
export function writeSignedYears(
  offsets: usize,
  data: usize,
  count: usize,
  outOffsets: usize,
  out: usize,
): i32 {
  let cursor = out;
  store<u32>(outOffsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const text = data + Memory.uint32At(offsets, slot);
    const length = Memory.lengthAt(offsets, slot);
    if (length > 0 && load<u8>(text) !== MINUS && load<u8>(text, 4) !== MINUS) store<u8>(cursor++, PLUS);
    Memory.copyLoosely(cursor, text, length);
    cursor += length;
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(cursor - out);
}
