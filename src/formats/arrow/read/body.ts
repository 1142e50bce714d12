import { type Address, type Arena, type Span, totalLength } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { type Decompressor, loadDecompressor } from "../../../codecs/decompressor.ts";
import type { InputFile } from "../../../storage/input-file.ts";
import { damaged } from "../../damaged.ts";
import { loadRange } from "../../load-range.ts";
import { type FileRange, loadRanges } from "../../load-ranges.ts";
import type { RecordBatch, StoredArray } from "./record-batch.ts";

const BATCH_ROWS = 1 << 16;
const BATCH_BYTES = 1 << 24;
/** Writers align buffers to 8 or 64 bytes. */
const MOST_PADDING = 63;
const LENGTH_PREFIX_BYTES = 8;
const NOT_COMPRESSED = -1;

/** What the record batches of one file share. */
export interface FileContext {
  workspace: Workspace;
  file: InputFile;
  decompressors: Map<string, Decompressor>;
}

/** The buffers of a record batch that a projection needs. */
export interface Body {
  /** How many rows to decode at a time. */
  batchRows: number;
  /** A part of a buffer's content, in the scratch arena. */
  slice(buffer: FileRange, start: number, length: number): Promise<Address>;
}

function checkSlice(available: number, start: number, length: number): void {
  if (start + length > available) throw damaged("a buffer is shorter than its values need");
}

function storedLength(buffers: FileRange[]): number {
  return buffers.reduce((sum, buffer) => sum + buffer.byteLength, 0);
}

function batchRowsOf(rowCount: number, arrays: StoredArray[], byteLength: number): number {
  // Bits and nulls take a byte a slot once decoded.
  const bytes = Math.max(
    byteLength,
    arrays.reduce((sum, array) => sum + array.length, 1),
  );
  return Math.max(1, Math.min(BATCH_ROWS, Math.floor((BATCH_BYTES * rowCount) / bytes)));
}

function decompressBuffer(
  workspace: Workspace,
  decompressor: Decompressor,
  stored: Span,
  arena: Arena,
): Span {
  if (stored.length === 0) return stored;
  checkSlice(stored.length, 0, LENGTH_PREFIX_BYTES);
  const length = Number(workspace.view.getBigInt64(stored.address, true));
  const input = {
    address: stored.address + LENGTH_PREFIX_BYTES,
    length: stored.length - LENGTH_PREFIX_BYTES,
  };
  if (length === NOT_COMPRESSED) return workspace.copy(input, arena);
  const content = length === 0 ? { ...input, length } : decompressor.decompress(input, length, arena);
  if (content.length !== length) throw damaged("a buffer is shorter than it states");
  return content;
}

async function decompressAll(
  { workspace, file, decompressors }: FileContext,
  { name }: NonNullable<RecordBatch["codec"]>,
  buffers: FileRange[],
  arena: Arena,
): Promise<Span[]> {
  const decompressor = decompressors.get(name) ?? (await loadDecompressor(workspace, name));
  decompressors.set(name, decompressor);
  const staging = workspace.createArena();
  try {
    const contents: Span[] = [];
    // A large record batch is loaded a buffer at a time, so that it is not in memory twice.
    const loads = storedLength(buffers) > BATCH_BYTES ? buffers.map((buffer) => [buffer]) : [buffers];
    for (const ranges of loads) {
      for (const stored of await loadRanges(workspace, staging, file, ranges, MOST_PADDING)) {
        contents.push(decompressBuffer(workspace, decompressor, stored, arena));
        await decompressor.releaseMemory();
      }
      staging.reset();
    }
    return contents;
  } finally {
    staging.reset();
  }
}

function bodyInMemory(
  batchRows: number,
  buffers: FileRange[],
  contents: Span[],
  place: (part: Span) => Span,
): Body {
  const contentOf = new Map(buffers.map((buffer, index) => [buffer, contents[index]!]));
  return {
    batchRows,
    async slice(buffer, start, length) {
      const content = contentOf.get(buffer)!;
      checkSlice(content.length, start, length);
      return place({ address: content.address + start, length }).address;
    },
  };
}

/**
 * A small record batch is read straight into the scratch arena and used as it lies; a large one, slice by slice.
 * Compressed buffers can only be decoded whole, and wait in `arena`.
 */
export async function openBody(
  context: FileContext,
  { rowCount, codec }: RecordBatch,
  arrays: StoredArray[],
  arena: Arena,
): Promise<Body> {
  const { workspace, file } = context;
  const buffers = arrays.flatMap((array) => array.buffers);
  if (codec) {
    const contents = await decompressAll(context, codec, buffers, arena);
    const batchRows = batchRowsOf(rowCount, arrays, totalLength(contents));
    return bodyInMemory(batchRows, buffers, contents, (part) => workspace.copy(part, workspace.scratch));
  }
  const batchRows = batchRowsOf(rowCount, arrays, storedLength(buffers));
  if (batchRows >= rowCount) {
    const contents = await loadRanges(workspace, workspace.scratch, file, buffers, MOST_PADDING);
    return bodyInMemory(batchRows, buffers, contents, (part) => part);
  }
  return {
    batchRows,
    async slice(buffer, start, length) {
      checkSlice(buffer.byteLength, start, length);
      return (await loadRange(workspace, workspace.scratch, file, buffer.offset + start, length)).address;
    },
  };
}
