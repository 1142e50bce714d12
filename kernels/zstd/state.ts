// What a frame's blocks pass on to each other. A block works on a copy at a fixed address, which spares its loops a register.

export const HUFFMAN_BITS: u32 = 11;
export const HUFFMAN_ENTRIES: usize = 1 << HUFFMAN_BITS;
/** Room for the most accurate table of lengths. */
const FSE_TABLE_BYTES: usize = 512 * 8;

export const ZSTD_STATE_BYTES: i32 = 64 + i32(2 * HUFFMAN_ENTRIES + 3 * FSE_TABLE_BYTES);
export const STATE = memory.data(ZSTD_STATE_BYTES, 16);

/** Three uint32 values, the latest first, in room for four. */
export const RECENT_OFFSETS = STATE;
/** A byte for each table of sequences: its accuracy, or `NO_TABLE`. */
export const ACCURACIES = STATE + 16;
export const NO_TABLE: u8 = 0xff;
export const HAS_HUFFMAN_TABLE = STATE + 20;
/** By the next `HUFFMAN_BITS` bits of a stream, its next symbol and the length of that symbol's code. */
export const SYMBOLS = STATE + 64;
export const CODE_LENGTHS = SYMBOLS + HUFFMAN_ENTRIES;
export const LITERAL_LENGTH_TABLE = CODE_LENGTHS + HUFFMAN_ENTRIES;
export const OFFSET_TABLE = LITERAL_LENGTH_TABLE + FSE_TABLE_BYTES;
export const MATCH_LENGTH_TABLE = OFFSET_TABLE + FSE_TABLE_BYTES;

export function startZstdFrame(state: usize): void {
  v128.store(state + (RECENT_OFFSETS - STATE), i32x4(1, 4, 8, 0));
  memory.fill(state + (ACCURACIES - STATE), NO_TABLE, 3);
  store<bool>(state + (HAS_HUFFMAN_TABLE - STATE), false);
}
