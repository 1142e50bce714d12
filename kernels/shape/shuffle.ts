// A keyed permutation of the numbers below a size. Rounds of adding, multiplying by an odd number and folding the
// high bits down permute the next power of two; repeating them until the result is below the size again restricts
// that to the size (Black and Rogaway's cycle walking, 2002).

const FIRST_FACTOR: u64 = 0xbf58476d1ce4e5b9;
const SECOND_FACTOR: u64 = 0x94d049bb133111eb;
const FIRST_INVERSE: u64 = 0x96de1b173f119089;
const SECOND_INVERSE: u64 = 0x319642b2d24d8ec3;

class Round {
  @inline static apply(value: u64, key: u64, factor: u64, mask: u64, shift: u64): u64 {
    const product = ((value + key) * factor) & mask;
    return product ^ (product >> shift);
  }

  /** The shift is at least half the width, so folding undoes itself. */
  @inline static undo(value: u64, key: u64, inverse: u64, mask: u64, shift: u64): u64 {
    return ((value ^ (value >> shift)) * inverse - key) & mask;
  }
}

export class Shuffle {
  /** One step of the walk, among the numbers of `width` bits. */
  @inline static step(value: u64, key: u64, secondKey: u64, thirdKey: u64, width: u64, isInverse: bool): u64 {
    const mask = u64.MAX_VALUE >> (64 - width);
    const shift = (width + 1) >> 1;
    if (isInverse) {
      const second = Round.undo(value, thirdKey, FIRST_INVERSE, mask, shift);
      const first = Round.undo(second, secondKey, SECOND_INVERSE, mask, shift);
      return Round.undo(first, key, FIRST_INVERSE, mask, shift);
    }
    const first = Round.apply(value, key, FIRST_FACTOR, mask, shift);
    const second = Round.apply(first, secondKey, SECOND_FACTOR, mask, shift);
    return Round.apply(second, thirdKey, FIRST_FACTOR, mask, shift);
  }

  @inline static widthOf(size: u64): u64 {
    return 64 - clz((size - 1) | 1);
  }

  /** The whole walk for one value below `size`, for callers whose key changes from value to value. */
  @inline static walk(value: u64, key: u64, size: u64, isInverse: bool): u64 {
    const width = Shuffle.widthOf(size);
    let next = value;
    do next = Shuffle.step(next, key, key >> 21, key >> 42, width, isInverse);
    while (next >= size);
    return next;
  }
}

/**
 * The whole walk for each uint64 whose address lies from `pending` up to `last`. It goes pass by pass, since a loop for
 * each value would mispredict its end half of the time.
 */
export function walkAll<IsInverse>(
  key: u64,
  secondKey: u64,
  thirdKey: u64,
  size: u64,
  pending: usize,
  last: usize,
): void {
  const width = Shuffle.widthOf(size);
  for (let end = last; end > pending; ) {
    let kept = pending;
    for (let cursor = pending; cursor < end; cursor += 4) {
      const slot = load<usize>(cursor);
      const value = Shuffle.step(load<u64>(slot), key, secondKey, thirdKey, width, isBoolean<IsInverse>());
      store<u64>(slot, value);
      store<usize>(kept, slot);
      kept += usize(value >= size) << 2;
    }
    end = kept;
  }
}
