import { unsupported } from "../base/error.ts";
import type { Address, Arena, Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { Room } from "./frames.ts";

/** The window of `zstd --long`, and the most that its library reads unless told otherwise. */
const MOST_HISTORY_BYTES = 1 << 27;
const SMALLEST_BUFFER = 1 << 18;

/** The room of a stream of frames: a buffer whose end is moved to its start when it is full. */
export class SlidingRoom implements Room {
  address = 0;
  length = 0;
  readonly #workspace: Workspace;
  readonly #arena: Arena;
  #buffer: Span = { address: 0, length: 0 };
  #historyBytes = 0;
  #blockBytes = 0;
  #untaken: Address = 0;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#arena = workspace.createArena(SMALLEST_BUFFER);
  }

  expect(historyBytes: number, blockBytes: number): void {
    if (historyBytes > MOST_HISTORY_BYTES) {
      throw unsupported(
        "The zstd data needs a window of over 128 MB. Decompress the file, or compress it without --long.",
      );
    }
    const length = historyBytes + Math.ceil(historyBytes / 2) + blockBytes;
    this.#arena.reset();
    this.#buffer = { address: this.#arena.allocate(length), length };
    this.#historyBytes = historyBytes;
    this.#blockBytes = blockBytes;
    this.#moveTo(0);
  }

  /** Copies out what is new, and makes room for another block. */
  take(): Uint8Array {
    const part = this.#workspace.copyOut({ address: this.#untaken, length: this.address - this.#untaken });
    this.#untaken = this.address;
    if (this.length < this.#blockBytes) {
      this.#workspace.bytes.copyWithin(this.#buffer.address, this.address - this.#historyBytes, this.address);
      this.#moveTo(this.#historyBytes);
    }
    return part;
  }

  close(): void {
    this.#arena.reset();
  }

  #moveTo(offset: number): void {
    this.address = this.#buffer.address + offset;
    this.length = this.#buffer.length - offset;
    this.#untaken = this.address;
  }
}
