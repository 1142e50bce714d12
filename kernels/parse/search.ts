import { CARRIAGE_RETURN, LINE_FEED } from "../text/ascii";

export class Search {
  @inline static isLineEnd(byte: u8): bool {
    return byte === LINE_FEED || byte === CARRIAGE_RETURN;
  }

  @inline static matches(bytes: v128, first: u8, second: u8, third: u8): i32 {
    const either = v128.or(i8x16.eq(bytes, i8x16.splat(first)), i8x16.eq(bytes, i8x16.splat(second)));
    return i8x16.bitmask(v128.or(either, i8x16.eq(bytes, i8x16.splat(third))));
  }

  /** The address of the first of these bytes, or `end`. */
  @inline static anyOf(start: usize, end: usize, first: u8, second: u8, third: u8): usize {
    let cursor = start;
    for (; cursor < end; cursor += 32) {
      const low = Search.matches(v128.load(cursor), first, second, third);
      const found = low | (Search.matches(v128.load(cursor, 16), first, second, third) << 16);
      if (found === 0) continue;
      cursor += usize(ctz(found));
      break;
    }
    return min(cursor, end);
  }
}
