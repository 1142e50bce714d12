import { Varint } from "../varint";

// Elements of a Snappy block (format_description.txt in google/snappy). Each kernel returns the bytes written.
export const NEAR_COPY: u32 = 1;
export const FAR_COPY: u32 = 2;
export const NEAR_LIMIT: u32 = 1 << 11;
export const FAR_LIMIT: u32 = 1 << 16;
const SHORT_LITERAL_LIMIT: u32 = 60;

export function writeSnappyPreamble(length: u32, out: usize): i32 {
  return i32(Varint.write(out, length) - out);
}

/** The tag before `length` bytes that are stored as they are. */
export function writeSnappyLiteralTag(length: u32, out: usize): i32 {
  if (length <= SHORT_LITERAL_LIMIT) {
    store<u8>(out, (length - 1) << 2);
    return 1;
  }
  const lengthBytes = (39 - clz(length - 1)) >> 3;
  store<u8>(out, (SHORT_LITERAL_LIMIT - 1 + lengthBytes) << 2);
  store<u32>(out, length - 1, 1);
  return 1 + lengthBytes;
}
