import { MINUS } from "../text/ascii";

const UUID_DIGITS: usize = 32;
const UUID_CHARACTERS: usize = 36;

/** Hex digits in either letter case. */
export class HexText {
  /** Turns 16 characters into 8 bytes. Returns a bit for each character that is no digit. */
  @inline static decode(characters: v128, out: usize): i32 {
    const digits = i8x16.sub(characters, i8x16.splat(0x30));
    const letters = i8x16.sub(v128.or(characters, i8x16.splat(0x20)), i8x16.splat(0x61));
    const isDigit = i8x16.le_u(digits, i8x16.splat(9));
    const isLetter = i8x16.le_u(letters, i8x16.splat(5));
    const nibbles = v128.bitselect(digits, i8x16.add(letters, i8x16.splat(10)), isDigit);
    const pairs = v128.and(v128.or(i16x8.shl(nibbles, 4), i16x8.shr_u(nibbles, 8)), i16x8.splat(0xff));
    v128.store64_lane(out, i8x16.narrow_i16x8_u(pairs, pairs), 0);
    return i8x16.bitmask(v128.or(isDigit, isLetter)) ^ 0xffff;
  }

  static readBytes(text: usize, length: usize, out: usize): bool {
    for (let done: usize = 0; done < length; done += 16) {
      const faults = HexText.decode(v128.load(text + done), out + (done >> 1));
      if (faults !== 0 && done + usize(ctz(faults)) < length) return false;
    }
    return (length & 1) === 0;
  }

  /** With all four hyphens or none. */
  @inline static readUuid(text: usize, length: usize, out: usize): bool {
    if (length !== UUID_CHARACTERS) return length === UUID_DIGITS && HexText.readBytes(text, length, out);
    const hyphens =
      (load<u8>(text, 8) ^ MINUS) |
      (load<u8>(text, 13) ^ MINUS) |
      (load<u8>(text, 18) ^ MINUS) |
      (load<u8>(text, 23) ^ MINUS);
    const front = i64x2(load<i64>(text), i64(load<u32>(text, 9)) | (i64(load<u32>(text, 14)) << 32));
    const back = v128.load32_lane(text, v128.load(text, 20), 0, 19);
    return (i32(hyphens) | HexText.decode(front, out) | HexText.decode(back, out + 8)) === 0;
  }
}
