import { VarintReader } from "../decode/varint-reader";
import { PackedBits } from "./bits";

// The RLE and bit-packing hybrid of Encodings.md. These are the offsets in a decoder's state.
const NEXT_RUN = 0;
const END = 4;
const WIDTH = 8;
const LEFT_IN_RUN = 12;
/** The repeated value or, in a packed run, the address of the bits. */
const CONTENT = 16;
const IS_PACKED = 20;
const BIT_POSITION = 24;
export const HYBRID_STATE_BYTES = 32;

export function startHybridDecoder(state: usize, data: usize, length: usize, width: u32): void {
  store<usize>(state, data, NEXT_RUN);
  store<usize>(state, data + length, END);
  store<u32>(state, width, WIDTH);
  store<u32>(state, 0, LEFT_IN_RUN);
}

function startRun(state: usize): bool {
  const end = load<usize>(state, END);
  const width = u64(load<u32>(state, WIDTH));
  let cursor = load<usize>(state, NEXT_RUN);
  const headerLength = VarintReader.length(cursor, end);
  if (headerLength === 0 || headerLength > 5) return false;
  const header = VarintReader.value(cursor, headerLength);
  cursor += headerLength;
  let count = header >> 1;
  const isPacked = (header & 1) === 1;
  if (isPacked) {
    // Some writers leave out the padding of the last run.
    const length = min(count * width, u64(end - cursor));
    count = length < count * width ? (length << 3) / width : count << 3;
    store<usize>(state, cursor, CONTENT);
    store<u64>(state, 0, BIT_POSITION);
    cursor += usize(length);
  } else {
    const length = (width + 7) >> 3;
    store<u32>(state, u32(load<u64>(cursor) & PackedBits.mask(length << 3)), CONTENT);
    cursor += usize(length);
  }
  store<bool>(state, isPacked, IS_PACKED);
  store<u32>(state, u32(min(count, u64(u32.MAX_VALUE))), LEFT_IN_RUN);
  store<usize>(state, cursor, NEXT_RUN);
  return cursor <= end;
}

/** Four values and the bits before them fit 16 bytes, and each value four. */
const WIDEST_IN_LANES: u64 = 25;

/** For each lane, the four bytes from the one that holds the lane's bit position. */
function bytesOfLanes(positions: v128): v128 {
  return i32x4.add(i32x4.mul(i32x4.shr_u(positions, 3), i32x4.splat(0x01010101)), i32x4.splat(0x03020100));
}

/** Lanes cannot be shifted by different amounts, so these powers of two raise each value to the top of its lane. */
function factorsOfLanes(positions: v128, width: i32): v128 {
  const powers = i8x16.swizzle(i64x2.splat(0x0102040810204080), v128.and(positions, i32x4.splat(7)));
  return i32x4.shl(v128.and(powers, i32x4.splat(0xff)), i32(WIDEST_IN_LANES) - width);
}

/** Eight values take `width` whole bytes, so one pair of shuffles serves every eight. */
function unpackInLanes(data: usize, start: u64, width: i32, count: usize, out: usize): void {
  const steps = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(width));
  const middle = i32(start & 7) + (width << 2);
  const front = i32x4.add(steps, i32x4.splat(i32(start & 7)));
  const back = i32x4.add(steps, i32x4.splat(middle & 7));
  const frontBytes = inline.always(bytesOfLanes(front));
  const backBytes = inline.always(bytesOfLanes(back));
  const frontFactors = inline.always(factorsOfLanes(front, width));
  const backFactors = inline.always(factorsOfLanes(back, width));
  const backOffset = usize(middle >> 3);
  let source = data + usize(start >> 3);
  for (let target = out, end = out + (count << 2); target < end; target += 32, source += width) {
    const first = i32x4.mul(i8x16.swizzle(v128.load(source), frontBytes), frontFactors);
    const second = i32x4.mul(i8x16.swizzle(v128.load(source + backOffset), backBytes), backFactors);
    v128.store(target, i32x4.shr_u(first, 32 - width));
    v128.store(target, i32x4.shr_u(second, 32 - width), 16);
  }
}

function unpack<T extends number>(data: usize, start: u64, width: u64, count: usize, out: usize): void {
  let position = start;
  if (sizeof<T>() === 4 && width > 0 && width <= WIDEST_IN_LANES) {
    unpackInLanes(data, start, i32(width), count, out);
  } else if (sizeof<T>() === 1 && width <= 7) {
    for (let slot: usize = 0; slot < count; slot += 8, position += width << 3) {
      const halves = PackedBits.separate(PackedBits.wordAt(data, position), width << 2, 1, 32);
      const quarters = PackedBits.separate(halves, width << 1, 0x0000000100000001, 16);
      store<u64>(out + slot, PackedBits.separate(quarters, width, 0x0001000100010001, 8));
    }
  } else {
    const mask = PackedBits.mask(width);
    for (let slot: usize = 0; slot < count; slot++, position += width) {
      store<T>(out + slot * sizeof<T>(), (PackedBits.wordAt(data, position) & mask) as T);
    }
  }
}

function decodeAs<T extends number>(state: usize, count: usize, out: usize): bool {
  const width = u64(load<u32>(state, WIDTH));
  for (let done: usize = 0; done < count; ) {
    if (load<u32>(state, LEFT_IN_RUN) === 0 && !startRun(state)) return false;
    const left = load<usize>(state, LEFT_IN_RUN);
    const taken = min(left, count - done);
    const target = out + done * sizeof<T>();
    const content = load<u32>(state, CONTENT);
    if (load<bool>(state, IS_PACKED)) {
      const position = load<u64>(state, BIT_POSITION);
      unpack<T>(content, position, width, taken, target);
      store<u64>(state, position + u64(taken) * width, BIT_POSITION);
    } else {
      const values = sizeof<T>() === 1 ? i8x16.splat(i8(content)) : i32x4.splat(content);
      for (let offset: usize = 0; offset < taken * sizeof<T>(); offset += 16)
        v128.store(target + offset, values);
    }
    store<usize>(state, left - taken, LEFT_IN_RUN);
    done += taken;
  }
  return true;
}

/** Decodes the next `count` values, as 1 or 4 bytes each. False if the runs end first. */
export function decodeHybrid(state: usize, count: usize, outWidth: usize, out: usize): bool {
  return outWidth === 1 ? decodeAs<u8>(state, count, out) : decodeAs<u32>(state, count, out);
}
