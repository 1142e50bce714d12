import { Memory } from "../memory";

// A piece is four uint32 words. Without offsets it is a constant; with indices, a dictionary.
const DATA = 0;
const OFFSETS = 4;
const INDICES = 8;
const CONSTANT_LENGTH = 12;
const PIECE_BYTES = 16;

export function concatenateRows(
  plan: usize,
  pieceCount: usize,
  rowCount: usize,
  outOffsets: usize,
  out: usize,
): void {
  const planEnd = plan + pieceCount * PIECE_BYTES;
  let cursor = out;
  for (let row: usize = 0; row < rowCount; row++) {
    store<u32>(outOffsets + (row << 2), u32(cursor - out));
    for (let piece = plan; piece < planEnd; piece += PIECE_BYTES) {
      let source = load<usize>(piece, DATA);
      let length = load<usize>(piece, CONSTANT_LENGTH);
      const offsets = load<usize>(piece, OFFSETS);
      if (offsets) {
        const indices = load<usize>(piece, INDICES);
        const slot = indices ? usize(Memory.uint32At(indices, row)) : row;
        source += Memory.uint32At(offsets, slot);
        length = Memory.lengthAt(offsets, slot);
      }
      Memory.copyLoosely(cursor, source, length);
      cursor += length;
    }
  }
  store<u32>(outOffsets + (rowCount << 2), u32(cursor - out));
}
