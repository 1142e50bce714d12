// Numbers from the ORC v1 specification that encoders and decoders share.

// The sub-encodings of integer run-length encoding v2, in the top two bits of a run's first byte.
export const SHORT_REPEAT: u32 = 0;
export const DIRECT: u32 = 1;
export const PATCHED_BASE: u32 = 2;
export const DELTA: u32 = 3;

export const LONGEST_INTEGER_RUN: usize = 512;
/** A repeat's length is stored less this. */
export const SHORTEST_REPEAT: usize = 3;
export const LONGEST_SHORT_REPEAT: usize = 10;

/** 2015-01-01, from which timestamps count, in seconds since 1970. */
export const EPOCH_SECONDS: i64 = 1_420_070_400;
export const NANOS_PER_SECOND: i64 = 1_000_000_000;
/** A time before 1970 with a fraction of at least this many nanoseconds is stored with the next second. */
export const NANOS_PER_MILLISECOND: i64 = 1_000_000;

const WIDE_WIDTHS = memory.data<u8>([26, 28, 30, 32, 40, 48, 56, 64]);
const LAST_PLAIN_WIDTH: u32 = 24;

/** Runs state their bit width as a code of five bits. */
export class BitWidth {
  @inline static ofCode(code: u32): u32 {
    return code < LAST_PLAIN_WIDTH ? code + 1 : load<u8>(WIDE_WIDTHS + code - LAST_PLAIN_WIDTH);
  }

  /** The code of the least width that holds so many bits, from 1 to 64. */
  @inline static codeOf(bits: u32): u32 {
    if (bits <= LAST_PLAIN_WIDTH) return bits - 1;
    return bits <= 32 ? 11 + ((bits + 1) >> 1) : 23 + ((bits + 7) >> 3);
  }
}

const SWIZZLE = memory.data(16, 16);
const ZERO_LANE: u32 = 0x80;

/** A swizzle from items of `fromBytes` to items of `toBytes` that reverses the first `bytes` of each. */
export function reversingSwizzle(fromBytes: u32, toBytes: u32, bytes: u32): v128 {
  let lane: u32 = 0;
  for (let item: u32 = 0; lane < 16; item += fromBytes) {
    for (let place: u32 = 0; place < toBytes && lane < 16; place++) {
      store<u8>(SWIZZLE + lane++, place < bytes ? item + bytes - 1 - place : ZERO_LANE);
    }
  }
  return v128.load(SWIZZLE);
}
