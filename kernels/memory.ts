// Helpers that kernels share. None is exported to TypeScript.

const SHORT_COPY_LIMIT: usize = 256;

export class Memory {
  /** Copies in blocks of 32 bytes, so it may read and write up to 32 bytes past the ends. */
  @inline static copyLoosely(target: usize, source: usize, length: usize): void {
    const front = v128.load(source);
    const back = v128.load(source, 16);
    v128.store(target, front);
    v128.store(target, back, 16);
    if (length <= 32) return;
    // Bulk copies call out of WebAssembly, which pays only for long values.
    if (length > SHORT_COPY_LIMIT) {
      memory.copy(target, source, length);
      return;
    }
    let done: usize = 32;
    do {
      v128.store(target + done, v128.load(source + done));
      v128.store(target + done, v128.load(source + done, 16), 16);
      done += 32;
    } while (done < length);
  }

  /**
   * Copies in blocks of 64 bytes: where lengths vary at random, copying too much is cheaper than a branch. It makes
   * no call, for which the loop around it would have to keep its variables in memory.
   */
  @inline static copyAmply(target: usize, source: usize, length: usize): void {
    Memory.copy64(target, source);
    for (let done: usize = 64; done < length; done += 64) Memory.copy64(target + done, source + done);
  }

  @inline static copy64(target: usize, source: usize): void {
    const first = v128.load(source);
    const second = v128.load(source, 16);
    const third = v128.load(source, 32);
    const fourth = v128.load(source, 48);
    v128.store(target, first);
    v128.store(target, second, 16);
    v128.store(target, third, 32);
    v128.store(target, fourth, 48);
  }

  @inline static uint32At(array: usize, index: usize): u32 {
    return load<u32>(array + (index << 2));
  }

  /** Of four uint32 values. */
  @inline static largestLane(lanes: v128): u32 {
    const halves = i32x4.max_u(lanes, v128.shuffle<u32>(lanes, lanes, 2, 3, 0, 1));
    return max(u32(i32x4.extract_lane(halves, 0)), u32(i32x4.extract_lane(halves, 1)));
  }

  /** The length of slot `index` in an array of offsets. */
  @inline static lengthAt(offsets: usize, index: usize): u32 {
    const entry = offsets + (index << 2);
    return load<u32>(entry, 4) - load<u32>(entry);
  }

  /** How many leading bytes agree, up to `limit`. Reads up to 15 bytes past the limit. */
  @inline static commonPrefix(first: usize, second: usize, limit: usize): usize {
    let done: usize = 0;
    while (done < limit) {
      const differing = i8x16.bitmask(i8x16.ne(v128.load(first + done), v128.load(second + done)));
      if (differing !== 0) {
        done += usize(ctz(differing));
        break;
      }
      done += 16;
    }
    return min(done, limit);
  }

  /** Negative, zero or positive, comparing bytes without sign. */
  @inline static compare(first: usize, firstLength: usize, second: usize, secondLength: usize): i32 {
    const shorter = min(firstLength, secondLength);
    const common = Memory.commonPrefix(first, second, shorter);
    if (common === shorter) return i32(firstLength) - i32(secondLength);
    return i32(load<u8>(first + common)) - i32(load<u8>(second + common));
  }

  /** For signed little-endian integers of 16 or 32 bytes. */
  @inline static isLessWide(first: usize, second: usize, width: usize): bool {
    let word = width - 8;
    if (load<i64>(first + word) !== load<i64>(second + word))
      return load<i64>(first + word) < load<i64>(second + word);
    do word -= 8;
    while (word > 0 && load<u64>(first + word) === load<u64>(second + word));
    return load<u64>(first + word) < load<u64>(second + word);
  }
}
