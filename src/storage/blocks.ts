const FIRST_BYTES = 1 << 10;
/** A block grows by copying up to this size, and then takes its full size. */
const SMALL_BYTES = 1 << 20;

/** Full-sized buffers that are used again, since the garbage collector would let hundreds of megabytes pile up. */
export class BlockPool {
  readonly #free: Buffer[] = [];

  take(length: number): Buffer {
    const buffer = this.#free.pop();
    return buffer?.length === length ? buffer : Buffer.allocUnsafeSlow(length);
  }

  give(buffer: Buffer): void {
    this.#free.push(buffer);
  }
}

/** A copy of some of a file's bytes, kept while they are sent. It starts small, since most files are. */
export class Block {
  length = 0;
  readonly #pool: BlockPool;
  readonly #capacity: number;
  #buffer: Buffer = Buffer.alloc(0);

  constructor(pool: BlockPool, capacity: number) {
    this.#pool = pool;
    this.#capacity = capacity;
  }

  get isFull(): boolean {
    return this.length === this.#capacity;
  }

  get heldBytes(): number {
    return this.#buffer.length;
  }

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.length);
  }

  /** Copies what fits, and gives the rest. */
  add(bytes: Uint8Array): Uint8Array {
    const count = Math.min(bytes.length, this.#capacity - this.length);
    if (count === 0) return bytes;
    if (this.length + count > this.#buffer.length) this.#grow(this.length + count);
    // Unlike `set`, which copies out of shared memory word by word, this is one native copy.
    this.#buffer.fill(bytes.subarray(0, count), this.length, this.length + count);
    this.length += count;
    return bytes.subarray(count);
  }

  release(): void {
    if (this.#buffer.length === this.#capacity) this.#pool.give(this.#buffer);
    this.#buffer = Buffer.alloc(0);
  }

  #grow(needed: number): void {
    const length = Math.max(needed, 2 * this.#buffer.length, FIRST_BYTES);
    const isSmall = length < Math.min(SMALL_BYTES, this.#capacity);
    const buffer = isSmall ? Buffer.allocUnsafeSlow(length) : this.#pool.take(this.#capacity);
    buffer.set(this.bytes);
    this.#buffer = buffer;
  }
}
