import { Memory } from "../memory";

export const PIECE_BYTES: usize = 8;
/** The piece lay between quotes, which it leaves out. */
export const QUOTED: u32 = 1 << 30;
/** The piece holds escapes, or doubled quotes. */
export const ESCAPED: u32 = 1 << 31;
const ADDRESS_BITS: u64 = 0xffff_ffff;
const LENGTH_BITS: u64 = u64(QUOTED - 1) << 32;
const SHORT_MEAN_BYTES: usize = 8;

/** Where a value lies in the input: an address, 0 for a null, and a length whose top bits are flags. */
export class Pieces {
  @inline static put(piece: usize, start: usize, lengthAndFlags: u32): void {
    store<u32>(piece, u32(start));
    store<u32>(piece, lengthAndFlags, 4);
  }

  @inline static putNull(piece: usize): void {
    store<u64>(piece, 0);
  }

  @inline static start(piece: usize): usize {
    return usize(load<u32>(piece));
  }

  @inline static length(piece: usize): usize {
    return usize(load<u32>(piece, 4) & (QUOTED - 1));
  }

  @inline static has(piece: usize, flag: u32): bool {
    return (load<u32>(piece, 4) & flag) !== 0;
  }
}

/** Lengths vary at random, so always copying `blockBytes`, a constant, is cheaper than a branch. */
function copyInBlocks(pieces: usize, count: usize, offsets: usize, out: usize, blockBytes: usize): void {
  let total: usize = 0;
  store<u32>(offsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const start = Pieces.start(pieces + slot * PIECE_BYTES);
    const length = Pieces.length(pieces + slot * PIECE_BYTES);
    let done: usize = 0;
    do {
      if (blockBytes === 64) Memory.copy64(out + total + done, start + done);
      else v128.store(out + total + done, v128.load(start + done));
      done += blockBytes;
    } while (done < length);
    total += length;
    store<u32>(offsets + (slot << 2), u32(total), 4);
  }
}

/** Copies pieces of `byteLength` in all back to back, and writes `count + 1` offsets. */
export function copyPieces(pieces: usize, count: usize, byteLength: usize, offsets: usize, out: usize): void {
  if (byteLength < count * SHORT_MEAN_BYTES) inline.always(copyInBlocks(pieces, count, offsets, out, 16));
  else inline.always(copyInBlocks(pieces, count, offsets, out, 64));
}

/** Whether any piece has none of these bits. */
function anyLacks(pieces: usize, count: usize, bits: u64): bool {
  const mask = i64x2.splat(bits);
  const zero = i64x2.splat(0);
  const end = pieces + count * PIECE_BYTES;
  let piece = pieces;
  for (; piece + 4 * PIECE_BYTES <= end; piece += 4 * PIECE_BYTES) {
    const front = i64x2.eq(v128.and(v128.load(piece), mask), zero);
    if (v128.any_true(v128.or(front, i64x2.eq(v128.and(v128.load(piece, 16), mask), zero)))) return true;
  }
  for (; piece < end; piece += PIECE_BYTES) if ((load<u64>(piece) & bits) === 0) return true;
  return false;
}

/** Returns how many pieces are null. If any is, it writes each piece's validity and makes the nulls all zeros. */
export function markNullPieces(pieces: usize, count: usize, emptyIsNull: bool, validity: usize): i32 {
  if (!anyLacks(pieces, count, emptyIsNull ? LENGTH_BITS : ADDRESS_BITS)) return 0;
  let nullCount = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    const piece = pieces + slot * PIECE_BYTES;
    const isValid = (emptyIsNull ? Pieces.length(piece) : Pieces.start(piece)) !== 0;
    store<u8>(validity + slot, u8(isValid));
    store<u64>(piece, load<u64>(piece) & -u64(isValid));
    nullCount += i32(!isValid);
  }
  return nullCount;
}

export function sumPieceLengths(pieces: usize, count: usize): i32 {
  const lengthBits = i64x2.splat(LENGTH_BITS);
  const end = pieces + count * PIECE_BYTES;
  let totals = i64x2.splat(0);
  let piece = pieces;
  for (; piece + 4 * PIECE_BYTES <= end; piece += 4 * PIECE_BYTES) {
    const front = v128.and(v128.load(piece), lengthBits);
    totals = i32x4.add(totals, i32x4.add(front, v128.and(v128.load(piece, 16), lengthBits)));
  }
  let total = i32x4.extract_lane(totals, 1) + i32x4.extract_lane(totals, 3);
  for (; piece < end; piece += PIECE_BYTES) total += i32(Pieces.length(piece));
  return total;
}
