import { Varint } from "../varint";
import { packFlags } from "../vector/masks";

// The RLE and bit-packing hybrid, for levels (bytes) and dictionary indices (uint32) of 1 to 16 bits.

/** Runs are sought in whole blocks, which costs little and loses little. */
const BLOCK: usize = 64;
const PADDED_GROUP = memory.data(64, 16);

function allEqual<T>(values: usize, count: usize, wanted: T): bool {
  const pattern = v128.splat<T>(wanted);
  const end = values + count * sizeof<T>();
  let cursor = values;
  for (; cursor + 64 <= end; cursor += 64) {
    const front = v128.or(v128.xor(v128.load(cursor), pattern), v128.xor(v128.load(cursor, 16), pattern));
    const back = v128.or(v128.xor(v128.load(cursor, 32), pattern), v128.xor(v128.load(cursor, 48), pattern));
    if (v128.any_true(v128.or(front, back))) return false;
  }
  for (; cursor < end; cursor += sizeof<T>()) if (load<T>(cursor) !== wanted) return false;
  return true;
}

function packGroups<T>(values: usize, groupCount: usize, bitWidth: i32, out: usize): usize {
  const half = u64(bitWidth) << 2;
  let source = values;
  const end = out + groupCount * bitWidth;
  for (let cursor = out; cursor < end; cursor += bitWidth) {
    // Neighbours merge in lanes of 32 and then 64 bits, which leaves four values in each half.
    const singles =
      sizeof<T>() === 1
        ? v128.load8x8_u(source)
        : i16x8.narrow_i32x4_u(v128.load(source), v128.load(source, 16));
    const pairs = v128.or(
      v128.and(singles, i32x4.splat(0xffff)),
      i32x4.shl(i32x4.shr_u(singles, 16), bitWidth),
    );
    const fours = v128.or(
      v128.and(pairs, i64x2.splat(0xffffffff)),
      i64x2.shl(i64x2.shr_u(pairs, 32), bitWidth << 1),
    );
    const high = u64(i64x2.extract_lane(fours, 1));
    store<u64>(cursor, u64(i64x2.extract_lane(fours, 0)) | ((high << (half - 1)) << 1));
    store<u64>(cursor, high >> (64 - half), 8);
    source += 8 * sizeof<T>();
  }
  return end;
}

function writePacked<T>(values: usize, count: usize, bitWidth: i32, out: usize): usize {
  if (count === 0) return out;
  let cursor = Varint.write(out, (((count + 7) >> 3) << 1) | 1);
  if (sizeof<T>() === 1 && bitWidth === 1) return cursor + packFlags(values, count, cursor);
  cursor = packGroups<T>(values, count >> 3, bitWidth, cursor);
  if ((count & 7) === 0) return cursor;
  memory.fill(PADDED_GROUP, 0, 32);
  memory.copy(PADDED_GROUP, values + (count & ~7) * sizeof<T>(), (count & 7) * sizeof<T>());
  return packGroups<T>(PADDED_GROUP, 1, bitWidth, cursor);
}

function encodeHybrid<T>(values: usize, count: usize, bitWidth: i32, out: usize): i32 {
  let cursor = out;
  let written: usize = 0;
  let next: usize = 0;
  while (next < count) {
    const start = next;
    const value = load<T>(values + start * sizeof<T>());
    while (
      next < count &&
      inline.always(allEqual<T>(values + next * sizeof<T>(), min(BLOCK, count - next), value))
    ) {
      next += BLOCK;
    }
    if (next === start) {
      next += BLOCK;
      continue;
    }
    cursor = writePacked<T>(values + written * sizeof<T>(), start - written, bitWidth, cursor);
    written = min(next, count);
    cursor = Varint.write(cursor, (written - start) << 1);
    store<u16>(cursor, u16(value));
    cursor += (bitWidth + 7) >> 3;
  }
  return i32(writePacked<T>(values + written * sizeof<T>(), count - written, bitWidth, cursor) - out);
}

export function encodeHybridLevels(levels: usize, count: usize, bitWidth: i32, out: usize): i32 {
  return encodeHybrid<u8>(levels, count, bitWidth, out);
}

export function encodeHybridIndices(indices: usize, count: usize, bitWidth: i32, out: usize): i32 {
  return encodeHybrid<u32>(indices, count, bitWidth, out);
}
