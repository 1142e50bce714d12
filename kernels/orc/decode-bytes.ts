import { unpackFlags } from "../decode/flags";
import { Memory } from "../memory";
import { SHORTEST_REPEAT } from "./layout";

// The decoders here take and move their input as `decodeOrcIntegers` does.

const REPEATED = memory.data(130 + 64, 16);

/** Byte run-length encoding. With `asFlags`, each bit becomes a byte of 0 or 1. */
export function decodeOrcBytes(input: usize, wanted: usize, out: usize, asFlags: bool): i32 {
  let cursor = usize(load<u32>(input));
  const end = usize(load<u32>(input, 4));
  let count: usize = 0;
  while (count < wanted && cursor < end) {
    const header = i32(load<i8>(cursor));
    const length: usize = header < 0 ? -header : header + SHORTEST_REPEAT;
    const next = cursor + 1 + (header < 0 ? length : 1);
    if (next > end) break;
    if (header >= 0) {
      const pattern = v128.load8_splat(cursor, 1);
      for (let done: usize = 0; done < length; done += 16) v128.store(REPEATED + done, pattern);
    }
    const bytes = header < 0 ? cursor + 1 : REPEATED;
    if (asFlags) unpackFlags(bytes, length << 3, true, out + count);
    else Memory.copyLoosely(out + count, bytes, length);
    count += asFlags ? length << 3 : length;
    cursor = next;
  }
  store<u32>(input, cursor);
  return i32(count);
}

/** Bytes as they are. */
export function copyOrcBytes(input: usize, wanted: usize, out: usize): i32 {
  const cursor = load<u32>(input);
  const count = min<u32>(wanted, load<u32>(input, 4) - cursor);
  memory.copy(out, cursor, count);
  store<u32>(input, cursor + count);
  return count;
}

/** Stores 1 where a byte is the wanted one, and 0 elsewhere. */
export function flagEqualBytes(bytes: usize, count: usize, wanted: u8, out: usize): void {
  const pattern = i8x16.splat(wanted);
  for (let index: usize = 0; index < count; index += 16) {
    v128.store(out + index, i8x16.neg(i8x16.eq(v128.load(bytes + index), pattern)));
  }
}
