import type { Address } from "../batch/arena.ts";
import type { BytesVector } from "../batch/vector.ts";
import type { Bounds } from "../spec/dataset.ts";
import { MOST_DISTINCT } from "../spec/distinct.ts";
import type { Positions } from "./positions.ts";
import type { Numbering, SourceContext } from "./source.ts";

/** Strings and binaries are words: runs of random symbols that an alphabet then spells. */
export interface Alphabet {
  size: number;
  /** A symbol is a random byte (1), which needs a `size` that is a power of two, or a number below `size` (2). */
  symbolWidth: 1 | 2;
  /** `offsets` counts symbols and is rewritten to count bytes. Returns the address of the bytes. */
  spell(symbols: Address, offsets: Address, count: number, total: number): Address;
}

type MakeWords = (positions: Positions, validity: Address, indices?: Address) => BytesVector;

/** Given indices, each word starts with the `digitCount` digits of its own. */
export function wordMaker(
  context: SourceContext,
  alphabet: Alphabet,
  length: Bounds,
  digitCount = 0,
): MakeWords {
  const { kernels, scratch } = context.workspace;
  const { size, symbolWidth } = alphabet;
  const lengths = context.stream("lengths");
  const random = context.stream("values");
  return (positions, validity, indices) => {
    const { count } = positions;
    const { offsets, total } = lengths.offsets(positions, length, validity);
    const seeds = random.bits64(positions);
    const symbols = scratch.allocate(total * symbolWidth);
    if (symbolWidth === 1) kernels.fillByteSymbols(seeds, offsets, count, symbols);
    else kernels.fillShortSymbols(seeds, offsets, count, BigInt(size), symbols);
    if (indices) kernels.numberWords(indices, offsets, count, BigInt(size), digitCount, symbolWidth, symbols);
    return {
      kind: "bytes",
      length: count,
      validity,
      offsets,
      data: alphabet.spell(symbols, offsets, count, total),
    };
  };
}

/** Words differ in as few leading symbols as `needed` allows, so none is shorter than that. */
export function numberWords(
  context: SourceContext,
  alphabet: Alphabet,
  length: Bounds,
  needed: bigint,
): Numbering {
  let digitCount = 0;
  let count = 1n;
  for (; count < needed && digitCount < length.max && alphabet.size > 1; digitCount++)
    count *= BigInt(alphabet.size);
  const make = wordMaker(
    context,
    alphabet,
    { min: Math.max(length.min, digitCount), max: length.max },
    digitCount,
  );
  return {
    count: count < MOST_DISTINCT ? count : MOST_DISTINCT,
    at: (indices, positions, validity) => make(positions, validity, indices),
  };
}
