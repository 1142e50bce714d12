import type { Address, Arena, Span } from "../../../batch/arena.ts";

const SMALLEST_BUFFER = 256;
const SIZES_PER_DOUBLING = 4;

function capacityFor(length: number): number {
  if (length <= SMALLEST_BUFFER) return SMALLEST_BUFFER;
  const step = (1 << (31 - Math.clz32(length))) / SIZES_PER_DOUBLING;
  return Math.ceil(length / step) * step;
}

/** A buffer that returns to its pool when the last of its holders releases it. */
export class PooledBuffer implements Span {
  readonly address: Address;
  readonly length: number;
  readonly #free: Address[];
  #holders = 1;

  constructor(address: Address, length: number, free: Address[]) {
    this.address = address;
    this.length = length;
    this.#free = free;
  }

  share(): this {
    this.#holders++;
    return this;
  }

  release(): void {
    if (--this.#holders === 0) this.#free.push(this.address);
  }
}

/** Buffers for pages, which the columns of a row group take and give back in no fixed order. */
export class BufferPool {
  readonly #arena: Arena;
  readonly #freeByCapacity = new Map<number, Address[]>();

  constructor(arena: Arena) {
    this.#arena = arena;
  }

  take(length: number): PooledBuffer {
    const capacity = capacityFor(length);
    let free = this.#freeByCapacity.get(capacity);
    if (!free) {
      free = [];
      this.#freeByCapacity.set(capacity, free);
    }
    return new PooledBuffer(free.pop() ?? this.#arena.allocate(capacity), length, free);
  }
}
