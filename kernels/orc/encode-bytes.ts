import { Memory } from "../memory";
import { SHORTEST_REPEAT } from "./layout";

const LONGEST_LITERAL: usize = 128;
const LONGEST_REPEAT: usize = 130;

/** How many bytes, up to `limit`, come before three equal ones. */
function literalLength(bytes: usize, limit: usize, remaining: usize): usize {
  for (let done: usize = 0; done < limit; done += 16) {
    const first = v128.load(bytes + done);
    const twice = i8x16.eq(first, v128.load(bytes + done, 1));
    const thrice = i8x16.bitmask(v128.and(twice, i8x16.eq(first, v128.load(bytes + done, 2))));
    if (thrice === 0) continue;
    const start = done + usize(ctz(thrice));
    return start + SHORTEST_REPEAT <= remaining ? min(start, limit) : limit;
  }
  return limit;
}

/** Byte run-length encoding. Returns the bytes written. */
export function encodeOrcBytes(bytes: usize, count: usize, out: usize): i32 {
  let cursor = out;
  for (let done: usize = 0; done < count; ) {
    const start = bytes + done;
    const remaining = count - done;
    let length = literalLength(start, min(remaining, LONGEST_LITERAL), remaining);
    if (length > 0) {
      store<u8>(cursor, 0 - length);
      Memory.copyLoosely(cursor + 1, start, length);
      cursor += 1 + length;
    } else {
      length = 1 + Memory.commonPrefix(start, start + 1, min(remaining, LONGEST_REPEAT) - 1);
      store<u8>(cursor, length - SHORTEST_REPEAT);
      store<u8>(cursor, load<u8>(start), 1);
      cursor += 2;
    }
    done += length;
  }
  return i32(cursor - out);
}

/** Packs each eight bytes of 0 or 1 into a byte, highest bit first. */
export function packOrcFlags(flags: usize, byteCount: usize, out: usize): void {
  const reversed = i8x16(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
  for (let index: usize = 0; index < byteCount; index += 2) {
    const lanes = i8x16.swizzle(v128.load(flags + (index << 3)), reversed);
    store<u16>(out + index, i8x16.bitmask(i16x8.shl(lanes, 7)));
  }
}
