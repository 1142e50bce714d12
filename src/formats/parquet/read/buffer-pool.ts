import type { Address, Arena, Span } from "../../../batch/arena.ts";

const SMALLEST_BUFFER = 256;
const SIZES_PER_DOUBLING = 4;

function capacityFor(length: number): number {
  if (length <= SMALLEST_BUFFER) return SMALLEST_BUFFER;
  const step = 2 ** (31 - Math.clz32(length)) / SIZES_PER_DOUBLING;
  return Math.ceil(length / step) * step;
}

/** Buffers for pages, which the columns of a row group take and give back in no fixed order. */
export class BufferPool {
  readonly #arena: Arena;
  readonly #free = new Map<number, Address[]>();

  constructor(arena: Arena) {
    this.#arena = arena;
  }

  take(length: number): Span {
    const capacity = capacityFor(length);
    return { address: this.#free.get(capacity)?.pop() ?? this.#arena.allocate(capacity), length };
  }

  giveBack({ address, length }: Span): void {
    const capacity = capacityFor(length);
    const free = this.#free.get(capacity);
    if (free) free.push(address);
    else this.#free.set(capacity, [address]);
  }
}
