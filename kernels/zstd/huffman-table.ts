import { BackwardBits } from "./bits";
import { accuracyAt, BIT_COUNT, ENTRY_SHIFT, NEXT_BASE, readTable, SYMBOL } from "./fse";
import { CODE_LENGTHS, HUFFMAN_BITS, SYMBOLS } from "./state";

// Section 4.2.1.
const FIRST_DIRECT_HEADER: usize = 128;
const MOST_STATED_WEIGHTS: usize = 255;
const MOST_WEIGHT_ACCURACY: u32 = 6;

const WEIGHTS = memory.data(256 + 16, 16);
const WEIGHT_TABLE = memory.data(i32(1 << (MOST_WEIGHT_ACCURACY + ENTRY_SHIFT)), 16);
/** For each weight, a uint32: how many entries its symbols take, and then where the next of them lies. */
const ENTRIES_BY_WEIGHT = memory.data(16 * 4, 16);

/** Two states take turns until the stream is overdrawn. Returns the number of weights, or 0. */
function decodeWeights(description: usize, end: usize): usize {
  const stream = readTable(description, end, HUFFMAN_BITS + 2, MOST_WEIGHT_ACCURACY, WEIGHT_TABLE);
  if (stream === 0) return 0;
  const accuracy = accuracyAt(description);
  const first = u64(stream) << 3;
  let position = BackwardBits.start(stream, end);
  if (position < first + 2 * accuracy) return 0;
  let entry = WEIGHT_TABLE + (BackwardBits.peek(position, accuracy) << ENTRY_SHIFT);
  let other = WEIGHT_TABLE + (BackwardBits.peek(position - accuracy, accuracy) << ENTRY_SHIFT);
  position -= 2 * accuracy;
  let count: usize = 0;
  while (position >= first) {
    if (count + 2 > MOST_STATED_WEIGHTS) return 0;
    store<u8>(count++, load<u8>(entry, SYMBOL), WEIGHTS);
    const bitCount = u32(load<u8>(entry, BIT_COUNT));
    const next = load<u16>(entry, NEXT_BASE) + (BackwardBits.peek(position, bitCount) << ENTRY_SHIFT);
    position -= bitCount;
    entry = other;
    other = WEIGHT_TABLE + next;
  }
  store<u8>(count, load<u8>(entry, SYMBOL), WEIGHTS);
  return count + 1;
}

function unpackWeights(packed: usize, count: usize): usize {
  for (let index: usize = 0; index < count; index += 2) {
    const pair = load<u8>(packed + (index >> 1));
    store<u8>(index, pair >> 4, WEIGHTS);
    store<u8>(index, pair & 15, WEIGHTS + 1);
  }
  return count;
}

function fill(address: usize, byte: u32, count: usize): void {
  if (count < 16) for (let done: usize = 0; done < count; done++) store<u8>(address + done, byte);
  else for (let done: usize = 0; done < count; done += 16) v128.store(address + done, i8x16.splat(i8(byte)));
}

/** The last symbol's weight is not stated: it brings the sum to a power of two. */
function buildFromWeights(statedCount: usize): bool {
  let sum: u32 = 0;
  for (let symbol: usize = 0; symbol < statedCount; symbol++)
    sum += (u32(1) << u32(load<u8>(symbol, WEIGHTS))) >> 1;
  const depth: u32 = 32 - clz(sum);
  const rest = (u32(1) << depth) - sum;
  if (sum === 0 || depth > HUFFMAN_BITS || popcnt(rest) !== 1) return false;
  store<u8>(statedCount, ctz(rest) + 1, WEIGHTS);

  const leastEntries = usize(1) << (HUFFMAN_BITS - depth);
  memory.fill(ENTRIES_BY_WEIGHT, 0, 16 * 4);
  for (let symbol: usize = 0; symbol <= statedCount; symbol++) {
    const weight = u32(load<u8>(symbol, WEIGHTS));
    const total = ENTRIES_BY_WEIGHT + (weight << 2);
    store<usize>(total, load<usize>(total) + ((leastEntries << weight) >> 1));
  }
  for (let weight: u32 = 1, entry: usize = 0; weight <= depth; weight++) {
    const count = load<usize>(weight << 2, ENTRIES_BY_WEIGHT);
    store<usize>(weight << 2, entry, ENTRIES_BY_WEIGHT);
    memory.fill(CODE_LENGTHS + entry, u8(depth + 1 - weight), count);
    entry += count;
  }
  for (let symbol: usize = 0; symbol <= statedCount; symbol++) {
    const weight = u32(load<u8>(symbol, WEIGHTS));
    if (weight === 0) continue;
    const entry = load<usize>(weight << 2, ENTRIES_BY_WEIGHT);
    const count = leastEntries << (weight - 1);
    fill(SYMBOLS + entry, symbol, count);
    store<usize>(weight << 2, entry + count, ENTRIES_BY_WEIGHT);
  }
  return true;
}

/** Builds the table from its description. Returns the address after that, or 0. */
export function readHuffmanTable(description: usize, end: usize): usize {
  const header = usize(load<u8>(description));
  const isDirect = header >= FIRST_DIRECT_HEADER;
  const directCount = header - (FIRST_DIRECT_HEADER - 1);
  const next = description + 1 + (isDirect ? (directCount + 1) >> 1 : header);
  if (next > end) return 0;
  const count = isDirect ? unpackWeights(description + 1, directCount) : decodeWeights(description + 1, next);
  return buildFromWeights(count) ? next : 0;
}
