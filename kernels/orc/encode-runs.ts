import { Varint } from "../varint";
import {
  bitLength,
  overflows,
  steadyLength,
  writeDeltaHead,
  writeHeader,
  writeSteady,
} from "./encode-integers";
import {
  BitWidth,
  DELTA,
  DIRECT,
  LONGEST_INTEGER_RUN,
  LONGEST_SHORT_REPEAT,
  PATCHED_BASE,
  SHORTEST_REPEAT,
} from "./layout";

// Integers in runs of one chosen kind, for files that test readers. Unlike the default encoder, these pack bit by bit
// in the least width that the specification has a code for.

export enum RunKind {
  Version1,
  Direct,
  ShortRepeat,
  Delta,
  PatchedBase,
}

const LONGEST_V1_RUN: usize = 130;
const MOST_V1_LITERALS: usize = 128;
/** A run may have so many patches, and so one of this length never has too many. */
const MOST_PATCHES: usize = 31;
const GAP_BITS: u32 = 5;
/** One run's unsigned values, before they are packed. */
const STAGED = memory.data(4096, 16);

function valueAt(values: usize, index: usize): i64 {
  return load<i64>(values + (index << 3));
}

function stage(index: usize, value: u64): void {
  store<u64>(STAGED + (index << 3), value);
}

function storedForm(value: i64, signed: bool): u64 {
  return signed ? Varint.zigzag(value) : u64(value);
}

function codedWidth(bits: u32): u32 {
  return BitWidth.ofCode(BitWidth.codeOf(max<u32>(bits, 1)));
}

function stagedBits(count: usize): u32 {
  let bits: u64 = 0;
  for (let index: usize = 0; index < count; index++) bits |= valueAt(STAGED, index);
  return bitLength(bits);
}

/** Packs the low bits of the staged values, highest bit first. */
function pack(count: usize, width: u32, out: usize): usize {
  const length = (count * width + 7) >> 3;
  memory.fill(out, 0, length);
  let place: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    for (let bit = i64(width) - 1; bit >= 0; bit--, place++) {
      const flag = u32((valueAt(STAGED, index) >> bit) & 1) << (7 - u32(place & 7));
      store<u8>(out + (place >> 3), load<u8>(out + (place >> 3)) | flag);
    }
  }
  return out + length;
}

/** The values that follow no pattern: a direct run, or the literals of version 1. */
function writeLiterals(kind: RunKind, values: usize, count: usize, signed: bool, out: usize): usize {
  if (count === 0) return out;
  for (let index: usize = 0; index < count; index++) stage(index, storedForm(valueAt(values, index), signed));
  if (kind !== RunKind.Version1) {
    const width = codedWidth(stagedBits(count));
    return pack(count, width, writeHeader(DIRECT, BitWidth.codeOf(width), count, out));
  }
  store<i8>(out, -i32(count));
  let cursor = out + 1;
  for (let index: usize = 0; index < count; index++) cursor = Varint.write(cursor, valueAt(STAGED, index));
  return cursor;
}

/** How many values from the first on only rise or only fall, as the first step does. */
function monotonicLength(values: usize, count: usize): usize {
  const rises = valueAt(values, 1) > valueAt(values, 0);
  let length: usize = 1;
  for (; length < count; length++) {
    const previous = valueAt(values, length - 1);
    const value = valueAt(values, length);
    if (overflows(previous, value) || overflows(value, previous)) break;
    if (rises ? value < previous : value > previous) break;
  }
  return length;
}

function leastOf(values: usize, count: usize): i64 {
  let least = i64.MAX_VALUE;
  for (let index: usize = 0; index < count; index++) least = min(least, valueAt(values, index));
  return least;
}

/** Stages each value less the least, and tells how many bits those take. */
function stageOverBase(values: usize, count: usize): u32 {
  const base = leastOf(values, count);
  for (let index: usize = 0; index < count; index++) stage(index, valueAt(values, index) - base);
  return stagedBits(count);
}

/** How many values from the first on make a run of this kind, or 0. */
function runLength(kind: RunKind, values: usize, count: usize): usize {
  if (kind === RunKind.Direct || count < 2) return 0;
  const step = valueAt(values, 1) - valueAt(values, 0);
  if (kind === RunKind.PatchedBase) {
    const length = min(count, MOST_PATCHES);
    const bits = stageOverBase(values, length);
    // The base is a sign and a magnitude, and at least one value must have bits left for a patch.
    return bits >= 2 && bits < 64 && leastOf(values, length) !== i64.MIN_VALUE ? length : 0;
  }
  if (kind === RunKind.Delta) {
    const length = step === 0 ? steadyLength<i64>(values, count) : monotonicLength(values, count);
    return length >= 2 ? length : 0;
  }
  const isVersion1 = kind === RunKind.Version1;
  if (step !== (isVersion1 ? i64(i8(step)) : 0)) return 0;
  const length = steadyLength<i64>(values, min(count, isVersion1 ? LONGEST_V1_RUN : LONGEST_SHORT_REPEAT));
  return length >= SHORTEST_REPEAT ? length : 0;
}

function writeDeltas(values: usize, count: usize, signed: bool, out: usize): usize {
  const first = valueAt(values, 0);
  const step = valueAt(values, 1) - first;
  if (steadyLength<i64>(values, count) === count)
    return writeDeltaHead(first, step, signed, writeHeader(DELTA, 0, count, out));
  for (let index: usize = 2; index < count; index++)
    stage(index - 2, abs(valueAt(values, index) - valueAt(values, index - 1)));
  // The code of width 1 stands for a fixed step here.
  const width = codedWidth(max<u32>(stagedBits(count - 2), 2));
  const cursor = writeDeltaHead(first, step, signed, writeHeader(DELTA, BitWidth.codeOf(width), count, out));
  return pack(count - 2, width, cursor);
}

/** The lower half of the bits is packed, and each value with more has a patch. */
function writePatched(values: usize, count: usize, out: usize): usize {
  const base = leastOf(values, count);
  const baseBytes = (bitLength(abs(base)) >> 3) + 1;
  const bits = stageOverBase(values, count);
  const width = codedWidth(bits >> 1);
  const patchWidth = codedWidth(bits - width);
  const details = writeHeader(PATCHED_BASE, BitWidth.codeOf(width), count, out);
  store<u64>(details, bswap<u64>((abs(base) << (64 - i64(baseBytes) * 8)) | (base & i64.MIN_VALUE)), 2);
  const cursor = pack(count, width, details + 2 + baseBytes);

  let patchCount: usize = 0;
  let lastPatched: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const patch = valueAt(STAGED, index) >> i64(width);
    if (patch === 0) continue;
    stage(patchCount++, (i64(index - lastPatched) << i64(patchWidth)) | patch);
    lastPatched = index;
  }
  store<u8>(details, ((baseBytes - 1) << 5) | BitWidth.codeOf(patchWidth));
  store<u8>(details, ((GAP_BITS - 1) << 5) | u32(patchCount), 1);
  return pack(patchCount, codedWidth(GAP_BITS + patchWidth), cursor);
}

function writeRun(kind: RunKind, values: usize, count: usize, signed: bool, out: usize): usize {
  const first = valueAt(values, 0);
  if (kind === RunKind.PatchedBase) return writePatched(values, count, out);
  if (kind === RunKind.Delta) return writeDeltas(values, count, signed, out);
  if (kind === RunKind.ShortRepeat) return writeSteady(first, 0, count, signed, out);
  store<u8>(out, count - SHORTEST_REPEAT);
  store<i8>(out, valueAt(values, 1) - first, 1);
  return Varint.write(out + 2, storedForm(first, signed));
}

/** Values of 8 bytes, in runs of a kind wherever they allow one. Returns the bytes written. */
export function encodeOrcRuns(kind: RunKind, values: usize, count: usize, signed: bool, out: usize): i32 {
  const mostLiterals = kind === RunKind.Version1 ? MOST_V1_LITERALS : LONGEST_INTEGER_RUN;
  let cursor = out;
  let written: usize = 0;
  for (let next: usize = 0; next < count; ) {
    const start = values + (next << 3);
    const length = runLength(kind, start, min(count - next, LONGEST_INTEGER_RUN));
    if (length === 0 && ++next < count && next - written < mostLiterals) continue;
    cursor = writeLiterals(kind, values + (written << 3), next - written, signed, cursor);
    if (length > 0) cursor = writeRun(kind, start, length, signed, cursor);
    next += length;
    written = next;
  }
  return i32(cursor - out);
}
