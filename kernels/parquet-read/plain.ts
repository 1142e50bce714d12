import { Memory } from "../memory";

/** PLAIN byte arrays. Returns the bytes written, which is 4 a value fewer than were read; or -1. */
export function decodeByteArrays(data: usize, end: usize, count: usize, offsets: usize, out: usize): i32 {
  let cursor = data;
  let total: usize = 0;
  store<u32>(offsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const length = load<usize>(cursor);
    cursor += 4;
    if (cursor > end || length > end - cursor) return -1;
    Memory.copyAmply(out + total, cursor, length);
    cursor += length;
    total += length;
    store<u32>(offsets + (slot << 2), total, 4);
  }
  return i32(total);
}

/** Whether the data starts with this many whole PLAIN byte arrays. */
export function holdsByteArrays(data: usize, length: usize, count: usize): bool {
  const end = data + length;
  let cursor = data;
  for (let slot: usize = 0; slot < count; slot++) {
    if (cursor + 4 > end || load<usize>(cursor) > end - cursor - 4) return false;
    cursor += 4 + load<usize>(cursor);
  }
  return true;
}

/** BYTE_STREAM_SPLIT: takes `count` values from `width` streams that start `stride` bytes apart. */
export function joinByteStreams(streams: usize, stride: usize, width: usize, count: usize, out: usize): void {
  for (let stream: usize = 0; stream < width; stream++) {
    const source = streams + stream * stride;
    for (let slot: usize = 0; slot < count; slot++)
      store<u8>(out + slot * width + stream, load<u8>(source + slot));
  }
}
