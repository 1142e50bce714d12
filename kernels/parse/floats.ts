import { LOWER_E, MINUS, PLUS, POINT, UPPER_E, ZERO } from "../text/ascii";
import { Digits } from "../text/digits";
import { Powers } from "../text/powers";
import { Shortest } from "../text/shortest";
import { NOT_DIGITS, NumberText, Rule, WORD_DIGITS } from "./numbers";
import { Search } from "./search";

/** Within the table of powers. */
const MOST_EXPONENT = 290;
const EXPONENT_DIGITS: usize = 3;
/** log2(10) times 2^16. */
const BITS_PER_DIGIT = 217_706;
/** A double keeps every number of 15 digits. */
const ALWAYS_KEPT: u64 = 1_000_000_000_000_000;
const TWO_TO_THE_MINUS_64: f64 = 5.421010862427522e-20;
/** The product's low word is off by less than this. */
const DOUBT: u64 = 4;

/**
 * The bits of the float nearest to `digits` times ten to `exponent`, by multiplying with 128 bits of the power
 * (Lemire, "Number parsing at a gigabyte per second"). 0 for a tie, a subnormal number or an overflow.
 */
function nearestBits(digits: u64, exponent: i32, rule: Rule): u64 {
  const fractionBits: u64 = rule.width === 8 ? 52 : rule.width === 4 ? 23 : 10;
  const bias = rule.width === 8 ? 1023 : rule.width === 4 ? 127 : 15;
  const zeros = clz(digits);
  const normal = digits << zeros;
  const power = Powers.entry(exponent);
  const partial = normal * load<u64>(power, 8);
  const low = partial + Shortest.multiplyHigh(normal, load<u64>(power));
  const high = Shortest.multiplyHigh(normal, load<u64>(power, 8)) + u64(low < partial);

  const topBit = high >> 63;
  const spareBits = 62 + topBit - fractionBits;
  const half = u64(1) << (spareBits - 1);
  const spare = high & ((half << 1) - 1);
  if (low + DOUBT < 2 * DOUBT && spare + (low >> 63) === half) return 0;
  const roundsUp = u64(spare >= half);
  const biased = ((exponent * BITS_PER_DIGIT) >> 16) + 63 + i32(topBit) - i32(zeros) + bias;
  if (biased < 1 || biased >= 2 * bias) return 0;
  const significand = (high >> spareBits) + roundsUp;
  if (rule.isStrict && digits >= ALWAYS_KEPT) {
    // The float keeps the digits if it lies within half a unit of the last one.
    const error = abs(f64(i64(spare - (roundsUp << spareBits))) + f64(low >> 1) * 2 * TWO_TO_THE_MINUS_64);
    // One such as 0.25 lies halfway between two texts, of which printers choose the larger or the even one.
    const lowestBit = biased - bias - i32(fractionBits) + i32(ctz(significand));
    const isTie = exponent < 0 && lowestBit + 1 === exponent;
    if (isTie && (roundsUp & digits) !== 0) return 0;
    if (error * f64(digits) >= f64(isTie ? high : high >> 1)) return 0;
  }
  // The leading 1, and a carry from rounding, add to the exponent's bits.
  return (u64(biased - 1) << fractionBits) + significand;
}

/** False for text that needs more care: over 19 digits, a word such as NaN, or what `nearestBits` leaves. */
export function readFloat(text: usize, length: usize, rule: Rule, out: usize): bool {
  const isNegative = load<u8>(text) === MINUS;
  const start = text + usize(isNegative);
  const end = text + length;
  const mark = Search.anyOf(start, end, LOWER_E, UPPER_E, UPPER_E);
  const point = Search.anyOf(start, mark, POINT, POINT, POINT);
  const wholeDigits = point - start;
  if (wholeDigits - 1 >= WORD_DIGITS || point + 1 === mark || NumberText.hasLeadingZero(start, wholeDigits))
    return false;

  let fractionStart = min(point + 1, mark);
  let exponent = -i32(mark - fractionStart);
  const whole = NumberText.digits(start, wholeDigits);
  while (whole === 0 && fractionStart < mark && load<u8>(fractionStart) === ZERO) fractionStart++;
  const fractionDigits = mark - fractionStart;
  if (fractionDigits + (whole === 0 ? 0 : wholeDigits) > WORD_DIGITS) return false;
  const fraction = NumberText.digits(fractionStart, fractionDigits);
  if (whole === NOT_DIGITS || fraction === NOT_DIGITS) return false;

  if (mark < end) {
    const sign = load<u8>(mark, 1);
    const exponentStart = mark + 1 + usize(sign === MINUS || sign === PLUS);
    const count = end - exponentStart;
    const stated = count - 1 < EXPONENT_DIGITS ? NumberText.digits(exponentStart, count) : NOT_DIGITS;
    if (stated === NOT_DIGITS) return false;
    exponent += sign === MINUS ? -i32(stated) : i32(stated);
  }
  if (abs(exponent) > MOST_EXPONENT) return false;

  const digits = whole * Digits.powerOfTen(u32(fractionDigits)) + fraction;
  const bits = digits === 0 ? 0 : inline.always(nearestBits(digits, exponent, rule));
  store<u64>(out, bits | (u64(isNegative) << ((u64(rule.width) << 3) - 1)));
  return bits !== 0 || digits === 0;
}
