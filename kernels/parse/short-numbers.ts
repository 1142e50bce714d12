import { MINUS, POINT, ZERO } from "../text/ascii";
import { Digits } from "../text/digits";
import { NumberText, Rule, WORD_DIGITS } from "./numbers";
import { PIECE_BYTES } from "./pieces";

/** A double holds so many digits exactly, and so the quotient by a power of ten is rounded but once. */
const MOST_CHARACTERS: usize = 15;
const LANES: usize = 16;
/** In a swizzle, it gives a zero. */
const NO_LANE: u8 = 0x80;

/** Sixteen bytes from index `count` on are a mask of the last `count` lanes. */
const LAST_LANES = memory.data(32, 16);
memory.fill(LAST_LANES + LANES, 0xff, LANES);

/** For each lane, the swizzle that drops it by moving the lanes before it up. The seventeenth drops none. */
const WITHOUT_LANE = memory.data(17 * 16, 16);
for (let dropped: usize = 0; dropped <= LANES; dropped++) {
  for (let lane: usize = 0; lane < LANES; lane++) {
    const moves = dropped < LANES && lane <= dropped;
    store<u8>(WITHOUT_LANE + dropped * LANES + lane, moves && lane === 0 ? NO_LANE : u8(lane - usize(moves)));
  }
}

/** Loops without calls for the numbers that most files hold: short, and with no exponent or leading zero. */
export class ShortNumbers {
  /** Returns the first slot that holds other text, or `count`. Each flag is a constant, so that it makes a loop of its own. */
  @inline static parse(
    pieces: usize,
    first: usize,
    count: usize,
    rule: Rule,
    values: usize,
    takesPoint: bool,
    isDouble: bool,
  ): usize {
    const zeros = i8x16.splat(ZERO);
    const nines = i8x16.splat(9);
    const points = i8x16.splat(POINT - ZERO);
    const width = rule.width;
    const scale = rule.scale;
    let out = values + first * width;
    let slot = first;
    for (; slot < count; slot++, out += width) {
      const text = usize(load<u32>(pieces + slot * PIECE_BYTES));
      if (text === 0) {
        store<u64>(out, 0);
        continue;
      }
      // A flag makes the length too large.
      const length = usize(load<u32>(pieces + slot * PIECE_BYTES, 4));
      const isNegative = load<u8>(text) === MINUS;
      const characters = length - usize(isNegative);
      if (characters - 1 >= MOST_CHARACTERS) break;

      const last = i8x16.sub(v128.load(text + length - LANES), zeros);
      let digits = v128.and(last, v128.load(characters, LAST_LANES));
      let wholeDigits = characters;
      let fractionDigits: usize = 0;
      if (takesPoint) {
        const pointLane = usize(ctz(i8x16.bitmask(i8x16.eq(digits, points)) | (1 << 16)));
        digits = i8x16.swizzle(digits, v128.load(pointLane * LANES, WITHOUT_LANE));
        wholeDigits = characters - (LANES - pointLane);
        fractionDigits = LANES - pointLane - usize(pointLane < LANES);
        if (wholeDigits === 0 || pointLane === LANES - 1) break;
      }
      if (v128.any_true(i8x16.sub_sat_u(digits, nines))) break;
      // The sign of -0 counts as a leading zero.
      const leading = select<usize>(length, wholeDigits, fractionDigits === 0);
      if (u32(load<u8>(text + usize(isNegative)) === ZERO) & u32(leading > 1)) break;

      let magnitude = NumberText.valueOfLanes(digits);
      if (isDouble) {
        const quotient = f64(i64(magnitude)) / f64(i64(Digits.powerOfTen(u32(fractionDigits))));
        store<u64>(out, reinterpret<u64>(quotient) | (u64(isNegative) << 63));
        continue;
      }
      if (takesPoint) {
        if (fractionDigits > scale || wholeDigits + scale > WORD_DIGITS) break;
        magnitude *= Digits.powerOfTen(u32(scale - fractionDigits));
      }
      if (!NumberText.storeSigned(magnitude, isNegative, rule, out)) break;
    }
    return slot;
  }
}
