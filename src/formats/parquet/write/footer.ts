import { sumBy } from "../../../base/sum.ts";
import type { ParquetOptions } from "../../../schema/parquet-options.ts";
import { typeName } from "../../../schema/type-syntax.ts";
import type { FileRange } from "../../../storage/input-file.ts";
import type { FileFrame } from "../../format.ts";
import { CODECS, ENCODINGS, exactTypeKey, MAGIC, PHYSICAL_TYPES, TYPE_DEFINED_ORDER } from "../enums.ts";
import type { ColumnChunkSummary } from "./column-chunk.ts";
import type { LeafColumn } from "./columns.ts";
import { writeOffsetIndex } from "./page-index.ts";
import { serializeSchema } from "./schema.ts";
import { leafPathsOf, type SchemaNode } from "./schema-tree.ts";
import { writeStatistics } from "./statistics.ts";
import { ThriftWriter } from "./thrift.ts";

/** Readers distrust statistics unless this has the form `name version x.y.z`. It changes only with the layout. */
const CREATED_BY = "lakeproof version 1.0.0";
const FORMAT_VERSION = 2;

/** What all files of one writer have in common. */
export interface FileSettings {
  tree: SchemaNode[];
  columns: LeafColumn[];
  options: ParquetOptions;
  arrowSchema?: string;
  /** The column chunks of a row group without rows. */
  emptyChunks(): ColumnChunkSummary[];
}

interface PlacedColumn {
  chunk: ColumnChunkSummary;
  offset: number;
  bloomFilter?: FileRange;
  columnIndex?: FileRange;
  offsetIndex?: FileRange;
}

interface RowGroup {
  rowCount: number;
  columns: PlacedColumn[];
}

function writeColumnChunk(
  thrift: ThriftWriter,
  column: LeafColumn,
  path: Uint8Array[],
  placed: PlacedColumn,
): void {
  const { chunk, offset, bloomFilter, columnIndex, offsetIndex } = placed;
  const encodings = new Set([ENCODINGS.rle, ...chunk.pageCounts.map(({ encoding }) => encoding)]);
  thrift.i64(2, 0).begin(3).i32(1, PHYSICAL_TYPES[column.physicalType]);
  thrift
    .list(2, "i32", [...encodings])
    .list(3, "binary", path)
    .i32(4, CODECS[column.options.compression].id);
  thrift.i64(5, chunk.entryCount).i64(6, chunk.uncompressedLength).i64(7, chunk.byteLength);
  thrift.i64(9, offset + chunk.dictionaryLength).i64(11, chunk.dictionaryLength > 0 ? offset : undefined);
  if (chunk.statistics) writeStatistics(thrift, 12, column, chunk.statistics);
  if (column.options.writeEncodingStats !== false) {
    thrift.structs(13, chunk.pageCounts, ({ pageType, encoding, count }) =>
      thrift.i32(1, pageType).i32(2, encoding).i32(3, count),
    );
  }
  thrift.i64(14, bloomFilter?.offset).i32(15, bloomFilter?.byteLength);
  thrift.end().i64(4, offsetIndex?.offset).i32(5, offsetIndex?.byteLength);
  thrift.i64(6, columnIndex?.offset).i32(7, columnIndex?.byteLength);
}

function writeRowGroup(
  thrift: ThriftWriter,
  columns: LeafColumn[],
  paths: Uint8Array[][],
  group: RowGroup,
): void {
  const chunks = group.columns;
  const uncompressedLength = sumBy(chunks, ({ chunk }) => chunk.uncompressedLength);
  const byteLength = sumBy(chunks, ({ chunk }) => chunk.byteLength);
  thrift.structs(1, chunks, (placed, index) =>
    writeColumnChunk(thrift, columns[index]!, paths[index]!, placed),
  );
  thrift.i64(2, uncompressedLength).i64(3, group.rowCount).i64(5, chunks[0]!.offset).i64(6, byteLength);
}

function writeKeyValues(thrift: ThriftWriter, { columns, arrowSchema }: FileSettings): void {
  // INT96 states no unit, and a duration has no annotation.
  const entries = columns.flatMap(({ physicalType, type }, index): [string, string][] =>
    physicalType === "INT96" || type.kind === "duration" ? [[exactTypeKey(index), typeName(type)]] : [],
  );
  if (arrowSchema) entries.push(["ARROW:schema", arrowSchema]);
  if (entries.length > 0)
    thrift.structs(5, entries, ([key, value]) => thrift.string(1, key).string(2, value));
}

/** The column chunks lie back to back from `start` on, and then their Bloom filters. */
function placeColumns(chunks: ColumnChunkSummary[], start: number): PlacedColumn[] {
  let offset = start;
  let filterOffset = start + sumBy(chunks, ({ byteLength }) => byteLength);
  return chunks.map((chunk) => {
    const byteLength = chunk.bloomFilterLength;
    const placed = {
      chunk,
      offset,
      bloomFilter: byteLength > 0 ? { offset: filterOffset, byteLength } : undefined,
    };
    offset += chunk.byteLength;
    filterOffset += byteLength;
    return placed;
  });
}

/** All column indexes and then all offset indexes, from `start` on. Tells each chunk where its own lie. */
function placePageIndexes(thrift: ThriftWriter, groups: RowGroup[], start: number): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  let offset = start;
  const place = (bytes: Uint8Array): FileRange => {
    pieces.push(bytes);
    offset += bytes.length;
    return { offset: offset - bytes.length, byteLength: bytes.length };
  };
  const indexed = groups.flatMap((group) => group.columns.filter(({ chunk }) => chunk.pageIndex));
  for (const placed of indexed) {
    const { columnIndex } = placed.chunk.pageIndex!;
    placed.columnIndex = columnIndex && place(columnIndex);
  }
  for (const placed of indexed) {
    writeOffsetIndex(thrift, placed.chunk.pageIndex!, placed.offset + placed.chunk.dictionaryLength);
    placed.offsetIndex = place(thrift.finish().slice());
  }
  return pieces;
}

/** Gives a function that starts a file. */
export function frameMaker(settings: FileSettings): () => FileFrame<ColumnChunkSummary[]> {
  const { tree, columns, options } = settings;
  const { emptyRowGroups = "none" } = options;
  const thrift = new ThriftWriter();
  // Every thread has a writer, but only one of them makes footers.
  let schema: Uint8Array[] | undefined;
  let paths: Uint8Array[][] | undefined;
  const hasPageIndex = columns.some(({ options }) => options.writePageIndex);
  // Column orders came with the current fields for bounds, and a column index depends on them.
  const hasOrders = hasPageIndex || columns.some((column) => column.options.boundFields !== "deprecated");
  const emptyGroupAt = (offset: number): RowGroup => ({
    rowCount: 0,
    columns: placeColumns(settings.emptyChunks(), offset),
  });
  return () => {
    // A row group takes a tenth of the memory once it is serialised, which must wait for its page indexes' places.
    const pending: RowGroup[] = [];
    const serialized: Uint8Array[] = [];
    let rowCount = 0;
    const serializePending = (): void => {
      paths ??= leafPathsOf(tree);
      for (const group of pending.splice(0)) {
        writeRowGroup(thrift, columns, paths, group);
        serialized.push(thrift.finish().slice());
        rowCount += group.rowCount;
      }
    };
    return {
      header: Buffer.from(MAGIC),
      add({ chunk: rows, offset, summary }) {
        if (!rows.columns?.start) {
          const isFirst = pending.length + serialized.length === 0;
          if (emptyRowGroups === (isFirst ? "first" : "middle")) pending.push(emptyGroupAt(offset));
          pending.push({ rowCount: rows.count, columns: [] });
        }
        const placed = pending.at(-1)!.columns;
        for (const column of placeColumns(summary, offset)) placed.push(column);
        if (placed.length === columns.length && !hasPageIndex) serializePending();
      },
      footer(offset) {
        const isEmpty = pending.length + serialized.length === 0;
        if (emptyRowGroups === "last" || (emptyRowGroups !== "none" && isEmpty))
          pending.push(emptyGroupAt(offset));
        const indexes = placePageIndexes(thrift, pending, offset);
        serializePending();
        schema ??= serializeSchema(thrift, tree, columns, options.annotations);
        thrift.i32(1, FORMAT_VERSION).finishedStructs(2, schema);
        thrift.i64(3, rowCount).finishedStructs(4, serialized);
        writeKeyValues(thrift, settings);
        thrift.string(6, CREATED_BY);
        if (hasOrders) thrift.structs(7, columns, () => thrift.begin(TYPE_DEFINED_ORDER).end());
        const metadata = thrift.finish();
        const length = Buffer.alloc(4);
        length.writeUint32LE(metadata.length);
        return Buffer.concat([...indexes, metadata, length, Buffer.from(MAGIC)]);
      },
    };
  };
}
