import { PIECE_BYTES, Pieces } from "../parse/pieces";
import { PLUS, ZERO } from "../text/ascii";

const SLASH: u8 = 0x2f;
const PADDING: u8 = 0x3d;
const UPPER_A: u8 = 0x41;
const LOWER_A: u8 = 0x61;

/** -1 for a character that is no digit of Base64. */
function sextetOf(character: u32): i32 {
  if (character - UPPER_A < 26) return character - UPPER_A;
  if (character - LOWER_A < 26) return character - LOWER_A + 26;
  if (character - ZERO < 10) return character - ZERO + 52;
  return character === PLUS ? 62 : character === SLASH ? 63 : -1;
}

/** Decodes the pieces back to back, and writes `count + 1` offsets. Returns the first slot that is not Base64, or -1. */
export function parseBase64Pieces(pieces: usize, count: usize, offsets: usize, out: usize): i32 {
  let cursor = out;
  store<u32>(offsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    let text = Pieces.start(pieces + slot * PIECE_BYTES);
    let end = text + Pieces.length(pieces + slot * PIECE_BYTES);
    if ((end - text) & 3) return i32(slot);
    for (let pads = 0; pads < 2 && end > text && load<u8>(end - 1) === PADDING; pads++) end--;
    for (let bits = 0, bitCount = 0; text < end; text++) {
      const sextet = sextetOf(load<u8>(text));
      if (sextet < 0) return i32(slot);
      bits = (bits << 6) | sextet;
      bitCount += 6;
      if (bitCount < 8) continue;
      bitCount -= 8;
      store<u8>(cursor++, bits >> bitCount);
    }
    store<u32>(offsets + (slot << 2), u32(cursor - out), 4);
  }
  return -1;
}
