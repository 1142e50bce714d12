import { unsupported } from "../../../base/error.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { widthOf } from "../../../schema/layout.ts";
import type { InputFile } from "../../../storage/input-file.ts";
import { damaged, inColumn } from "../../damaged.ts";
import { BufferPool } from "./buffer-pool.ts";
import { type GroupContext, openChunks } from "./chunk-input.ts";
import { loadPageCodec, type PageCodec } from "./codecs.ts";
import { ColumnReader, type Entries } from "./column-reader.ts";
import type { ColumnChunk, RowGroup } from "./footer.ts";
import { PageSource } from "./pages.ts";
import type { Column } from "./schema.ts";

const BATCH_ROWS = 1 << 14;
const BATCH_BYTES = 1 << 23;
/** All columns together stop loading pages here, which caps a batch whose rows are far above the average. */
const BUFFERED_BYTES = 1 << 25;
/** A page above its column's share of this is streamed. A stream takes about as much as the smallest share. */
const ALL_PAGES_BYTES = 1 << 26;
const SMALLEST_PAGE_SHARE = 1 << 21;
const LARGEST_PAGE_SHARE = 1 << 24;
const COLUMNS_AT_ONCE = 16;

/** What the row groups of one file share. */
export interface FileContext {
  workspace: Workspace;
  file: InputFile;
  codecs: Map<number, PageCodec>;
  /** How much longer than stated a chunk may be. */
  unstatedBytes: number;
}

/** A power of two, since pages often hold such a number of rows and then no batch spans two of them. */
function batchRowsOf(rowCount: number, columns: Column[], chunks: ColumnChunk[]): number {
  const bytes = columns.reduce((sum, { type }, index) => {
    const { uncompressedLength, entryCount } = chunks[index]!;
    return sum + Math.max(uncompressedLength, entryCount * (widthOf(type) ?? 4));
  }, 0);
  const rows = Math.max(1, Math.min((BATCH_BYTES * rowCount) / bytes, BATCH_ROWS));
  return 1 << (31 - Math.clz32(rows));
}

async function openColumns(
  context: GroupContext,
  codecs: FileContext["codecs"],
  columns: Column[],
  chunks: ColumnChunk[],
): Promise<ColumnReader[]> {
  for (let index = 0; index < chunks.length; index++) {
    const { codec, obstacle } = chunks[index]!;
    if (obstacle) throw inColumn(columns[index]!.path.join("."), unsupported(obstacle));
    if (!codecs.has(codec)) codecs.set(codec, await loadPageCodec(context.workspace, codec));
  }
  const inputs = await openChunks(context, chunks);
  return chunks.map((chunk, index) => {
    const source = new PageSource(context, columns[index]!, chunk, inputs[index]!, codecs.get(chunk.codec)!);
    return new ColumnReader(context, columns[index]!, source, chunk.entryCount);
  });
}

function bufferIfLoaded(reader: ColumnReader, wanted: number, byteLimit: number): number | undefined {
  try {
    return reader.bufferIfLoaded(wanted, byteLimit);
  } catch (error) {
    throw inColumn(reader.column.path.join("."), error);
  }
}

/** Several columns load at once, for remote files. None is left loading into freed memory when another fails. */
async function bufferAll(readers: ColumnReader[], wanted: number): Promise<number> {
  const byteLimit = BUFFERED_BYTES / readers.length;
  let rows = wanted;
  for (let start = 0; start < readers.length; start += COLUMNS_AT_ONCE) {
    const asked = rows;
    const waiting: ColumnReader[] = [];
    for (const reader of readers.slice(start, start + COLUMNS_AT_ONCE)) {
      const loaded = bufferIfLoaded(reader, asked, byteLimit);
      if (loaded === undefined) waiting.push(reader);
      else rows = Math.min(rows, loaded);
    }
    if (waiting.length === 0) continue;
    const results = await Promise.allSettled(waiting.map((reader) => reader.buffer(asked, byteLimit)));
    for (const [index, result] of results.entries()) {
      if (result.status === "rejected") throw inColumn(waiting[index]!.column.path.join("."), result.reason);
      rows = Math.min(rows, result.value);
    }
  }
  return rows;
}

function takeFrom(reader: ColumnReader, rowCount: number, isLast: boolean): Entries {
  try {
    const entries = reader.take(rowCount);
    if (isLast && !reader.isExhausted) throw damaged("the column has more rows than its row group");
    return entries;
  } catch (error) {
    throw inColumn(reader.column.path.join("."), error);
  }
}

/** The entries of these columns, a batch of rows at a time. */
export async function* readEntries(
  { workspace, file, codecs, unstatedBytes }: FileContext,
  group: RowGroup,
  columns: Column[],
): AsyncGenerator<{ rowCount: number; entries: Map<Column, Entries> }> {
  if (group.rowCount === 0) return;
  const arena = workspace.createArena();
  const share = ALL_PAGES_BYTES / columns.length;
  const mostPageBytes = Math.min(Math.max(share, SMALLEST_PAGE_SHARE), LARGEST_PAGE_SHARE);
  const pool = new BufferPool(arena);
  const context: GroupContext = { workspace, file, arena, pool, mostPageBytes, streams: new Set() };
  try {
    const chunks = columns.map((column) => group.chunkOf(column));
    for (const chunk of chunks)
      chunk.byteLength = Math.min(chunk.byteLength + unstatedBytes, file.size - chunk.offset);
    const readers = await openColumns(context, codecs, columns, chunks);
    const batchRows = batchRowsOf(group.rowCount, columns, chunks);
    for (let left = group.rowCount; left > 0; ) {
      const rowCount = await bufferAll(readers, Math.min(left, batchRows));
      left -= rowCount;
      for (const codec of codecs.values()) await codec.releaseMemory();
      const entries = new Map<Column, Entries>();
      for (const reader of readers) entries.set(reader.column, takeFrom(reader, rowCount, left === 0));
      yield { rowCount, entries };
    }
  } finally {
    arena.reset();
    for (const stream of context.streams) await stream.close();
  }
}
