import type { Address } from "../../../batch/arena.ts";
import { type FixedVector, type FlatVector, flatArguments } from "../../../batch/vector.ts";
import { HASHED_AS_BYTES, HASHED_AS_NUMBERS } from "../enums.ts";
import { BLOOM_FILTER_INDEX } from "../messages.ts";
import { asStoredNumbers, isStoredFloat } from "../stored-numbers.ts";
import type { EncoderContext } from "./encoder.ts";
import type { Column } from "./schema.ts";

/** The optimum for 1% of false positives. */
const BITS_PER_VALUE = 9.6;
const HASH_COUNT = 7;

export function canHaveBloomFilter({ stored }: Column): boolean {
  return HASHED_AS_NUMBERS.includes(stored.kind) || HASHED_AS_BYTES.includes(stored.kind);
}

/** A column's filters in one stripe: one for each row group, sized for a value in each row. */
export class BloomFilters {
  readonly #context: EncoderContext;
  readonly #column: Column;
  readonly #byteLength: number;
  readonly #bitsets: Address[] = [];

  constructor(context: EncoderContext, column: Column, groupRows: number) {
    this.#context = context;
    this.#column = column;
    // Readers take the bits as 64-bit words.
    this.#byteLength = Math.ceil((groupRows * BITS_PER_VALUE) / 64) * 8;
  }

  startGroup(): void {
    const { workspace, dictionaries } = this.#context;
    this.#bitsets.push(workspace.filled(this.#byteLength, 0, dictionaries));
  }

  /** `values` has no nulls. */
  add(values: FlatVector): void {
    const { workspace } = this.#context;
    const { stored } = this.#column;
    const filter = [values.length, this.#bitsets.at(-1)!, this.#byteLength, HASH_COUNT] as const;
    if (HASHED_AS_BYTES.includes(stored.kind)) {
      workspace.kernels.addBytesToOrcFilter(...flatArguments(values), ...filter);
      return;
    }
    const numbers = asStoredNumbers(workspace, stored, values as FixedVector);
    workspace.kernels.addNumbersToOrcFilter(numbers.values, numbers.width, isStoredFloat(stored), ...filter);
  }

  /** The content of the stream BLOOM_FILTER_UTF8. */
  finish(): Uint8Array {
    const filters = this.#bitsets.map((address) => ({
      hashCount: HASH_COUNT,
      bitset: this.#context.workspace.viewOf({ address, length: this.#byteLength }),
    }));
    return BLOOM_FILTER_INDEX.encode({ filters });
  }
}
