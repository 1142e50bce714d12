import { Memory } from "../memory";
import { Metadata } from "./layout";

/** Copies the metadata of each valid slot, or else its value. Returns the total length. */
export function splitVariants(
  offsets: usize,
  data: usize,
  validity: usize,
  count: usize,
  wantsMetadata: bool,
  outOffsets: usize,
  out: usize,
): i32 {
  let cursor = out;
  for (let slot: usize = 0; slot < count; slot++) {
    store<u32>(outOffsets + (slot << 2), u32(cursor - out));
    if (validity && !load<u8>(validity + slot)) continue;
    const metadata = data + Memory.uint32At(offsets, slot);
    const value = Metadata.end(metadata);
    const length = wantsMetadata ? value - metadata : data + Memory.uint32At(offsets, slot + 1) - value;
    Memory.copyLoosely(cursor, wantsMetadata ? metadata : value, length);
    cursor += length;
  }
  store<u32>(outOffsets + (count << 2), u32(cursor - out));
  return i32(cursor - out);
}
