import { Powers } from "./powers";

const LOW_HALF: u64 = 0xffffffff;

/**
 * The shortest decimal that reads back as the float `significand * 2^exponent`, after Raffaello Giulietti,
 * "The Schubfach way to render doubles". `uneven` says that the float below is nearer than the one above,
 * as it is at a power of two.
 */
export class Shortest {
  /** The power of ten at which the float's rounding interval is at least 1 wide and less than 10. */
  @inline static decimalExponent(exponent: i32, uneven: bool): i32 {
    // log10(2) and log10(4/3), times 2^22.
    return (exponent * 1262611 - (uneven ? 524031 : 0)) >> 22;
  }

  /** The digits, in units of `10^decimalExponent`. A digit is dropped only from `shortenFrom` upwards. */
  @inline static digits(
    significand: u64,
    exponent: i32,
    uneven: bool,
    decimalExponent: i32,
    shortenFrom: u64,
  ): u64 {
    const power = Powers.entry(-decimalExponent);
    const powerLow = load<u64>(power);
    const powerHigh = load<u64>(power, 8);
    // log2(10) times 2^19. The shift is from 1 to 4.
    const shift = u64(exponent + ((-decimalExponent * 1741647) >> 19) + 1);

    // The value in quarters of a unit, as a word and two words of fraction.
    const factor = significand << (shift + 2);
    const bottom = powerLow * factor;
    const carried = Shortest.multiplyHigh(powerLow, factor);
    const middle = powerHigh * factor + carried;
    const top = Shortest.multiplyHigh(powerHigh, factor) + u64(middle < carried);
    const value = Shortest.roundToOdd(top, middle);

    // WebAssembly has no wide multiplication, so the interval's ends come from adding the shifted power.
    const open = significand & 1;
    const upper = Shortest.above(top, middle, bottom, powerHigh, powerLow, shift + 1) - open;
    const lower = Shortest.below(top, middle, bottom, powerHigh, powerLow, shift + u64(!uneven)) + open;

    // Which candidate wins is a coin toss, so all are worked out and none is branched to.
    const floor = value >> 2;
    const floorFits = u64(lower <= floor << 2);
    const ceilingFits = u64((floor << 2) + 4 <= upper);
    const ceilingIsNearer = u64((value & 3) + (floor & 1) > 2);
    const nearest = floor + (ceilingFits & (ceilingIsNearer | (floorFits ^ 1)));

    const tens = (floor / 10) * 10;
    const tensFit = u64(lower <= tens << 2);
    const nextTensFit = u64((tens << 2) + 40 <= upper);
    const shorten = (tensFit ^ nextTensFit) & u64(floor >= shortenFrom);
    return nearest + ((tens + nextTensFit * 10 - nearest) & -shorten);
  }

  /** `small` is under 2^63. */
  @inline static multiplyHigh(large: u64, small: u64): u64 {
    const first = (large >> 32) * (small & LOW_HALF) + (((large & LOW_HALF) * (small & LOW_HALF)) >> 32);
    const second = (large & LOW_HALF) * (small >> 32) + (first & LOW_HALF);
    return (large >> 32) * (small >> 32) + (first >> 32) + (second >> 32);
  }

  /** Sets the lowest bit if there is a fraction beyond what the power's own error explains. */
  @inline static roundToOdd(whole: u64, fraction: u64): u64 {
    return whole | u64(fraction > 1);
  }

  @inline static above(top: u64, middle: u64, bottom: u64, high: u64, low: u64, shift: u64): u64 {
    const step = ((high << shift) | (low >> (64 - shift))) + u64(bottom + (low << shift) < bottom);
    return Shortest.roundToOdd(top + (high >> (64 - shift)) + u64(middle + step < middle), middle + step);
  }

  @inline static below(top: u64, middle: u64, bottom: u64, high: u64, low: u64, shift: u64): u64 {
    const step = ((high << shift) | (low >> (64 - shift))) + u64(bottom < low << shift);
    return Shortest.roundToOdd(top - (high >> (64 - shift)) - u64(middle < step), middle - step);
  }
}
