import { MINUS } from "./ascii";

// 0 to 9 and a to f.
export const HEX_DIGITS = memory.data<u64>([0x3736353433323130, 0x6665646362613938], 16);

export class Hex {
  /** The 16 characters for the low 8 bytes. */
  @inline static ofLowHalf(bytes: v128): v128 {
    const wide = i16x8.extend_low_i8x16_u(bytes);
    const nibbles = v128.or(i16x8.shr_u(wide, 4), i16x8.shr_u(i16x8.shl(wide, 12), 4));
    return i8x16.swizzle(v128.load(HEX_DIGITS), nibbles);
  }

  /** Groups of 8, 4, 4, 4 and 12 characters. Later stores overwrite what earlier ones put in the wrong place. */
  @inline static writeUuid(cursor: usize, uuid: usize): usize {
    const front = Hex.ofLowHalf(v128.load64_zero(uuid));
    const back = Hex.ofLowHalf(v128.load64_zero(uuid, 8));
    v128.store(cursor, back, 20);
    v128.store32_lane(cursor, back, 0, 19);
    v128.store(cursor, front, 2);
    v128.store64_lane(cursor, front, 0);
    v128.store32_lane(cursor, front, 2, 9);
    store<u8>(cursor, MINUS, 8);
    store<u8>(cursor, MINUS, 13);
    store<u8>(cursor, MINUS, 18);
    store<u8>(cursor, MINUS, 23);
    return cursor + 36;
  }
}

export function bytesToHex(bytes: usize, length: usize, out: usize): void {
  for (let done: usize = 0; done < length; done += 8) {
    v128.store(out + (done << 1), Hex.ofLowHalf(v128.load64_zero(bytes + done)));
  }
}

/** The offsets of the slots' hex text, from 0 on. */
export function hexOffsets(offsets: usize, count: usize, out: usize): void {
  const first = v128.load32_splat(offsets);
  for (let offset: usize = 0; offset <= count << 2; offset += 16) {
    v128.store(out + offset, i32x4.shl(i32x4.sub(v128.load(offsets + offset), first), 1));
  }
}
