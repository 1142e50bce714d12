import { Memory } from "../memory";

function spreadAs<T extends number>(dense: usize, validity: usize, count: usize, out: usize): void {
  let cursor = dense;
  for (let slot: usize = 0; slot < count; slot++) {
    const valid = load<u8>(validity + slot);
    store<T>(out + slot * sizeof<T>(), load<T>(cursor) * (valid as T));
    cursor += usize(valid) * sizeof<T>();
  }
}

/** Puts dense values in the valid slots, and zeros in the others. */
export function spreadFixed(dense: usize, width: usize, validity: usize, count: usize, out: usize): void {
  if (width === 1) spreadAs<u8>(dense, validity, count, out);
  else if (width === 4) spreadAs<u32>(dense, validity, count, out);
  else if (width === 8) spreadAs<u64>(dense, validity, count, out);
  else {
    let cursor = dense;
    for (let slot: usize = 0; slot < count; slot++) {
      const valid = load<u8>(validity + slot);
      const mask = i8x16.splat(-i8(valid));
      for (let done: usize = 0; done < width; done += 16) {
        v128.store(out + slot * width + done, v128.and(v128.load(cursor + done), mask));
      }
      cursor += usize(valid) * width;
    }
  }
}

/** Gives the valid slots the dense offsets, and leaves the others empty. */
export function spreadOffsets(dense: usize, validity: usize, count: usize, out: usize): void {
  let taken: usize = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    store<u32>(out + (slot << 2), Memory.uint32At(dense, taken));
    taken += usize(load<u8>(validity + slot));
  }
  store<u32>(out + (count << 2), Memory.uint32At(dense, taken));
}
