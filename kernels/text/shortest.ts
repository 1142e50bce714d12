import { Powers } from "./powers";

const LOW_HALF: u64 = 0xffffffff;
const ROUGH_BITS: u64 = 26;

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
  static digits(significand: u64, exponent: i32, uneven: bool, decimalExponent: i32, shortenFrom: u64): u64 {
    const power = Powers.entry(-decimalExponent);
    const shift = Shortest.shift(exponent, decimalExponent);
    // The value and the ends of its rounding interval, in quarters of a unit.
    const quarters = significand << 2;
    const open = significand & 1;
    const value = scale(power, quarters << shift);
    const lower = scale(power, (quarters - 2 + u64(uneven)) << shift) + open;
    const upper = scale(power, (quarters + 2) << shift) - open;

    const floor = value >> 2;
    const tens = (floor / 10) * 10;
    const tensFit = lower <= tens << 2;
    const nextTensFit = (tens + 10) << 2 <= upper;
    if (floor >= shortenFrom && tensFit !== nextTensFit) return tensFit ? tens : tens + 10;

    const floorFits = lower <= floor << 2;
    const ceilingFits = (floor + 1) << 2 <= upper;
    if (floorFits !== ceilingFits) return floorFits ? floor : floor + 1;
    // The nearer of the two, or else the even one.
    return floor + u64((value & 3) + (floor & 1) > 2);
  }

  /**
   * What `digits` gives for an even interval, from one rough product; or 0 where that leaves the choice in doubt.
   * WebAssembly has no wide multiplication, which makes the three exact products dear.
   */
  @inline static clearDigits(significand: u64, exponent: i32, decimalExponent: i32): u64 {
    const power = Powers.entry(-decimalExponent);
    const powerHigh = load<u64>(power, 8);
    const shift = Shortest.shift(exponent, decimalExponent);
    const factor = significand << shift;
    const carried = u64(load<u32>(power, 4)) * (factor >> 32);
    const fraction = powerHigh * factor + carried;
    const floor = Shortest.multiplyHigh(powerHigh, factor) + u64(fraction < carried);

    // Distances, with ROUGH_BITS after the point. They are off by less than 2.
    const tens = (floor / 10) * 10;
    const aboveTens = i64(((floor - tens) << ROUGH_BITS) | (fraction >> (64 - ROUGH_BITS)));
    const halfInterval = i64(powerHigh >> (65 - ROUGH_BITS - shift));
    const belowMargin = aboveTens - halfInterval;
    const aboveMargin = (i64(10) << ROUGH_BITS) - aboveTens - halfInterval;
    const halfMargin = i64(fraction >> (64 - ROUGH_BITS)) - (i64(1) << (ROUGH_BITS - 1));
    if (Shortest.inDoubt(belowMargin) || Shortest.inDoubt(aboveMargin) || Shortest.inDoubt(halfMargin))
      return 0;

    // Which candidate wins is a coin toss, so none is branched to.
    const nearest = floor + (fraction >> 63);
    const shorter = tens + (u64(aboveMargin >> 63) & 10);
    return nearest + ((shorter - nearest) & u64((belowMargin | aboveMargin) >> 63));
  }

  /** From 1 to 4: what aligns a significand with the power's 128 bits. */
  @inline static shift(exponent: i32, decimalExponent: i32): u64 {
    // log2(10) times 2^19.
    return u64(exponent + ((-decimalExponent * 1741647) >> 19) + 1);
  }

  @inline static inDoubt(margin: i64): bool {
    return u64(margin + 4) <= 8;
  }

  @inline static multiplyHigh(first: u64, second: u64): u64 {
    const low = (first >> 32) * (second & LOW_HALF) + (((first & LOW_HALF) * (second & LOW_HALF)) >> 32);
    const middle = (first & LOW_HALF) * (second >> 32) + (low & LOW_HALF);
    return (first >> 32) * (second >> 32) + (low >> 32) + (middle >> 32);
  }
}

/** The top word of the product, made odd if a fraction follows that the power's own error does not explain. */
function scale(power: usize, factor: u64): u64 {
  const carried = Shortest.multiplyHigh(load<u64>(power), factor);
  const fraction = load<u64>(power, 8) * factor + carried;
  return (Shortest.multiplyHigh(load<u64>(power, 8), factor) + u64(fraction < carried)) | u64(fraction > 1);
}
