import { Memory } from "../memory";

export const PIECE_BYTES: usize = 8;
/** The piece lay between quotes, which it leaves out. */
export const QUOTED: u32 = 1 << 30;
/** The piece holds escapes, or doubled quotes. */
export const ESCAPED: u32 = 1 << 31;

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

/** Copies the pieces back to back, and writes `count + 1` offsets. */
export function copyPieces(pieces: usize, count: usize, offsets: usize, out: usize): void {
  let total: usize = 0;
  store<u32>(offsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const start = Pieces.start(pieces + slot * PIECE_BYTES);
    const length = Pieces.length(pieces + slot * PIECE_BYTES);
    // Lengths vary at random, so copying too much is cheaper than a branch.
    Memory.copyLoosely(out + total, start, 32);
    Memory.copyLoosely(out + total + 32, start + 32, 32);
    if (length > 64) Memory.copyLoosely(out + total + 64, start + 64, length - 64);
    total += length;
    store<u32>(offsets + (slot << 2), u32(total), 4);
  }
}

/** Writes each piece's validity, makes the nulls all zeros, and returns how many there are. */
export function markNullPieces(pieces: usize, count: usize, emptyIsNull: bool, validity: usize): i32 {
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
  let total: usize = 0;
  for (let slot: usize = 0; slot < count; slot++) total += Pieces.length(pieces + slot * PIECE_BYTES);
  return i32(total);
}
