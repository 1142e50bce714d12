import { MINUS, POINT, ZERO } from "../text/ascii";
import { Digits } from "../text/digits";
import { Limbs } from "../text/limbs";
import { Search } from "./search";

/** No 19 digits make this. */
export const NOT_DIGITS: u64 = u64.MAX_VALUE;
export const WORD_DIGITS: usize = 19;
const LANE_DIGITS: usize = 16;
const LIMB_DIGITS: usize = 9;
const TEN_TO_THE_19: u64 = 10_000_000_000_000_000_000;

/** What joins neighbouring digits, pairs and fours. V8 loads a vector in one instruction, but builds one in four. */
const WEIGHTS = memory.data(48, 16);
v128.store(WEIGHTS, i16x8.splat(2561));
v128.store(WEIGHTS, i32x4.splat(0x1_0064), 16);
v128.store(WEIGHTS, i32x4.splat(0x1_2710), 32);

/** How a column's text is read. */
@unmanaged
export class Rule {
  /** The magnitudes that an integer or a narrow decimal may reach. */
  mostPositive!: u64;
  mostNegative!: u64;
  form!: u32;
  /** Bytes a value. */
  width!: usize;
  /** Digits after the point. */
  scale!: usize;
  precision!: usize;
  isUtc!: u32;
  /** The type was inferred, so text fits only if nothing in it is lost, such as the zeros of 007. */
  isStrict!: u32;
  /** A piece with one of these flags is left to the caller. */
  refusedFlags!: u32;
}

export class NumberText {
  /** The number whose sixteen digits are the lanes. */
  @inline static valueOfLanes(digits: v128): u64 {
    // Multiplying by 10 * 256 + 1 gathers each pair in its high byte.
    const pairs = i16x8.shr_u(i16x8.mul(digits, v128.load(WEIGHTS)), 8);
    const fours = i32x4.dot_i16x8_s(pairs, v128.load(WEIGHTS, 16));
    const eights = u64(
      i64x2.extract_lane(i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), v128.load(WEIGHTS, 32)), 0),
    );
    return (eights & 0xffffffff) * 100_000_000 + (eights >> 32);
  }

  /** The value of at most 19 digits, or `NOT_DIGITS`. */
  @inline static digits(start: usize, count: usize): u64 {
    const lanes = i8x16(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    const last = i8x16.sub(v128.load(start + count - LANE_DIGITS), i8x16.splat(ZERO));
    const digits = v128.and(last, i8x16.lt_s(lanes, i8x16.splat(i8(count))));
    if (v128.any_true(i8x16.sub_sat_u(digits, i8x16.splat(9)))) return NOT_DIGITS;
    const value = NumberText.valueOfLanes(digits);
    if (count <= LANE_DIGITS) return value;
    let leading: u64 = 0;
    for (let cursor = start; cursor < start + count - LANE_DIGITS; cursor++) {
      const digit = u32(load<u8>(cursor)) - ZERO;
      if (digit > 9) return NOT_DIGITS;
      leading = leading * 10 + digit;
    }
    return leading * 10_000_000_000_000_000 + value;
  }

  @inline static hasLeadingZero(start: usize, wholeDigits: usize): bool {
    return load<u8>(start) === ZERO && wholeDigits > 1;
  }

  @inline static readInteger(text: usize, length: usize, rule: Rule, out: usize): bool {
    const isNegative = load<u8>(text) === MINUS;
    const start = text + usize(isNegative);
    const count = length - usize(isNegative);
    const magnitude = count - 1 < WORD_DIGITS ? NumberText.digits(start, count) : NOT_DIGITS;
    // Twenty digits, or a float's way of writing a whole number.
    if (magnitude === NOT_DIGITS) return readDecimal(text, length, rule, out);
    if (load<u8>(start) === ZERO && length > 1 && rule.isStrict) return false;
    return NumberText.storeSigned(magnitude, isNegative, rule, out);
  }

  /** Later slots are written later, so it may store 8 bytes where a slot has 4. */
  @inline static storeSigned(magnitude: u64, isNegative: bool, rule: Rule, out: usize): bool {
    const sign = -u64(isNegative);
    store<u64>(out, (magnitude ^ sign) - sign);
    return magnitude <= load<u64>(changetype<usize>(rule) + (usize(isNegative) << 3));
  }
}

/** Multiplies an integer by ten for each digit, and adds them. Zeros stand in for digits at `start` 0. */
function appendDigits(limbs: usize, limbCount: usize, start: usize, count: usize): bool {
  for (let done: usize = 0; done < count; done += LIMB_DIGITS) {
    const taken = min(LIMB_DIGITS, count - done);
    const factor = Digits.powerOfTen(u32(taken));
    let carry = start ? NumberText.digits(start + done, taken) : 0;
    if (carry === NOT_DIGITS) return false;
    for (let limb = limbs; limb < limbs + (limbCount << 2); limb += 4) {
      carry += u64(load<u32>(limb)) * factor;
      store<u32>(limb, u32(carry));
      carry >>= 32;
    }
  }
  return true;
}

/** A number without an exponent, times ten to the rule's scale. */
export function readDecimal(text: usize, length: usize, rule: Rule, out: usize): bool {
  const isNegative = load<u8>(text) === MINUS;
  const start = text + usize(isNegative);
  const end = text + length;
  const point = Search.anyOf(start, end, POINT, POINT, POINT);
  const scale = rule.scale;
  const wholeDigits = point - start;
  let fractionDigits = point < end ? end - point - 1 : 0;
  if (point <= start || point + 1 === end) return false;
  // The sign of -0 would be lost, as leading zeros would.
  if (rule.isStrict && NumberText.hasLeadingZero(start, point < end ? wholeDigits : length)) return false;
  while (fractionDigits > scale && !rule.isStrict && load<u8>(point + fractionDigits) === ZERO)
    fractionDigits--;
  if (fractionDigits > scale) return false;

  if (rule.width > 8) {
    const significantDigits = wholeDigits - usize(load<u8>(start) === ZERO);
    if (significantDigits + scale > rule.precision) return false;
    const limbCount = rule.width >> 2;
    v128.store(out, i8x16.splat(0));
    v128.store(out, i8x16.splat(0), 16);
    const areDigits =
      appendDigits(out, limbCount, start, wholeDigits) &&
      appendDigits(out, limbCount, point + 1, fractionDigits) &&
      appendDigits(out, limbCount, 0, scale - fractionDigits);
    if (isNegative) Limbs.negate(out, limbCount);
    return areDigits;
  }

  if (wholeDigits + scale > WORD_DIGITS) {
    // Only the upper part of uint64 has twenty digits.
    if (scale > 0 || wholeDigits > WORD_DIGITS + 1 || load<u8>(start) !== ZERO + 1) return false;
    const rest = NumberText.digits(start + 1, WORD_DIGITS);
    return (
      rest <= u64.MAX_VALUE - TEN_TO_THE_19 &&
      NumberText.storeSigned(TEN_TO_THE_19 + rest, isNegative, rule, out)
    );
  }
  const whole = NumberText.digits(start, wholeDigits);
  const fraction = NumberText.digits(point + 1, fractionDigits);
  if (whole === NOT_DIGITS || fraction === NOT_DIGITS) return false;
  const magnitude =
    whole * Digits.powerOfTen(u32(scale)) + fraction * Digits.powerOfTen(u32(scale - fractionDigits));
  return NumberText.storeSigned(magnitude, isNegative, rule, out);
}
