/** The two moves of Snappy and LZ4. Both may write up to 32 bytes past the end. */
export class Matches {
  @inline static copyLiteral(target: usize, source: usize, length: usize): void {
    v128.store(target, v128.load(source));
    if (length <= 16) return;
    if (length > 256) {
      memory.copy(target, source, length);
      return;
    }
    for (let done: usize = 16; done < length; done += 16) v128.store(target + done, v128.load(source + done));
  }

  /** Repeats what lies `distance` bytes back, which may overlap the target. */
  @inline static copyEarlier(target: usize, distance: usize, length: usize): void {
    // Words are read as they were stored, which lets the processor forward a recent store.
    if (distance >= 8) {
      let done: usize = 0;
      do {
        store<u64>(target + done, load<u64>(target + done - distance));
        done += 8;
      } while (done < length);
      return;
    }
    let pattern = load<u64>(target - distance) & ((u64(1) << (u64(distance) << 3)) - 1);
    for (let filled = distance; filled < 8; filled <<= 1) pattern |= pattern << (u64(filled) << 3);
    // The largest multiple of each distance that fits a word, four bits each.
    const stride = usize((0x76586880 >> (u32(distance) << 2)) & 15);
    for (let done: usize = 0; done < length; done += stride) store<u64>(target + done, pattern);
  }
}
