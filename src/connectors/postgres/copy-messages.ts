import { MESSAGE_HEADER_BYTES } from "#kernels/postgres";

// The protocol's messages during a binary COPY. Each has a type byte, and an int32 length that counts itself.

/** The signature, no flags, and no extension. */
export const HEADER = Buffer.from("PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0", "latin1");
export const TRAILER = Buffer.from([0xff, 0xff]);
const COPY_DATA = "d".charCodeAt(0);
const COPY_DONE = "c".charCodeAt(0);
const ERROR_RESPONSE = "E".charCodeAt(0);
const BLOCK_BYTES = 1 << 19;
const BLOCK_ROWS = 1 << 13;

export function copyDataHeader(byteLength: number): Buffer {
  const header = Buffer.alloc(MESSAGE_HEADER_BYTES, COPY_DATA);
  header.writeInt32BE(byteLength + MESSAGE_HEADER_BYTES - 1, 1);
  return header;
}

export interface RowBlock {
  /** Joined, and from `start` to `end`, they are whole rows, each after as many bytes as a message's header has. */
  pieces: Buffer[];
  start: number;
  end: number;
  rowCount: number;
}

/**
 * Divides what the server sends during a COPY into blocks of rows and all other messages, without copying it. The
 * server sends a CopyData message for each row. COPY's header comes with the first, and its trailer follows the last.
 */
export class CopySplitter {
  readonly #onOther: (bytes: Buffer) => void;
  readonly #onBlock: (block: RowBlock) => void;
  #block: RowBlock = { pieces: [], start: HEADER.length, end: 0, rowCount: 0 };
  /** The start of a message's header, whose rest has not come yet. */
  #held: Buffer | undefined;
  /** How many bytes of the current message have not come yet. */
  #missing = 0;
  #isRow = false;

  constructor(onOther: (bytes: Buffer) => void, onBlock: (block: RowBlock) => void) {
    this.#onOther = onOther;
    this.#onBlock = onBlock;
  }

  /** Returns true once the COPY has ended or failed. All later bytes are other messages. */
  add(received: Buffer): boolean {
    const bytes = this.#held ? Buffer.concat([this.#held, received]) : received;
    let from = 0;
    let next = this.#missing;
    while (next + MESSAGE_HEADER_BYTES <= bytes.length) {
      const type = bytes[next];
      const isRow = type === COPY_DATA;
      const isFull = this.#block.end >= BLOCK_BYTES || this.#block.rowCount === BLOCK_ROWS;
      if (!isRow || !this.#isRow || isFull) {
        this.#pass(bytes.subarray(from, next));
        from = next;
        if (type === COPY_DONE || type === ERROR_RESPONSE) {
          if (type === COPY_DONE) this.#flushLast();
          this.#onOther(bytes.subarray(next));
          return true;
        }
        if (isRow && isFull) this.#flush();
        this.#isRow = isRow;
      }
      const length = 1 + bytes.readUInt32BE(next + 1);
      next += length;
      if (isRow) {
        this.#block.end += length;
        this.#block.rowCount++;
      }
    }
    this.#pass(bytes.subarray(from, next));
    this.#missing = Math.max(next - bytes.length, 0);
    this.#held = next < bytes.length ? bytes.subarray(next) : undefined;
    return false;
  }

  #pass(bytes: Buffer): void {
    if (bytes.length === 0) return;
    if (this.#isRow) this.#block.pieces.push(bytes);
    else this.#onOther(bytes);
  }

  #flush(): void {
    if (this.#block.rowCount > 0) this.#onBlock(this.#block);
    this.#block = { pieces: [], start: 0, end: 0, rowCount: 0 };
  }

  /** The last message is the trailer. */
  #flushLast(): void {
    this.#block.end -= MESSAGE_HEADER_BYTES + TRAILER.length;
    this.#block.rowCount--;
    this.#flush();
  }
}
