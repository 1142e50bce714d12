import { setImmediate as nextTurn } from "node:timers/promises";
import type { RowRange } from "../batch/row-range.ts";
import type { Chunk } from "../formats/format.ts";
import type { ThreadContext } from "../threads/recipe.ts";

// A file's cursor is two shared words: how many chunks have their place, and where the next one goes.
const TURN = 0;
const OFFSET = 1;
/** How long a thread blocks before it looks for signals and failures. */
const WAIT_MS = 10;

/** Lets the thread that encodes a chunk write it too. */
interface Placement {
  descriptor: number;
  location: string;
  cursor: BigInt64Array;
  /** The chunk's number in its file. */
  turn: number;
}

export interface ChunkTask {
  chunk: Chunk;
  /** Of the job's row list. With them, the chunk counts only the rows that they hold. */
  ranges: RowRange[] | undefined;
  placement: Placement | undefined;
}

export interface ChunkResult {
  byteLength: number;
  summary: unknown;
  /** The chunk itself, unless it is in the file already. */
  parcel?: Uint8Array;
}

export function createCursor(offset: number): BigInt64Array {
  const cursor = new BigInt64Array(new SharedArrayBuffer(2 * BigInt64Array.BYTES_PER_ELEMENT));
  cursor[OFFSET] = BigInt(offset);
  return cursor;
}

/** Waits until the earlier chunks are encoded, though not for them to be written. */
export async function reserve(
  context: ThreadContext,
  { cursor, turn }: Placement,
  length: number,
): Promise<number> {
  for (let seen = Atomics.load(cursor, TURN); seen !== BigInt(turn); seen = Atomics.load(cursor, TURN)) {
    context.throwIfStopped();
    if (Atomics.wait(cursor, TURN, seen, WAIT_MS) === "timed-out") await nextTurn();
  }
  const offset = Atomics.add(cursor, OFFSET, BigInt(length));
  Atomics.add(cursor, TURN, 1n);
  Atomics.notify(cursor, TURN);
  return Number(offset);
}
