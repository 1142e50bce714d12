/** A byte offset into a workspace's memory. Nothing lives at 0, so 0 can stand for "none". */
export type Address = number;

export interface Span {
  address: Address;
  length: number;
}

export function totalLength(parts: readonly { length: number }[]): number {
  let total = 0;
  for (let index = 0; index < parts.length; index++) total += parts[index]!.length;
  return total;
}

/** Kernels work in whole SIMD blocks: they may read and write this far past the end of an allocation. */
export const SLACK_BYTES = 64;
const ALIGNMENT = 16;
const SMALLEST_BLOCK = 1 << 22;

export interface BlockSupply {
  take(length: number): Span;
  giveBack(block: Span): void;
}

export interface ArenaMark {
  readonly blockCount: number;
  readonly next: Address;
}

function footprint(length: number): number {
  return Math.ceil((length + SLACK_BYTES) / ALIGNMENT) * ALIGNMENT;
}

/** A stack allocator. Memory comes uninitialised and is released in bulk. */
export class Arena {
  readonly #supply: BlockSupply;
  readonly #smallestBlock: number;
  #blocks: Span[] = [];
  #next: Address = 0;
  #end: Address = 0;

  constructor(supply: BlockSupply, smallestBlock = SMALLEST_BLOCK) {
    this.#supply = supply;
    this.#smallestBlock = smallestBlock;
  }

  allocate(length: number): Address {
    const size = footprint(length);
    if (this.#next + size > this.#end) {
      // Sizes are powers of two, so that a block which is given back fits later requests.
      const block = this.#supply.take(
        size <= this.#smallestBlock ? this.#smallestBlock : 2 ** Math.ceil(Math.log2(size)),
      );
      this.#blocks.push(block);
      this.#next = block.address;
      this.#end = block.address + block.length;
    }
    const address = this.#next;
    this.#next += size;
    return address;
  }

  /** Allocates `capacity` bytes and keeps as many as `write` says it used. `write` must not allocate here. */
  fill(capacity: number, write: (address: Address) => number): Span {
    const address = this.allocate(capacity);
    const length = write(address);
    this.#next = address + footprint(length);
    return { address, length };
  }

  mark(): ArenaMark {
    return { blockCount: this.#blocks.length, next: this.#next };
  }

  /** Frees everything allocated since the mark. */
  release({ blockCount, next }: ArenaMark): void {
    while (this.#blocks.length > blockCount) this.#supply.giveBack(this.#blocks.pop()!);
    const block = this.#blocks.at(-1);
    this.#next = next;
    this.#end = block ? block.address + block.length : 0;
  }

  /** Frees what `work` allocates once it ends. */
  scoped<T>(work: () => T): T {
    const mark = this.mark();
    try {
      return work();
    } finally {
      this.release(mark);
    }
  }

  /** Makes what `work` allocates from this arena lie in another, which `work` must leave alone. */
  divertTo<T>(other: Arena, work: () => T): T {
    this.#swap(other);
    try {
      return work();
    } finally {
      this.#swap(other);
    }
  }

  holds(address: Address): boolean {
    return this.#blocks.some((block) => address >= block.address && address < block.address + block.length);
  }

  #swap(other: Arena): void {
    const blocks = this.#blocks;
    const next = this.#next;
    const end = this.#end;
    this.#blocks = other.#blocks;
    this.#next = other.#next;
    this.#end = other.#end;
    other.#blocks = blocks;
    other.#next = next;
    other.#end = end;
  }

  reset(): void {
    this.release({ blockCount: 0, next: 0 });
  }
}
