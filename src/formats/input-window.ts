import type { Arena, Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { InputFile } from "../storage/input-file.ts";

/** A window holds a row whole, and converting one takes about six times its size. */
export const MOST_ROW_MEGABYTES = 192;
export const MOST_ROW_BYTES = MOST_ROW_MEGABYTES << 20;
/** Each column of a file may have a window open. */
const SMALLEST_BLOCK = 1 << 19;

/** Bytes that are read from front to back. */
export interface ByteSource {
  /** Fills the start of `target(length)`, for a length of at most `most`, and returns the length; 0 at the end. */
  read(most: number, target: (length: number) => Uint8Array): Promise<number>;
  close?(): Promise<unknown>;
}

/** A file's bytes from `offset` up to `end`. */
export function sourceOfFile(file: InputFile, offset: number, end = file.size): ByteSource {
  let next = offset;
  return {
    async read(most, target) {
      const length = Math.min(most, end - next);
      if (length > 0) await file.readInto(next, () => target(length));
      next += length;
      return length;
    },
  };
}

/** The unread bytes of a source that are in memory, for formats whose rows are found by reading through them. */
export class InputWindow implements Span {
  address = 0;
  length = 0;
  /** Where in the input the window starts. */
  position: number;
  /** Whether the window holds all that is left. */
  isLast = false;
  readonly #workspace: Workspace;
  readonly #source: ByteSource;
  #arena: Arena;
  #spare: Arena;

  constructor(workspace: Workspace, source: ByteSource, position = 0) {
    this.#workspace = workspace;
    this.#source = source;
    this.position = position;
    this.#arena = workspace.createArena(SMALLEST_BLOCK);
    this.#spare = workspace.createArena(SMALLEST_BLOCK);
  }

  /** Valid until the next allocation. */
  get bytes(): Buffer {
    return this.#workspace.viewOf(this);
  }

  skip(length: number): void {
    this.address += length;
    this.length -= length;
    this.position += length;
  }

  /** Reads until the window holds `wanted` bytes or all that is left. It may move. */
  async extendTo(wanted: number): Promise<void> {
    if (this.length >= wanted || this.isLast) return;
    const workspace = this.#workspace;
    [this.#arena, this.#spare] = [this.#spare, this.#arena];
    const address = this.#arena.allocate(wanted);
    workspace.bytes.copyWithin(address, this.address, this.address + this.length);
    this.#spare.reset();
    this.address = address;
    while (this.length < wanted && !this.isLast) {
      const count = await this.#source.read(wanted - this.length, (length) =>
        workspace.viewOf({ address: address + this.length, length }),
      );
      this.length += count;
      this.isLast = count === 0;
    }
  }

  async close(): Promise<void> {
    this.#arena.reset();
    await this.#source.close?.();
  }
}
