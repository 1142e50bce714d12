import { Memory } from "../memory";
import { POINT, ZERO } from "./ascii";
import { Digits, EIGHT_DIGITS } from "./digits";
import { Limbs } from "./limbs";

// 256 bits make at most 78 digits, which come in groups of eight.
const MAGNITUDE = memory.data(32, 16);
const DIGITS_END = memory.data(80 + 32) + 80;

export class Decimals {
  /** For scales from 0 to 18. */
  @inline static write(cursor: usize, unscaled: i64, scale: u32): usize {
    const magnitude = u64(abs(unscaled));
    const unit = Digits.powerOfTen(scale);
    const whole = magnitude / unit;
    const point = Digits.writeUnsigned(Digits.writeSign(cursor, unscaled), whole);
    return Digits.writeFraction(point, magnitude - whole * unit, scale);
  }

  /** For 8, 16 or 32 bytes of two's complement at `value`, and any scale. */
  static writeWide(start: usize, value: usize, width: usize, scale: i32): usize {
    const top = load<i64>(value + width - 8);
    Memory.copyLoosely(MAGNITUDE, value, 32);
    if (top < 0) Limbs.negate(MAGNITUDE, width >> 2);
    const digits = spellMagnitude(width >> 2);
    const count = i32(DIGITS_END - digits);
    const wholeCount = min(max(count - scale, 0), count);

    let cursor = Digits.writeSign(start, top);
    if (wholeCount === 0) {
      cursor = writeZeros(cursor, 1);
    } else {
      Memory.copyLoosely(cursor, digits, wholeCount);
      cursor = writeZeros(cursor + wholeCount, -scale);
    }
    if (scale <= 0) return cursor;
    store<u8>(cursor, POINT);
    cursor = writeZeros(cursor + 1, scale - count);
    Memory.copyLoosely(cursor, digits + wholeCount, count - wholeCount);
    return cursor + count - wholeCount;
  }
}

/** Writes the digits of MAGNITUDE, none for zero, up to DIGITS_END. Returns where they start. */
function spellMagnitude(limbCount: usize): usize {
  let digits = DIGITS_END;
  let group: u64 = 0;
  let remaining = Limbs.significant(MAGNITUDE, limbCount);
  if (remaining === 0) return digits;
  do {
    group = Limbs.divide(MAGNITUDE, remaining, EIGHT_DIGITS);
    digits -= 8;
    Digits.writeShortPadded(digits, group, 8);
    remaining = Limbs.significant(MAGNITUDE, remaining);
  } while (remaining > 0);
  return digits + 8 - Digits.count(group);
}

function writeZeros(cursor: usize, count: i32): usize {
  for (let done = 0; done < count; done++) store<u8>(cursor + done, ZERO);
  return cursor + max(count, 0);
}
