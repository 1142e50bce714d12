import { Varint } from "../varint";
import {
  BitWidth,
  DELTA,
  DIRECT,
  LONGEST_INTEGER_RUN,
  LONGEST_SHORT_REPEAT,
  reversingSwizzle,
  SHORT_REPEAT,
  SHORTEST_REPEAT,
} from "./layout";

// Integer run-length encoding v2. Like ORC's own writers by default, it packs only the widths that readers unpack
// fastest: 1, 2, 4 and whole bytes.

/** Fewer values in step than this go into the packed run around them. */
const SHORTEST_STEADY_RUN: usize = 16;
/** One run's unsigned values, before they are packed. */
const STAGED = memory.data(4096 + 64, 16);

function alignedWidth(bits: u32): u32 {
  if (bits <= 2) return max<u32>(bits, 1);
  return bits <= 4 ? 4 : (bits + 7) & ~7;
}

export function bitLength(value: u64): u32 {
  return 64 - u32(clz(value));
}

function valueAt<T>(values: usize, index: usize): i64 {
  return i64(load<T>(values + index * sizeof<T>()));
}

export function writeHeader(kind: u32, widthCode: u32, count: usize, out: usize): usize {
  store<u8>(out, (kind << 6) | (widthCode << 1) | u32((count - 1) >> 8));
  store<u8>(out, count - 1, 1);
  return out + 2;
}

/** Joins each two staged bytes of `bits` bits into one. */
function joinPairs(byteCount: usize, bits: u32): void {
  const lowBytes = i16x8.splat(0xff);
  for (let offset: usize = 0; offset < byteCount; offset += 16) {
    const pairs = v128.load(STAGED + offset);
    const joined = v128.and(v128.or(i16x8.shl(pairs, bits), i16x8.shr_u(pairs, 8)), lowBytes);
    v128.store64_lane(STAGED + (offset >> 1), i8x16.narrow_i16x8_u(joined, joined), 0);
  }
}

/** Packs the staged values, highest bit first. */
function packStaged(size: u32, count: usize, width: u32, out: usize): usize {
  const bytes = (width + 7) >> 3;
  const swizzle = reversingSwizzle(size, bytes, bytes);
  const step = (16 / size) * bytes;
  let cursor = width < 8 ? STAGED : out;
  for (let offset: usize = 0; offset < count * size; offset += 16) {
    v128.store(cursor, i8x16.swizzle(v128.load(STAGED + offset), swizzle));
    cursor += step;
  }
  const length = (count * width + 7) >> 3;
  if (width >= 8) return out + length;
  store<u64>(STAGED + count, 0);
  let byteCount = (count + 7) & ~7;
  for (let bits = width; bits < 8; bits <<= 1) {
    joinPairs(byteCount, bits);
    byteCount >>= 1;
  }
  memory.copy(out, STAGED, length);
  return out + length;
}

function writeDirect<T>(values: usize, count: usize, signed: bool, out: usize): usize {
  const wholeBytes = (count * sizeof<T>()) & ~15;
  const shift = i32(signed);
  const signMask = i32x4.splat(-shift);
  let lanes = i32x4.splat(0);
  for (let offset: usize = 0; offset < wholeBytes; offset += 16) {
    const value = v128.load(values + offset);
    const signs = v128.and(v128.shr<T>(value, sizeof<T>() * 8 - 1), signMask);
    const stored = v128.xor(v128.shl<T>(value, shift), signs);
    v128.store(STAGED + offset, stored);
    lanes = v128.or(lanes, stored);
  }
  let bits = u64(i64x2.extract_lane(lanes, 0) | i64x2.extract_lane(lanes, 1));
  if (sizeof<T>() === 4) bits = u64(u32(bits | (bits >> 32)));
  for (let index = wholeBytes / sizeof<T>(); index < count; index++) {
    const value = valueAt<T>(values, index);
    const stored = signed ? Varint.zigzag(value) : u64(value);
    store<T>(STAGED + index * sizeof<T>(), stored);
    bits |= stored;
  }
  const width = alignedWidth(bitLength(bits));
  return packStaged(sizeof<T>(), count, width, writeHeader(DIRECT, BitWidth.codeOf(width), count, out));
}

export function writeDeltaHead(first: i64, step: i64, signed: bool, out: usize): usize {
  const cursor = Varint.write(out, signed ? Varint.zigzag(first) : u64(first));
  return Varint.write(cursor, Varint.zigzag(step));
}

export function writeSteady(first: i64, step: i64, count: usize, signed: bool, out: usize): usize {
  if (step !== 0 || count < SHORTEST_REPEAT || count > LONGEST_SHORT_REPEAT) {
    return writeDeltaHead(first, step, signed, writeHeader(DELTA, 0, count, out));
  }
  const stored = signed ? Varint.zigzag(first) : u64(first);
  const bytes = max<u32>((bitLength(stored) + 7) >> 3, 1);
  store<u8>(out, (SHORT_REPEAT << 6) | ((bytes - 1) << 3) | u32(count - SHORTEST_REPEAT));
  store<u64>(out, bswap<u64>(stored << (64 - u64(bytes) * 8)), 1);
  return out + 1 + bytes;
}

/** Whether the difference of two values overflows, which readers need not survive. */
export function overflows(earlier: i64, later: i64): bool {
  return ((later ^ earlier) & (later ^ (later - earlier))) < 0;
}

/** How many values from the first on are a fixed step apart. */
export function steadyLength<T>(values: usize, count: usize): usize {
  let previous = valueAt<T>(values, 0);
  const step = valueAt<T>(values, 1) - previous;
  let length: usize = 1;
  for (; length < count; length++) {
    const value = valueAt<T>(values, length);
    if (value - previous !== step || overflows(previous, value)) break;
    previous = value;
  }
  return length;
}

/** Writes at least three values as differences if they only rise or only fall. Otherwise returns 0. */
function writeMonotonic<T>(values: usize, count: usize, signed: bool, out: usize): usize {
  const first = valueAt<T>(values, 0);
  let previous = valueAt<T>(values, 1);
  const firstStep = previous - first;
  // Some readers take a first step of 0 for a fall.
  if (firstStep === 0 || overflows(first, previous)) return 0;
  let bits: u64 = 0;
  for (let index: usize = 2; index < count; index++) {
    const value = valueAt<T>(values, index);
    const distance = firstStep > 0 ? value - previous : previous - value;
    if (distance < 0 || overflows(previous, value)) return 0;
    store<i64>(STAGED + ((index - 2) << 3), distance);
    bits |= distance;
    previous = value;
  }
  // The code of width 1 stands for a fixed step here.
  const width = max<u32>(alignedWidth(bitLength(bits)), 2);
  const cursor = writeDeltaHead(
    first,
    firstStep,
    signed,
    writeHeader(DELTA, BitWidth.codeOf(width), count, out),
  );
  return packStaged(8, count - 2, width, cursor);
}

function encodeIntegers<T>(values: usize, count: usize, signed: bool, out: usize): i32 {
  let cursor = out;
  for (let done: usize = 0; done < count; ) {
    const start = values + done * sizeof<T>();
    const length = min(count - done, LONGEST_INTEGER_RUN);
    const steady = steadyLength<T>(start, length);
    if (steady >= SHORTEST_STEADY_RUN || (steady === length && steady >= SHORTEST_REPEAT)) {
      const first = valueAt<T>(start, 0);
      cursor = writeSteady(first, valueAt<T>(start, 1) - first, steady, signed, cursor);
      done += steady;
      continue;
    }
    const end = length >= SHORTEST_STEADY_RUN ? writeMonotonic<T>(start, length, signed, cursor) : 0;
    cursor = end ? end : writeDirect<T>(start, length, signed, cursor);
    done += length;
  }
  return i32(cursor - out);
}

/** Values of 4 or 8 bytes, which are not negative unless `signed`. Returns the bytes written. */
export function encodeOrcIntegers(values: usize, width: usize, count: usize, signed: bool, out: usize): i32 {
  if (width === 4) return encodeIntegers<i32>(values, count, signed, out);
  return encodeIntegers<i64>(values, count, signed, out);
}

/** The same value `count` times. */
export function encodeOrcRepeats(value: i32, count: usize, signed: bool, out: usize): i32 {
  let cursor = out;
  for (let done: usize = 0; done < count; done += LONGEST_INTEGER_RUN) {
    cursor = writeSteady(value, 0, min(count - done, LONGEST_INTEGER_RUN), signed, cursor);
  }
  return i32(cursor - out);
}
