import { Memory } from "../memory";

function gatherAs<T>(values: usize, indices: usize, count: usize, out: usize): void {
  let source = indices;
  let target = out;
  for (const end = indices + ((count & ~3) << 2); source < end; source += 16, target += 4 * sizeof<T>()) {
    store<T>(target, load<T>(values + load<usize>(source) * sizeof<T>()));
    store<T>(target, load<T>(values + load<usize>(source, 4) * sizeof<T>()), sizeof<T>());
    store<T>(target, load<T>(values + load<usize>(source, 8) * sizeof<T>()), 2 * sizeof<T>());
    store<T>(target, load<T>(values + load<usize>(source, 12) * sizeof<T>()), 3 * sizeof<T>());
  }
  for (const end = indices + (count << 2); source < end; source += 4, target += sizeof<T>()) {
    store<T>(target, load<T>(values + load<usize>(source) * sizeof<T>()));
  }
}

export function gatherFixed(values: usize, width: usize, indices: usize, count: usize, out: usize): void {
  if (width === 1) gatherAs<u8>(values, indices, count, out);
  else if (width === 4) gatherAs<u32>(values, indices, count, out);
  else if (width === 8) gatherAs<u64>(values, indices, count, out);
  else if (width === 16) gatherAs<v128>(values, indices, count, out);
  else {
    for (let slot: usize = 0; slot < count; slot++) {
      Memory.copyLoosely(out + slot * width, values + usize(Memory.uint32At(indices, slot)) * width, width);
    }
  }
}

/** Offsets for the picked slots, with null slots empty; `validity` may be 0. Returns the total length. */
export function gatherOffsets(
  offsets: usize,
  indices: usize,
  validity: usize,
  count: usize,
  out: usize,
): f64 {
  let total: u64 = 0;
  store<u32>(out, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    let length = Memory.lengthAt(offsets, Memory.uint32At(indices, slot));
    if (validity) length *= u32(load<u8>(validity + slot));
    total += length;
    store<u32>(out + (slot << 2), u32(total), 4);
  }
  return f64(total);
}

/** The length of the longest slot. */
export function longestSlot(offsets: usize, count: usize): f64 {
  let lanes = i32x4.splat(0);
  let slot: usize = 0;
  for (; slot + 4 <= count; slot += 4) {
    const entry = offsets + (slot << 2);
    lanes = i32x4.max_u(lanes, i32x4.sub(v128.load(entry, 4), v128.load(entry)));
  }
  let longest = Memory.largestLane(lanes);
  for (; slot < count; slot++) longest = max(longest, Memory.lengthAt(offsets, slot));
  return f64(longest);
}

/** Up to this length, a value is copied as one block. */
export const SHORT_VALUE_BYTES = 64;

function gatherBlocks(
  offsets: usize,
  data: usize,
  indices: usize,
  count: usize,
  blockBytes: usize,
  outOffsets: usize,
  out: usize,
): usize {
  let total: usize = 0;
  for (let slot: usize = 0; slot < count << 2; slot += 4) {
    const entry = offsets + (load<usize>(indices + slot) << 2);
    const start = load<usize>(entry);
    const end = load<usize>(entry, 4);
    v128.store(out + total, v128.load(data + start));
    if (blockBytes > 16) v128.store(out + total, v128.load(data + start, 16), 16);
    if (blockBytes > 32) {
      v128.store(out + total, v128.load(data + start, 32), 32);
      v128.store(out + total, v128.load(data + start, 48), 48);
    }
    total += end - start;
    store<u32>(outOffsets + slot, total, 4);
  }
  return total;
}

/** Gathers offsets and bytes in one pass, where no value is longer than `longest`, which is short. Returns the bytes. */
export function gatherShortValues(
  offsets: usize,
  data: usize,
  indices: usize,
  count: usize,
  longest: usize,
  outOffsets: usize,
  out: usize,
): i32 {
  store<u32>(outOffsets, 0);
  if (longest <= 16)
    return i32(inline.always(gatherBlocks(offsets, data, indices, count, 16, outOffsets, out)));
  if (longest <= 32)
    return i32(inline.always(gatherBlocks(offsets, data, indices, count, 32, outOffsets, out)));
  return i32(inline.always(gatherBlocks(offsets, data, indices, count, 64, outOffsets, out)));
}

export function sumGatheredLengths(offsets: usize, indices: usize, count: usize): f64 {
  let total: u64 = 0;
  for (let slot: usize = 0; slot < count; slot++)
    total += Memory.lengthAt(offsets, Memory.uint32At(indices, slot));
  return f64(total);
}

/** Copies the picked slots' bytes to the places that `gatherOffsets` gave them. */
export function gatherBytes(
  offsets: usize,
  data: usize,
  indices: usize,
  count: usize,
  outOffsets: usize,
  out: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const source = data + Memory.uint32At(offsets, Memory.uint32At(indices, slot));
    Memory.copyLoosely(out + Memory.uint32At(outOffsets, slot), source, Memory.lengthAt(outOffsets, slot));
  }
}

/** Lists the elements of the picked lists, at the places that `gatherOffsets` gave them. */
export function gatherRanges(
  offsets: usize,
  indices: usize,
  count: usize,
  outOffsets: usize,
  out: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const first = Memory.uint32At(offsets, Memory.uint32At(indices, slot));
    const target = out + (usize(Memory.uint32At(outOffsets, slot)) << 2);
    const length = Memory.lengthAt(outOffsets, slot);
    for (let entry: u32 = 0; entry < length; entry++) store<u32>(target + (entry << 2), first + entry);
  }
}

function compactAs<T>(values: usize, validity: usize, count: usize, out: usize): usize {
  let cursor = out;
  for (let slot: usize = 0; slot < count; slot++) {
    store<T>(cursor, load<T>(values + slot * sizeof<T>()));
    cursor += usize(load<u8>(validity + slot)) * sizeof<T>();
  }
  return (cursor - out) / sizeof<T>();
}

/** Copies the valid slots and returns how many there are. */
export function compactFixed(values: usize, width: usize, validity: usize, count: usize, out: usize): i32 {
  if (width === 1) return i32(compactAs<u8>(values, validity, count, out));
  if (width === 4) return i32(compactAs<u32>(values, validity, count, out));
  if (width === 8) return i32(compactAs<u64>(values, validity, count, out));
  let kept: usize = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    Memory.copyLoosely(out + kept * width, values + slot * width, width);
    kept += usize(load<u8>(validity + slot));
  }
  return i32(kept);
}

/** Keeps the offsets of the valid slots and returns how many there are, or -1 if a null slot is not empty. */
export function compactOffsets(offsets: usize, validity: usize, count: usize, out: usize): i32 {
  let cursor = out;
  let nullBytes: u32 = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    const valid = u32(load<u8>(validity + slot));
    store<u32>(cursor, Memory.uint32At(offsets, slot));
    nullBytes |= Memory.lengthAt(offsets, slot) & (valid - 1);
    cursor += valid << 2;
  }
  store<u32>(cursor, Memory.uint32At(offsets, count));
  return nullBytes === 0 ? i32((cursor - out) >> 2) : -1;
}
