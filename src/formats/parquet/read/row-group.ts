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

export const BATCH_ROWS = 1 << 14;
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

export interface EntryBatch {
  rowCount: number;
  entries: Map<Column, Entries>;
}

/** Reads some columns of a row group from front to back. Close it after use. */
export class GroupReader {
  /** The number of the next row. */
  position = 0;
  readonly #file: FileContext;
  readonly #group: RowGroup;
  readonly #columns: Column[];
  readonly #context: GroupContext;
  #readers: ColumnReader[] | undefined;
  #batchRows = 1;

  constructor(context: FileContext, group: RowGroup, columns: Column[]) {
    const { workspace, file } = context;
    const arena = workspace.createArena();
    const share = ALL_PAGES_BYTES / columns.length;
    const mostPageBytes = Math.min(Math.max(share, SMALLEST_PAGE_SHARE), LARGEST_PAGE_SHARE);
    this.#file = context;
    this.#group = group;
    this.#columns = columns;
    this.#context = {
      workspace,
      file,
      arena,
      pool: new BufferPool(arena),
      mostPageBytes,
      streams: new Set(),
    };
  }

  /** The next batch, which ends at row `end` or before. */
  async next(end: number): Promise<EntryBatch> {
    const readers = this.#readers ?? (await this.#open());
    const rowCount = await bufferAll(readers, Math.min(end - this.position, this.#batchRows));
    this.position += rowCount;
    for (const codec of this.#file.codecs.values()) await codec.releaseMemory();
    const isLast = this.position === this.#group.rowCount;
    const entries = new Map<Column, Entries>();
    for (const reader of readers) entries.set(reader.column, takeFrom(reader, rowCount, isLast));
    return { rowCount, entries };
  }

  /** For columns outside lists, whose pages state how many rows they hold. */
  async skipTo(row: number): Promise<void> {
    for (const reader of this.#readers ?? (await this.#open())) {
      await reader.skip(row - this.position, this.#batchRows).catch((error) => {
        throw inColumn(reader.column.path.join("."), error);
      });
    }
    this.position = row;
  }

  async close(): Promise<void> {
    this.#context.arena.reset();
    for (const stream of this.#context.streams) await stream.close();
  }

  async #open(): Promise<ColumnReader[]> {
    const { file, codecs, unstatedBytes } = this.#file;
    const chunks = this.#columns.map((column) => this.#group.chunkOf(column));
    for (const chunk of chunks)
      chunk.byteLength = Math.min(chunk.byteLength + unstatedBytes, file.size - chunk.offset);
    this.#batchRows = batchRowsOf(this.#group.rowCount, this.#columns, chunks);
    this.#readers = await openColumns(this.#context, codecs, this.#columns, chunks);
    return this.#readers;
  }
}

/** The entries of these columns, a batch of rows at a time. */
export async function* readEntries(
  context: FileContext,
  group: RowGroup,
  columns: Column[],
): AsyncGenerator<EntryBatch> {
  const reader = new GroupReader(context, group, columns);
  try {
    while (reader.position < group.rowCount) yield await reader.next(group.rowCount);
  } finally {
    await reader.close();
  }
}
