import { Memory } from "../memory";
import { GAMMA, Random } from "./splitmix";

// A word is a run of symbols, of one or two bytes each. Each word has a draw that seeds a stream of its own.

export function fillByteSymbols(seeds: usize, offsets: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    let state = load<u64>(seeds + (slot << 3));
    let cursor = out + Memory.uint32At(offsets, slot);
    const end = out + Memory.uint32At(offsets, slot + 1);
    // The seed is a draw itself. What is written past the end, the next word overwrites.
    let bits = state;
    while (true) {
      store<u64>(cursor, bits);
      store<u64>(cursor, Random.mix(state + GAMMA), 8);
      store<u64>(cursor, Random.mix(state + 2 * GAMMA), 16);
      store<u64>(cursor, Random.mix(state + 3 * GAMMA), 24);
      cursor += 32;
      if (cursor >= end) break;
      state += 4 * GAMMA;
      bits = Random.mix(state);
    }
  }
}

/** Symbols below `size`, which is at most 65,536. Each half of a draw gives two, as digits of a fraction. */
export function fillShortSymbols(seeds: usize, offsets: usize, count: usize, size: u64, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    let state = load<u64>(seeds + (slot << 3));
    let cursor = out + (Memory.uint32At(offsets, slot) << 1);
    const end = out + (Memory.uint32At(offsets, slot + 1) << 1);
    do {
      state += GAMMA;
      const bits = Random.mix(state);
      const first = (bits & 0xffffffff) * size;
      const third = (bits >> 32) * size;
      store<u16>(cursor, first >> 32);
      store<u16>(cursor, ((first & 0xffffffff) * size) >> 32, 2);
      store<u16>(cursor, third >> 32, 4);
      store<u16>(cursor, ((third & 0xffffffff) * size) >> 32, 6);
      cursor += 8;
    } while (cursor < end);
  }
}

/** The digits in a base of `2 ** digitBits`, a byte each. */
function writeByteDigits(index: u64, digitBits: u64, digitCount: usize, word: usize): void {
  const mask = (u64(1) << digitBits) - 1;
  let rest = index;
  for (let cursor = word + digitCount; cursor > word; rest >>= digitBits) store<u8>(--cursor, rest & mask);
}

/** The digits in any base, two bytes each. */
function writeShortDigits(index: u64, base: u64, digitCount: usize, word: usize): void {
  let rest = index;
  for (let place = digitCount; place > 0; place--) {
    const quotient = rest / base;
    store<u16>(word + ((place - 1) << 1), rest - quotient * base);
    rest = quotient;
  }
}

/**
 * Starts each word that is not empty with the digits of its index, so that different indices give different words.
 * Symbols of one byte have a power of two for their base, and so need no division.
 */
export function numberWords(
  indices: usize,
  offsets: usize,
  count: usize,
  base: u64,
  digitCount: usize,
  symbolWidth: usize,
  symbols: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    if (Memory.lengthAt(offsets, slot) === 0) continue;
    const index = load<u64>(indices + (slot << 3));
    const word = symbols + Memory.uint32At(offsets, slot) * symbolWidth;
    if (symbolWidth === 1) writeByteDigits(index, ctz(base), digitCount, word);
    else writeShortDigits(index, base, digitCount, word);
  }
}

/** Replaces each byte by the entry for its low six bits in a table of 64 bytes. */
export function spellByteSymbols(symbols: usize, length: usize, table: usize): void {
  // A lookup takes 16 entries, so each quarter of the table is held as its difference from the last.
  const first = v128.load(table);
  const second = v128.xor(first, v128.load(table, 16));
  const third = v128.xor(v128.load(table, 16), v128.load(table, 32));
  const fourth = v128.xor(v128.load(table, 32), v128.load(table, 48));
  const lowNibble = i8x16.splat(15);
  for (let cursor = symbols, end = symbols + length; cursor < end; cursor += 16) {
    const bits = v128.and(v128.load(cursor), i8x16.splat(63));
    const column = v128.and(bits, lowNibble);
    let text = i8x16.swizzle(first, column);
    text = v128.xor(text, v128.and(i8x16.swizzle(second, column), i8x16.gt_s(bits, lowNibble)));
    text = v128.xor(text, v128.and(i8x16.swizzle(third, column), i8x16.gt_s(bits, i8x16.splat(31))));
    text = v128.xor(text, v128.and(i8x16.swizzle(fourth, column), i8x16.gt_s(bits, i8x16.splat(47))));
    v128.store(cursor, text);
  }
}

/** Each of the table's entries is four bytes of UTF-8 and their uint32 count. Rewrites `offsets` to count bytes. */
export function spellShortSymbols(
  symbols: usize,
  offsets: usize,
  count: usize,
  table: usize,
  out: usize,
): void {
  let source = symbols;
  let cursor = out;
  for (let slot: usize = 1; slot <= count; slot++) {
    for (const end = symbols + (Memory.uint32At(offsets, slot) << 1); source < end; source += 2) {
      const entry = table + (usize(load<u16>(source)) << 3);
      store<u32>(cursor, load<u32>(entry));
      cursor += load<usize>(entry, 4);
    }
    store<u32>(offsets + (slot << 2), u32(cursor - out));
  }
}

/** The same for an alphabet of single bytes, which leaves the offsets as they are. */
export function spellShortAscii(symbols: usize, length: usize, table: usize, out: usize): void {
  for (let index: usize = 0; index < length; index++) {
    store<u8>(out + index, load<u8>(table + (usize(load<u16>(symbols + (index << 1))) << 3)));
  }
}

/** Version 4, variant 1 (RFC 9562). */
export function fillUuids(seeds: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const seed = load<u64>(seeds + (slot << 3));
    store<u64>(out + (slot << 4), (seed & 0xff0fffffffffffff) | 0x0040000000000000);
    store<u64>(out + (slot << 4), (Random.mix(seed + GAMMA) & 0xffffffffffffff3f) | 0x80, 8);
  }
}

/** Each of the table's 256 entries is an octet's digits with a dot, in four bytes, and their uint32 count. */
export function spellAddresses(
  addresses: usize,
  count: usize,
  table: usize,
  offsets: usize,
  out: usize,
): void {
  let cursor = out;
  store<u32>(offsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const address = Memory.uint32At(addresses, slot);
    for (let shift = 24; shift >= 0; shift -= 8) {
      const entry = table + (((address >> shift) & 0xff) << 3);
      store<u32>(cursor, load<u32>(entry));
      cursor += load<usize>(entry, 4);
    }
    cursor--;
    store<u32>(offsets + (slot << 2), u32(cursor - out), 4);
  }
}
