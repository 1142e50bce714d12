import { VarintReader } from "../decode/varint-reader";
import { BitWidth, DIRECT, PATCHED_BASE, reversingSwizzle, SHORT_REPEAT, SHORTEST_REPEAT } from "./layout";

// Integer run-length encoding, v1 and v2, into values of 4 or 8 bytes. A function that reads a run stores its
// length in RUN_LENGTH and returns the address after it, or 0 if the run is cut off or damaged.

const RUN_LENGTH = memory.data(4, 4);
const PATCHES = memory.data(32 * 8 + 16, 16);

function loadBigEndian(address: usize): u64 {
  const reversed = i8x16.swizzle(
    v128.load64_zero(address),
    i8x16(7, 6, 5, 4, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0),
  );
  return u64(i64x2.extract_lane(reversed, 0));
}

function packedLength(count: usize, width: u32): usize {
  return (count * width + 7) >> 3;
}

function unpack<T>(packed: usize, count: usize, width: u32, out: usize): void {
  const end = out + count * sizeof<T>();
  if ((width & 7) === 0 && width <= u32(sizeof<T>() * 8)) {
    const swizzle = reversingSwizzle(width >> 3, sizeof<T>(), width >> 3);
    const step = (16 / sizeof<T>()) * (width >> 3);
    let source = packed;
    for (let cursor = out; cursor < end; cursor += 16) {
      v128.store(cursor, i8x16.swizzle(v128.load(source), swizzle));
      source += step;
    }
    return;
  }
  const perWord = max<u32>(56 / width, 1);
  let bit: u32 = 0;
  for (let cursor = out; cursor < end; bit += perWord * width) {
    let word = inline.always(loadBigEndian(packed + (bit >> 3))) << (bit & 7);
    const stop = min(cursor + perWord * sizeof<T>(), end);
    for (; cursor < stop; cursor += sizeof<T>()) {
      store<T>(cursor, word >> (64 - width));
      word <<= width;
    }
  }
}

function fillSteady<T>(first: i64, step: i64, count: usize, out: usize): void {
  let value = first;
  for (let cursor = out; cursor < out + count * sizeof<T>(); cursor += sizeof<T>()) {
    store<T>(cursor, value);
    value += step;
  }
}

function withSign(stored: u64, signed: bool): i64 {
  return signed ? VarintReader.unzigzag(stored) : i64(stored);
}

function readShortRepeat<T>(run: usize, end: usize, signed: bool, out: usize): usize {
  const header = u32(load<u8>(run));
  const bytes = ((header >> 3) & 7) + 1;
  if (run + 1 + bytes > end) return 0;
  const count = (header & 7) + SHORTEST_REPEAT;
  fillSteady<T>(withSign(loadBigEndian(run + 1) >> (64 - bytes * 8), signed), 0, count, out);
  store<u32>(RUN_LENGTH, count);
  return run + 1 + bytes;
}

function readDirect<T>(body: usize, end: usize, count: usize, width: u32, signed: bool, out: usize): usize {
  const next = body + packedLength(count, width);
  if (next > end) return 0;
  unpack<T>(body, count, width, out);
  if (!signed) return next;
  const ones = v128.splat<T>(1);
  for (let cursor = out; cursor < out + count * sizeof<T>(); cursor += 16) {
    const stored = v128.load(cursor);
    v128.store(cursor, v128.xor(v128.shr<T>(stored, 1), v128.neg<T>(v128.and(stored, ones))));
  }
  return next;
}

function readPatchedBase<T>(body: usize, end: usize, count: usize, width: u32, out: usize): usize {
  const baseBytes = u32(load<u8>(body) >> 5) + 1;
  const patchWidth = BitWidth.ofCode(load<u8>(body) & 31);
  const gapWidth = u32(load<u8>(body, 1) >> 5) + 1;
  const patchCount = u32(load<u8>(body, 1) & 31);
  if (patchWidth + gapWidth > 64) return 0;
  const entryWidth = BitWidth.ofCode(BitWidth.codeOf(patchWidth + gapWidth));
  const packed = body + 2 + baseBytes;
  const patches = packed + packedLength(count, width);
  const next = patches + packedLength(patchCount, entryWidth);
  if (next > end) return 0;

  unpack<T>(packed, count, width, out);
  unpack<u64>(patches, patchCount, entryWidth, PATCHES);
  let slot: u64 = 0;
  for (let index: u32 = 0; index < patchCount; index++) {
    const entry = load<u64>(PATCHES + (index << 3));
    slot += entry >> patchWidth;
    if (slot >= count) return 0;
    const target = out + usize(slot) * sizeof<T>();
    store<T>(target, u64(load<T>(target)) | ((entry & ((u64(1) << patchWidth) - 1)) << width));
  }
  // The base is a sign bit and a magnitude.
  const word = loadBigEndian(body + 2);
  const magnitude = i64((word << 1) >> (65 - baseBytes * 8));
  const bases = v128.splat<T>(<T>(i64(word) < 0 ? -magnitude : magnitude));
  for (let cursor = out; cursor < out + count * sizeof<T>(); cursor += 16) {
    v128.store(cursor, v128.add<T>(v128.load(cursor), bases));
  }
  return next;
}

function readDelta<T>(
  body: usize,
  end: usize,
  count: usize,
  widthCode: u32,
  signed: bool,
  out: usize,
): usize {
  const firstLength = VarintReader.length(body, end);
  const stepLength = VarintReader.length(body + firstLength, end);
  if (firstLength === 0 || stepLength === 0) return 0;
  const first = withSign(VarintReader.value(body, firstLength), signed);
  const step = VarintReader.unzigzag(VarintReader.value(body + firstLength, stepLength));
  const packed = body + firstLength + stepLength;
  if (widthCode === 0) {
    fillSteady<T>(first, step, count, out);
    return packed;
  }
  const width = BitWidth.ofCode(widthCode);
  if (count < 2 || packed + packedLength(count - 2, width) > end) return 0;
  fillSteady<T>(first, step, 2, out);
  const rest = out + 2 * sizeof<T>();
  unpack<T>(packed, count - 2, width, rest);
  const direction: i64 = step < 0 ? -1 : 1;
  let value = first + step;
  for (let cursor = rest; cursor < out + count * sizeof<T>(); cursor += sizeof<T>()) {
    value += direction * i64(load<T>(cursor));
    store<T>(cursor, value);
  }
  return packed + packedLength(count - 2, width);
}

function readRunV2<T>(run: usize, end: usize, signed: bool, out: usize): usize {
  const header = u32(load<u8>(run));
  const kind = header >> 6;
  if (kind === SHORT_REPEAT) return readShortRepeat<T>(run, end, signed, out);
  if (run + 2 > end) return 0;
  const widthCode = (header >> 1) & 31;
  const count = (((header & 1) << 8) | u32(load<u8>(run, 1))) + 1;
  store<u32>(RUN_LENGTH, count);
  if (kind === DIRECT) return readDirect<T>(run + 2, end, count, BitWidth.ofCode(widthCode), signed, out);
  if (kind === PATCHED_BASE) return readPatchedBase<T>(run + 2, end, count, BitWidth.ofCode(widthCode), out);
  return readDelta<T>(run + 2, end, count, widthCode, signed, out);
}

function readRunV1<T>(run: usize, end: usize, signed: bool, out: usize): usize {
  const header = i32(load<i8>(run));
  if (header >= 0) {
    const length = run + 2 > end ? 0 : VarintReader.length(run + 2, end);
    if (length === 0) return 0;
    const count = header + SHORTEST_REPEAT;
    fillSteady<T>(withSign(VarintReader.value(run + 2, length), signed), load<i8>(run, 1), count, out);
    store<u32>(RUN_LENGTH, count);
    return run + 2 + length;
  }
  let cursor = run + 1;
  for (let index = 0; index < -header; index++) {
    const length = VarintReader.length(cursor, end);
    if (length === 0) return 0;
    store<T>(out + index * sizeof<T>(), withSign(VarintReader.value(cursor, length), signed));
    cursor += length;
  }
  store<u32>(RUN_LENGTH, -header);
  return cursor;
}

function decodeRuns<T>(input: usize, wanted: usize, isV2: bool, signed: bool, out: usize): i32 {
  let cursor = usize(load<u32>(input));
  const end = usize(load<u32>(input, 4));
  let count: usize = 0;
  while (count < wanted && cursor < end) {
    const target = out + count * sizeof<T>();
    const next = isV2 ? readRunV2<T>(cursor, end, signed, target) : readRunV1<T>(cursor, end, signed, target);
    if (next === 0) break;
    cursor = next;
    count += load<u32>(RUN_LENGTH);
  }
  store<u32>(input, cursor);
  return i32(count);
}

/**
 * Decodes whole runs until it has `wanted` values or more, or meets a run that is cut off or damaged, and returns how
 * many it has. `input` points at two addresses: a cursor, which it moves, and the end.
 */
export function decodeOrcIntegers(
  input: usize,
  wanted: usize,
  out: usize,
  width: usize,
  isV2: bool,
  signed: bool,
): i32 {
  if (width === 4) return decodeRuns<u32>(input, wanted, isV2, signed, out);
  return decodeRuns<u64>(input, wanted, isV2, signed, out);
}
