import { type LakeproofError, systemError, unsupported } from "../base/error.ts";
import { type Address, Arena, type BlockSupply, type Span } from "./arena.ts";
import { compileKernels, type Kernels, type StructLayout } from "./kernels.ts";

const WASM_PAGE_BYTES = 1 << 16;
// Addresses pass to kernels and back as signed 32-bit integers.
const MEMORY_LIMIT = 2 ** 31;
// V8 answers each growth of a large memory with a full collection, and pages that are never touched cost nothing.
const SMALLEST_GROWTH = 1 << 24;
const LARGEST_GROWTH = 1 << 26;

function memoryRefused(bytes: number, cause: unknown): LakeproofError {
  return systemError(
    `A thread needs ${Math.ceil(bytes / 2 ** 20)} MB of memory for its batches, and was refused it. ` +
      "Allow the process more (for a mapper, raise mapreduce.map.memory.mb), or use smaller values or row groups.",
    { cause },
  );
}

/**
 * One instance of the kernels with its memory; each thread has its own.
 * An allocation may grow the memory, which empties every view: keep addresses, not views.
 */
export class Workspace {
  readonly kernels: Kernels;
  /** Vectors and temporaries. Whoever asks for a batch releases it. */
  readonly scratch: Arena;
  /** Encoded bytes, until they are written. */
  readonly output: Arena;
  /** Tables and dictionaries that last as long as a task's sources and writers. */
  readonly constants: Arena;
  readonly #freeBlocks: Span[] = [];
  /** Where the memory that no block has taken starts. */
  #unused: Address;
  #bytes!: Buffer;
  #plainBytes!: Uint8Array;
  #view!: DataView;

  constructor(module: WebAssembly.Module = compileKernels()) {
    this.kernels = new WebAssembly.Instance(module).exports as Kernels;
    this.#grow(WASM_PAGE_BYTES, WASM_PAGE_BYTES);
    this.#unused = this.#bytes.length;
    this.scratch = this.createArena();
    this.output = this.createArena();
    this.constants = this.createArena();
  }

  /**
   * An arena for data with a lifetime of its own, such as a column chunk's dictionary. Where hundreds are open at once,
   * a smaller power of two for `smallestBlock` keeps them within the memory's limit.
   */
  createArena(smallestBlock?: number): Arena {
    const supply: BlockSupply = {
      take: (length) => this.#takeBlock(length),
      giveBack: (block) => this.#freeBlocks.push(block),
    };
    return new Arena(supply, smallestBlock);
  }

  /** The whole memory. */
  get bytes(): Buffer {
    return this.#bytes;
  }

  /** The whole memory. */
  get view(): DataView {
    return this.#view;
  }

  viewOf({ address, length }: Span): Buffer {
    return this.#bytes.subarray(address, address + length);
  }

  copyOut({ address, length }: Span): Uint8Array {
    return this.#plainBytes.slice(address, address + length);
  }

  /** `source` must not be a view of this memory; `copy` does that. */
  copyIn(source: ArrayBufferView, arena: Arena = this.scratch): Span {
    const address = arena.allocate(source.byteLength);
    const bytes =
      source instanceof Uint8Array
        ? source
        : new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
    this.#plainBytes.set(bytes, address);
    return { address, length: source.byteLength };
  }

  /** Lays structs out back to back. */
  copyInStructs<Struct>(
    layout: StructLayout<Struct>,
    structs: Partial<NoInfer<Struct>>[],
    arena: Arena = this.scratch,
  ): Span {
    const length = structs.length * layout.byteLength;
    const address = arena.allocate(length);
    for (const [index, struct] of structs.entries())
      layout.store(this.view, address + index * layout.byteLength, struct);
    return { address, length };
  }

  copy({ address, length }: Span, arena: Arena): Span {
    const target = arena.allocate(length);
    this.#bytes.copyWithin(target, address, address + length);
    return { address: target, length };
  }

  /** The bytes in the output arena, copied unless they lie there. */
  toOutput(span: Span): Span {
    return this.output.holds(span.address) ? span : this.copy(span, this.output);
  }

  /** Allocates `length` bytes that all hold `byte`. */
  filled(length: number, byte: number, arena: Arena = this.scratch): Address {
    const address = arena.allocate(length);
    this.#plainBytes.fill(byte, address, address + length);
    return address;
  }

  uint32At(array: Address, index: number): number {
    return this.#view.getUint32(array + index * 4, true);
  }

  #takeBlock(length: number): Span {
    // The block that was freed last is the likeliest to be in the processor's cache.
    if (this.#freeBlocks.at(-1)?.length === length) return this.#freeBlocks.pop()!;
    const free = this.#freeBlocks.findLastIndex((block) => block.length === length);
    if (free >= 0) return this.#freeBlocks.splice(free, 1)[0]!;

    const address = this.#unused;
    if (address + length > MEMORY_LIMIT) {
      throw unsupported("One batch needs more than 2 GB of memory. Use smaller values or row groups.");
    }
    const size = this.#bytes.length;
    const needed = address + length - size;
    if (needed > 0) {
      const ample = Math.min(Math.max(size, SMALLEST_GROWTH), LARGEST_GROWTH, MEMORY_LIMIT - size);
      this.#grow(needed, Math.max(needed, ample));
    }
    this.#unused += length;
    return { address, length };
  }

  /** Near a limit of the process, settles for the bytes that are needed. */
  #grow(needed: number, wanted: number): void {
    const { memory } = this.kernels;
    try {
      memory.grow(wanted / WASM_PAGE_BYTES);
    } catch (cause) {
      if (wanted === needed) throw memoryRefused(memory.buffer.byteLength + needed, cause);
      this.#grow(needed, needed);
    }
    this.#bytes = Buffer.from(memory.buffer);
    this.#plainBytes = new Uint8Array(memory.buffer);
    this.#view = new DataView(memory.buffer);
  }
}
