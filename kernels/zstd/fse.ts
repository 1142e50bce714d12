// Tables of Finite State Entropy: section 4.1.1.

/** A state is the offset of its entry in a table. */
export const ENTRY_SHIFT: u32 = 3;
/** The fields of an entry. The next state is `NEXT_BASE` plus the stream's next `BIT_COUNT` bits, which `BIT_MASK` picks. */
export const SYMBOL: usize = 0;
export const BIT_COUNT: usize = 1;
export const BIT_MASK: usize = 2;
export const NEXT_BASE: usize = 4;

const LEAST_ACCURACY: u32 = 5;
const LESS_THAN_ONE = -1;
const MOST_SYMBOLS = 256;
/** An int16 for each symbol. */
const PROBABILITIES = memory.data(MOST_SYMBOLS * 2, 16);
const NEXT_NUMBERS = memory.data(MOST_SYMBOLS * 2, 16);

export function buildTable(probabilities: usize, symbolCount: usize, accuracy: u32, table: usize): void {
  const size = usize(1) << accuracy;
  let firstRare = size;
  for (let symbol: usize = 0; symbol < symbolCount; symbol++) {
    const probability = load<i16>(probabilities + (symbol << 1));
    if (probability === LESS_THAN_ONE) store<u8>(table + (--firstRare << ENTRY_SHIFT), symbol, SYMBOL);
    store<i16>(symbol << 1, abs(probability), NEXT_NUMBERS);
  }
  const step = (size >> 1) + (size >> 3) + 3;
  let cell: usize = 0;
  for (let symbol: usize = 0; symbol < symbolCount; symbol++) {
    for (let left = i32(load<i16>(probabilities + (symbol << 1))); left > 0; left--) {
      store<u8>(table + (cell << ENTRY_SHIFT), symbol, SYMBOL);
      do cell = (cell + step) & (size - 1);
      while (cell >= firstRare);
    }
  }
  for (let entry = table; entry < table + (size << ENTRY_SHIFT); entry += 1 << ENTRY_SHIFT) {
    const symbol = usize(load<u8>(entry, SYMBOL));
    const number = u32(load<u16>(symbol << 1, NEXT_NUMBERS));
    store<u16>(symbol << 1, number + 1, NEXT_NUMBERS);
    const bitCount = accuracy - (31 - clz(number));
    store<u8>(entry, bitCount, BIT_COUNT);
    store<u16>(entry, ((u32(1) << bitCount) - 1) << ENTRY_SHIFT, BIT_MASK);
    store<u16>(entry, ((number << bitCount) - size) << ENTRY_SHIFT, NEXT_BASE);
  }
}

/** The accuracy of the table that is described here. */
export function accuracyAt(description: usize): u32 {
  return (u32(load<u8>(description)) & 15) + LEAST_ACCURACY;
}

function bitsAt(description: usize, position: usize): u32 {
  return load<u32>(description + (position >> 3)) >> (position & 7);
}

/** Builds a table from its description. Returns the address after that, or 0. */
export function readTable(
  description: usize,
  end: usize,
  mostSymbols: usize,
  mostAccuracy: u32,
  table: usize,
): usize {
  const accuracy = accuracyAt(description);
  if (description >= end || accuracy > mostAccuracy) return 0;
  let position: usize = 4;
  let symbolCount: usize = 0;
  memory.fill(PROBABILITIES, 0, mostSymbols << 1);
  for (let left = u32(1) << accuracy; left > 0; ) {
    if (symbolCount >= mostSymbols) return 0;
    // The values run up to `left + 1`. The codes that this leaves spare let the smallest take one bit less.
    const bitCount: u32 = 32 - clz(left + 1);
    const half = u32(1) << (bitCount - 1);
    const spare: u32 = 2 * half - (left + 2);
    const bits = bitsAt(description, position) & (2 * half - 1);
    const isShort = (bits & (half - 1)) < spare;
    const value = isShort ? bits & (half - 1) : bits >= half ? bits - spare : bits;
    position += bitCount - u32(isShort);
    const probability = i32(value) - 1;
    store<i16>(symbolCount++ << 1, probability, PROBABILITIES);
    left -= abs(probability);
    for (
      let zeros: u32 = probability === 0 ? 3 : 0;
      zeros === 3 && symbolCount < mostSymbols;
      position += 2
    ) {
      zeros = bitsAt(description, position) & 3;
      symbolCount += zeros;
    }
    if (position > (end - description) << 3) return 0;
  }
  buildTable(PROBABILITIES, symbolCount, accuracy, table);
  return description + ((position + 7) >> 3);
}
