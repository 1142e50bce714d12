import { crc32 } from "node:zlib";
import { sumBy } from "../base/sum.ts";
import type { Address, Arena, Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import { damaged } from "../formats/damaged.ts";
import { fileError } from "../formats/file-error.ts";
import { readRange } from "../storage/input-file.ts";
import { openInput } from "../storage/open.ts";

// A magic number and a 64-bit bitmap in Roaring's portable format. Delta Lake ("Deletion Vector Format" in PROTOCOL.md)
// and Iceberg (Puffin's blob `deletion-vector-v1`) store it alike.

const MAGIC = 1681511377;
/** Delta's earlier layout, which numbers its bitmaps by their order. The protocol's inline example has it big-endian. */
const NATIVE_MAGIC = 0x6439d3d0;
const SWAPPED_NATIVE_MAGIC = 0xd0d33964;
const WORD_BYTES = 4;
/** In a file, its length comes before it and its checksum after it, both big-endian. */
export const FRAME_BYTES = 2 * WORD_BYTES;
const COOKIE_WITHOUT_RUNS = 12346;
const COOKIE_WITH_RUNS = 12347;
/** With runs, fewer containers have no table of offsets. */
const FEWEST_CONTAINERS_WITH_OFFSETS = 4;
const MOST_ARRAY_VALUES = 4096;
const CONTAINER_BITS = 2 ** 16;
const CONTAINER_BYTES = CONTAINER_BITS / 8;

/** A range of a file, with the frame. */
export interface StoredVector {
  path: string;
  offset: number;
  length: number;
}

/** A bit a row, in whole containers, so that each can be marked without further checks. */
export function emptyBitmap(workspace: Workspace, rowCount: number, arena: Arena): Span {
  const length = Math.ceil(rowCount / CONTAINER_BITS) * CONTAINER_BYTES;
  return { address: workspace.filled(length, 0, arena), length };
}

class Cursor {
  readonly #workspace: Workspace;
  readonly #end: Address;
  #next: Address;

  constructor(workspace: Workspace, { address, length }: Span) {
    this.#workspace = workspace;
    this.#next = address;
    this.#end = address + length;
  }

  take(length: number): Address {
    if (this.#next + length > this.#end) throw damaged("a deletion vector is cut short");
    this.#next += length;
    return this.#next - length;
  }

  uint16(): number {
    return this.#workspace.view.getUint16(this.take(2), true);
  }

  uint32(isLittleEndian = true): number {
    return this.#workspace.view.getUint32(this.take(4), isLittleEndian);
  }
}

function markContainer(
  workspace: Workspace,
  cursor: Cursor,
  isRuns: boolean,
  count: number,
  out: Address,
): void {
  if (isRuns) {
    const runCount = cursor.uint16();
    const fits = workspace.kernels.markPositionRuns(cursor.take(runCount * 4), runCount, out);
    if (!fits) throw damaged("a run of a deletion vector leaves its container");
  } else if (count <= MOST_ARRAY_VALUES) {
    workspace.kernels.markShortPositions(cursor.take(count * 2), count, out);
  } else {
    const bits = cursor.take(CONTAINER_BYTES);
    workspace.bytes.copyWithin(out, bits, bits + CONTAINER_BYTES);
  }
}

/** One 32-bit bitmap. `targetOf` gives the place of a container's bits by its key. Gives its cardinality. */
function markRoaring(workspace: Workspace, cursor: Cursor, targetOf: (key: number) => Address): number {
  const [cookie, countLessOne] = [cursor.uint16(), cursor.uint16()];
  const hasRuns = cookie === COOKIE_WITH_RUNS;
  if (!hasRuns && cookie !== COOKIE_WITHOUT_RUNS) throw damaged("a deletion vector holds no Roaring bitmap");
  const count = hasRuns ? countLessOne + 1 : cursor.uint32();
  const runFlags = cursor.take(hasRuns ? Math.ceil(count / 8) : 0);
  const headers = new Cursor(workspace, { address: cursor.take(count * 4), length: count * 4 });
  if (!hasRuns || count >= FEWEST_CONTAINERS_WITH_OFFSETS) cursor.take(count * 4);
  let cardinality = 0;
  for (let index = 0; index < count; index++) {
    const [key, valuesLessOne] = [headers.uint16(), headers.uint16()];
    const isRuns = hasRuns && ((workspace.bytes[runFlags + (index >> 3)]! >> (index & 7)) & 1) === 1;
    markContainer(workspace, cursor, isRuns, valuesLessOne + 1, targetOf(key));
    cardinality += valuesLessOne + 1;
  }
  return cardinality;
}

function vectorIn(blob: Buffer): Buffer {
  const end = blob.length - WORD_BYTES;
  const isFramed = end >= WORD_BYTES && blob.readUint32BE(0) === end - WORD_BYTES;
  if (!isFramed) throw damaged("there is no deletion vector where the table says");
  const vector = blob.subarray(WORD_BYTES, end);
  if (crc32(vector) !== blob.readUint32BE(end))
    throw damaged("a deletion vector does not match its checksum");
  return vector;
}

/** Each 32-bit bitmap's high key, with the cursor moved to that bitmap. */
function* highKeysOf(cursor: Cursor): Generator<number> {
  const magic = cursor.uint32();
  if (magic === MAGIC) {
    const count = cursor.uint32() + cursor.uint32() * 2 ** 32;
    for (let index = 0; index < count; index++) yield cursor.uint32();
    return;
  }
  const isLittleEndian = magic === NATIVE_MAGIC;
  if (!isLittleEndian && magic !== SWAPPED_NATIVE_MAGIC)
    throw damaged("a deletion vector lacks its magic number");
  const count = cursor.uint32(isLittleEndian);
  for (let highKey = 0; highKey < count; highKey++) {
    // The bitmap's length, which its own header tells too.
    cursor.take(WORD_BYTES);
    yield highKey;
  }
}

/** Sets a bit for each deleted row in an `emptyBitmap`, and gives the vector's cardinality. */
export function markDeletionVector(workspace: Workspace, vector: Uint8Array, bitmap: Span): number {
  return workspace.scratch.scoped(() => {
    const cursor = new Cursor(workspace, workspace.copyIn(vector));
    const beyondTheFile = workspace.scratch.allocate(CONTAINER_BYTES);
    let cardinality = 0;
    for (const highKey of highKeysOf(cursor)) {
      cardinality += markRoaring(workspace, cursor, (key) => {
        const offset = (highKey * CONTAINER_BITS + key) * CONTAINER_BYTES;
        return offset < bitmap.length ? bitmap.address + offset : beyondTheFile;
      });
    }
    return cardinality;
  });
}

/** The same for a vector in a file, which every error names. */
export async function markStoredVector(
  workspace: Workspace,
  { path, offset, length }: StoredVector,
  bitmap: Span,
): Promise<number> {
  try {
    const input = await openInput(path, path);
    const blob = await readRange(input, offset, length).finally(input.close);
    return markDeletionVector(workspace, vectorIn(blob), bitmap);
  } catch (error) {
    throw fileError(path, error);
  }
}

/** The vector of an `emptyBitmap` with bits set, in its frame, and its cardinality. It takes up to 2^32 rows. */
export function encodeDeletionVector(workspace: Workspace, bitmap: Span): { blob: Buffer; count: number } {
  const containers = workspace.scratch.scoped(() => {
    const values = workspace.scratch.allocate(CONTAINER_BITS * 2);
    return Array.from({ length: bitmap.length / CONTAINER_BYTES }, (_, key) => {
      const bits = { address: bitmap.address + key * CONTAINER_BYTES, length: CONTAINER_BYTES };
      const count = workspace.kernels.listShortPositions(bits.address, values);
      const bytes = workspace.copyOut(
        count > MOST_ARRAY_VALUES ? bits : { address: values, length: count * 2 },
      );
      return { key, count, bytes };
    }).filter(({ count }) => count > 0);
  });
  const keysAndCounts = containers.map(({ key, count }) => key + (count - 1) * CONTAINER_BITS);
  // Offsets count from the cookie.
  let end = (2 + 2 * containers.length) * WORD_BYTES;
  const offsets = containers.map(({ bytes }) => {
    end += bytes.length;
    return end - bytes.length;
  });
  const [bitmapCount, highKey] = [[1, 0], 0] as const;
  const head = [
    MAGIC,
    ...bitmapCount,
    highKey,
    COOKIE_WITHOUT_RUNS,
    containers.length,
    ...keysAndCounts,
    ...offsets,
  ];
  const frame = Buffer.alloc(WORD_BYTES);
  const blob = Buffer.concat([
    frame,
    Buffer.from(Uint32Array.from(head).buffer),
    ...containers.map(({ bytes }) => bytes),
    frame,
  ]);
  const vector = blob.subarray(WORD_BYTES, -WORD_BYTES);
  blob.writeUint32BE(vector.length);
  blob.writeUint32BE(crc32(vector), blob.length - WORD_BYTES);
  return { blob, count: sumBy(containers, ({ count }) => count) };
}
