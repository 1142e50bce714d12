import { Memory } from "../memory";
import { GAMMA, Random } from "./splitmix";

// These turn draws into values, in place unless they take `out`.

export function scaleDraws32(draws: usize, count: usize, span: u32, lowest: u32): void {
  const spans = i32x4.splat(span);
  const lows = i32x4.splat(lowest);
  for (let cursor = draws, end = draws + (count << 2); cursor < end; cursor += 16) {
    const bits = v128.load(cursor);
    const low = i64x2.extmul_low_i32x4_u(bits, spans);
    const high = i64x2.extmul_high_i32x4_u(bits, spans);
    v128.store(cursor, i32x4.add(v128.shuffle<u32>(low, high, 1, 3, 5, 7), lows));
  }
}

export function scaleDraws64(draws: usize, count: usize, span: u64, lowest: u64): void {
  const end = draws + (count << 3);
  if (span >> 32 === 0) {
    for (let cursor = draws; cursor < end; cursor += 8) {
      const carry = (u64(load<u32>(cursor)) * span) >> 32;
      store<u64>(cursor, ((u64(load<u32>(cursor, 4)) * span + carry) >> 32) + lowest);
    }
    return;
  }
  // A wide span would favour some values; Lemire's test (2019) finds the few draws that cause it.
  const unfair = (0 - span) % span;
  for (let cursor = draws; cursor < end; cursor += 8) {
    let bits = load<u64>(cursor);
    while (bits * span < unfair) bits = Random.mix(bits + GAMMA);
    store<u64>(cursor, Random.multiplyHigh(bits, span) + lowest);
  }
}

/** Uniform 128-bit integers from 0 to `last`, which is at least 2^64. */
export function scaleDraws128(draws: usize, count: usize, lastLow: u64, lastHigh: u64, out: usize): void {
  const spareBits = clz(lastHigh);
  for (let slot: usize = 0; slot < count; slot++) {
    let state = load<u64>(draws + (slot << 3));
    let low: u64;
    let high: u64;
    do {
      low = Random.mix(state + GAMMA);
      state += 2 * GAMMA;
      high = Random.mix(state) >> spareBits;
    } while (high > lastHigh || (high === lastHigh && low > lastLow));
    store<u64>(out + (slot << 4), low);
    store<u64>(out + (slot << 4), high, 8);
  }
}

/** `scale` is 10 to the number of decimal places to round to, or 0 for none. */
export function scaleDrawsToDoubles(draws: usize, count: usize, lowest: f64, highest: f64, scale: f64): void {
  const one = f64x2.splat(1);
  const lows = f64x2.splat(lowest);
  const highs = f64x2.splat(highest);
  const scales = f64x2.splat(scale);
  for (let cursor = draws, end = draws + (count << 3); cursor < end; cursor += 16) {
    const share = f64x2.sub(v128.or(i64x2.shr_u(v128.load(cursor), 12), one), one);
    // A weighted mean cannot overflow, as `highest - lowest` can.
    let values = f64x2.add(f64x2.mul(lows, f64x2.sub(one, share)), f64x2.mul(highs, share));
    if (scale !== 0)
      values = f64x2.add(f64x2.div(f64x2.nearest(f64x2.mul(values, scales)), scales), f64x2.splat(0));
    v128.store(cursor, f64x2.pmin(f64x2.pmax(values, lows), highs));
  }
}

/** 1 where a 32-bit draw reaches the threshold, else 0. */
export function flagDraws(draws: usize, count: usize, threshold: u32, out: usize): void {
  const limit = i32x4.splat(threshold);
  for (let slot: usize = 0; slot < count; slot += 16) {
    const source = draws + (slot << 2);
    const low = i16x8.narrow_i32x4_s(
      i32x4.ge_u(v128.load(source), limit),
      i32x4.ge_u(v128.load(source, 16), limit),
    );
    const high = i16x8.narrow_i32x4_s(
      i32x4.ge_u(v128.load(source, 32), limit),
      i32x4.ge_u(v128.load(source, 48), limit),
    );
    v128.store(out + slot, i8x16.abs(i8x16.narrow_i16x8_s(low, high)));
  }
}

/** Walker's alias method. Each of the table's entries is a uint32 threshold and a uint32 alias. */
export function pickWeighted(draws: usize, count: usize, table: usize, size: u32, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const bits = load<u64>(draws + (slot << 3));
    const index = u32(((bits >> 32) * size) >> 32);
    const entry = table + (index << 3);
    store<u32>(out + (slot << 2), select<u32>(index, load<u32>(entry, 4), u32(bits) < load<u32>(entry)));
  }
}

/**
 * Makes the entries of each map differ: their draws become indices below `size`, one from each of as many
 * equal strata as the map has entries, counted from the map's own random start.
 */
export function spreadDraws(draws: usize, starts: usize, offsets: usize, mapCount: usize, size: u64): void {
  let cursor = draws;
  for (let slot: usize = 0; slot < mapCount; slot++) {
    const length = Memory.lengthAt(offsets, slot);
    const stratum = size / max<u64>(length, 1);
    let start = Random.multiplyHigh(load<u64>(starts + (slot << 3)), size);
    for (const end = cursor + (length << 3); cursor < end; cursor += 8) {
      const index = start + Random.multiplyHigh(load<u64>(cursor), stratum);
      store<u64>(cursor, select<u64>(index - size, index, index >= size));
      start += stratum;
    }
  }
}
