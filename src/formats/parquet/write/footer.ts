import { orderOf } from "../../../schema/layout.ts";
import type { Field } from "../../../schema/types.ts";
import type { FileFrame } from "../../format.ts";
import { CODECS, ENCODINGS, MAGIC, PAGE_TYPES, PHYSICAL_TYPES } from "../enums.ts";
import type { ColumnChunkSummary } from "./column-chunk.ts";
import type { LeafColumn } from "./columns.ts";
import { columnIndexOf, offsetIndexOf } from "./page-index.ts";
import { pathInSchema, schemaElements } from "./schema.ts";
import type { Statistics } from "./statistics.ts";
import { binary, bool, child, createSerializer, i32, i64, list, type Struct, struct } from "./thrift.ts";

/** Readers distrust statistics unless this has the form `name version x.y.z`. It changes only with the layout. */
const CREATED_BY = "lakeproof version 1.0.0";
const FORMAT_VERSION = 2;
const TYPE_DEFINED_ORDER = struct(child(1, struct()));

interface Place {
  offset: number;
  length: number;
}

interface PlacedColumn extends ColumnChunkSummary {
  offset: number;
  columnIndex?: Place;
  offsetIndex?: Place;
}

interface RowGroup {
  rowCount: number;
  columns: PlacedColumn[];
}

function statisticsStruct(
  { type, physicalType }: LeafColumn,
  { bounds, nullCount, nanCount }: Statistics,
): Struct {
  // The deprecated pair is right only where signed comparison of the physical type is.
  const old = physicalType.endsWith("BYTE_ARRAY") || orderOf(type) === "unsigned" ? undefined : bounds;
  return struct(
    binary(1, old?.max),
    binary(2, old?.min),
    i64(3, nullCount),
    binary(5, bounds?.max),
    binary(6, bounds?.min),
    bool(7, bounds?.isMaxExact),
    bool(8, bounds?.isMinExact),
    i64(9, type.kind === "float" ? nanCount : undefined),
  );
}

function columnChunkStruct(column: LeafColumn, path: Uint8Array[], chunk: PlacedColumn): Struct {
  const hasDictionary = chunk.dictionaryLength > 0;
  const dataPageType = column.options.dataPageVersion === 1 ? PAGE_TYPES.data : PAGE_TYPES.dataV2;
  const pageCounts = chunk.pageCounts.map(([encoding, count]) => ({
    pageType: dataPageType as number,
    encoding,
    count,
  }));
  if (hasDictionary)
    pageCounts.unshift({ pageType: PAGE_TYPES.dictionary, encoding: ENCODINGS.plain, count: 1 });
  const metadata = struct(
    i32(1, PHYSICAL_TYPES[column.physicalType]),
    list(2, [...new Set([ENCODINGS.rle, ...pageCounts.map(({ encoding }) => encoding)])]),
    list(3, path),
    i32(4, CODECS[column.options.compression].id),
    i64(5, chunk.entryCount),
    i64(6, chunk.uncompressedLength),
    i64(7, chunk.byteLength),
    i64(9, chunk.offset + chunk.dictionaryLength),
    i64(11, hasDictionary ? chunk.offset : undefined),
    child(12, chunk.statistics && statisticsStruct(column, chunk.statistics)),
    list(
      13,
      pageCounts.map(({ pageType, encoding, count }) =>
        struct(i32(1, pageType), i32(2, encoding), i32(3, count)),
      ),
    ),
  );
  return struct(
    i64(2, 0),
    child(3, metadata),
    i64(4, chunk.offsetIndex?.offset),
    i32(5, chunk.offsetIndex?.length),
    i64(6, chunk.columnIndex?.offset),
    i32(7, chunk.columnIndex?.length),
  );
}

function fileMetadata(fields: Field[], columns: LeafColumn[], groups: RowGroup[]): Struct {
  const paths = columns.map(({ path }) => pathInSchema(path).map((name) => Buffer.from(name)));
  const groupStructs = groups.map(({ rowCount, columns: chunks }) =>
    struct(
      list(
        1,
        chunks.map((chunk, index) => columnChunkStruct(columns[index]!, paths[index]!, chunk)),
      ),
      i64(
        2,
        chunks.reduce((sum, chunk) => sum + chunk.uncompressedLength, 0),
      ),
      i64(3, rowCount),
      i64(5, chunks[0]!.offset),
      i64(
        6,
        chunks.reduce((sum, chunk) => sum + chunk.byteLength, 0),
      ),
    ),
  );
  return struct(
    i32(1, FORMAT_VERSION),
    list(2, schemaElements(fields, columns)),
    i64(
      3,
      groups.reduce((sum, group) => sum + group.rowCount, 0),
    ),
    list(4, groupStructs),
    binary(6, CREATED_BY),
    list(
      7,
      columns.map(() => TYPE_DEFINED_ORDER),
    ),
  );
}

/** All column indexes, all offset indexes, the metadata, its length and the magic. */
function footerOf(fields: Field[], columns: LeafColumn[], groups: RowGroup[], start: number): Uint8Array {
  const serialize = createSerializer();
  const pieces: Uint8Array[] = [];
  let offset = start;
  const append = (value: Struct): Place => {
    const bytes = serialize(value).slice();
    pieces.push(bytes);
    offset += bytes.length;
    return { offset: offset - bytes.length, length: bytes.length };
  };
  const indexed = groups.flatMap((group) => group.columns).filter((chunk) => chunk.pages);
  for (const chunk of indexed) {
    const index = columnIndexOf(chunk.pages!);
    chunk.columnIndex = index && append(index);
  }
  for (const chunk of indexed)
    chunk.offsetIndex = append(offsetIndexOf(chunk.pages!, chunk.offset + chunk.dictionaryLength));

  const length = Buffer.alloc(4);
  length.writeUint32LE(append(fileMetadata(fields, columns, groups)).length);
  return Buffer.concat([...pieces, length, Buffer.from(MAGIC)]);
}

export function startFile(fields: Field[], columns: LeafColumn[]): FileFrame<ColumnChunkSummary[]> {
  const groups: RowGroup[] = [];
  return {
    header: Buffer.from(MAGIC),
    add({ chunk, offset, summary }) {
      if (!chunk.columns?.start) groups.push({ rowCount: chunk.count, columns: [] });
      let next = offset;
      for (const column of summary) {
        groups.at(-1)!.columns.push({ ...column, offset: next });
        next += column.byteLength;
      }
    },
    footer: (offset) => footerOf(fields, columns, groups, offset),
  };
}
