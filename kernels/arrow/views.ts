import { Memory } from "../memory";

// A view is 16 bytes: the length, and then the value itself or its prefix, buffer and offset.
const INLINE_LIMIT: u32 = 12;
const INLINE_VALUE: usize = 4;
const BUFFER = 8;
const OFFSET = 12;

/**
 * Writes the values' offsets and, to `ranges`, the start and end of what they use of each buffer; the end is 0 for
 * an unused one. Returns the total length, or -1 for a view that cannot be.
 */
export function measureViews(
  views: usize,
  count: usize,
  bufferCount: usize,
  ranges: usize,
  offsets: usize,
): f64 {
  for (let buffer: usize = 0; buffer < bufferCount; buffer++)
    store<u64>(ranges + (buffer << 3), u32.MAX_VALUE);
  let total: u64 = 0;
  store<u32>(offsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const view = views + (slot << 4);
    const length = load<u32>(view);
    if (length > INLINE_LIMIT) {
      const offset = load<u32>(view, OFFSET);
      if (load<usize>(view, BUFFER) >= bufferCount || i32(length | offset) < 0) return -1;
      const range = ranges + (load<usize>(view, BUFFER) << 3);
      store<u32>(range, min(load<u32>(range), offset));
      store<u32>(range, max(load<u32>(range, 4), offset + length), 4);
    }
    total += length;
    store<u32>(offsets + (slot << 2), u32(total), 4);
  }
  return f64(total);
}

/** `bases` holds, for each buffer, the address that its first byte would have. */
export function gatherViews(views: usize, count: usize, bases: usize, out: usize): void {
  let cursor = out;
  for (let slot: usize = 0; slot < count; slot++) {
    const view = views + (slot << 4);
    const length = load<u32>(view);
    let source = view + INLINE_VALUE;
    if (length > INLINE_LIMIT)
      source = Memory.uint32At(bases, load<usize>(view, BUFFER)) + load<u32>(view, OFFSET);
    Memory.copyLoosely(cursor, source, length);
    cursor += length;
  }
}
