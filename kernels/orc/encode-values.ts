import { Varint } from "../varint";
import { EPOCH_SECONDS, NANOS_PER_MILLISECOND, NANOS_PER_SECOND } from "./layout";

const CONTINUATION_BITS: u64 = 0x8080808080808080;

/** As `Varint.write`, without a branch on the length, which is hard to predict. */
function writeVarintAtOnce(out: usize, value: u64): usize {
  if (value >> 56) return Varint.write(out, value);
  let groups = (value & 0x0fffffff) | ((value & 0x00fffffff0000000) << 4);
  groups = (groups & 0x00003fff00003fff) | ((groups & 0x0fffc0000fffc000) << 2);
  groups = (groups & 0x007f007f007f007f) | ((groups & 0x3f803f803f803f80) << 1);
  const bitsBeforeLast = (63 - clz(groups | 1)) & 56;
  store<u64>(out, groups | (CONTINUATION_BITS & ((u64(1) << bitsBeforeLast) - 1)));
  return out + usize(bitsBeforeLast >> 3) + 1;
}

/** Decimals of 8 or 16 bytes as zigzag varints. Returns the bytes written. */
export function encodeOrcDecimals(values: usize, width: usize, count: usize, out: usize): i32 {
  let cursor = out;
  const end = values + count * width;
  if (width === 8) {
    for (let source = values; source < end; source += 8) {
      cursor = inline.always(writeVarintAtOnce(cursor, Varint.zigzag(load<i64>(source))));
    }
    return i32(cursor - out);
  }
  for (let source = values; source < end; source += 16) {
    const sign = u64(load<i64>(source, 8) >> 63);
    let low = (load<u64>(source) << 1) ^ sign;
    let high = ((load<u64>(source, 8) << 1) | (load<u64>(source) >> 63)) ^ sign;
    for (; high !== 0; high >>= 7) {
      store<u8>(cursor++, low | 0x80);
      low = (low >> 7) | (high << 57);
    }
    cursor = writeVarintAtOnce(cursor, low);
  }
  return i32(cursor - out);
}

function splitTicks(
  ticks: usize,
  count: usize,
  perSecond: i64,
  zeros: i64,
  seconds: usize,
  nanos: usize,
): i32 {
  const perMillisecond = max<i64>((perSecond * NANOS_PER_MILLISECOND) / NANOS_PER_SECOND, 1);
  for (let offset: usize = 0; offset < count << 3; offset += 8) {
    const value = load<i64>(ticks + offset);
    let whole = value / perSecond;
    let fraction = value - whole * perSecond;
    if (fraction < 0) {
      fraction += perSecond;
      if (fraction < perMillisecond) whole--;
      else if (whole === 0) return i32(offset >> 3);
    }
    store<i64>(seconds + offset, whole - EPOCH_SECONDS);
    store<i64>(nanos + offset, fraction === 0 ? 0 : (fraction << 3) | zeros);
  }
  return -1;
}

/**
 * Splits ticks of so many decimal places into ORC's seconds and nanoseconds. The latter's low three bits count the
 * zeros left out, less one. Returns the slot of a value that ORC cannot hold, or -1.
 */
export function splitOrcTimestamps(
  ticks: usize,
  count: usize,
  places: i32,
  seconds: usize,
  nanos: usize,
): i32 {
  // Constant divisors compile to multiplications.
  if (places === 9) return inline.always(splitTicks(ticks, count, NANOS_PER_SECOND, 0, seconds, nanos));
  if (places === 6) return inline.always(splitTicks(ticks, count, 1_000_000, 2, seconds, nanos));
  return splitTicks(ticks, count, places === 3 ? 1_000 : 1, 5, seconds, nanos);
}
