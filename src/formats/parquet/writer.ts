import type { Span } from "../../batch/arena.ts";
import { type RowRange, splitRows } from "../../batch/row-range.ts";
import { type RowSource, rowsWithin } from "../../batch/row-source.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { loadCompressors } from "../../codecs/compressor.ts";
import { DEFAULT_PAGE_OPTIONS, type ParquetOptions } from "../../schema/parquet-options.ts";
import type { Field } from "../../schema/types.ts";
import type { EncodedChunk, FormatWriter, WriteSettings } from "../format.ts";
import { CODECS } from "./enums.ts";
import { checkOptions } from "./write/check-options.ts";
import {
  type ColumnChunkSummary,
  ColumnChunkWriter,
  emptyChunk,
  type LastPageHints,
} from "./write/column-chunk.ts";
import { describeColumns, hasBloomFilter, inRowGroup, type LeafColumn } from "./write/columns.ts";
import { type FileSettings, frameMaker } from "./write/footer.ts";
import { framed } from "./write/page-codecs.ts";
import { PageMaker } from "./write/pages.ts";
import { planChunks, rowGroupRows } from "./write/plan.ts";
import { schemaTreeOf, withIds } from "./write/schema-tree.ts";
import { ThriftWriter } from "./write/thrift.ts";

/** A leaf's values are made and encoded this many bytes at a time, while they are in the processor's cache. */
const BATCH_BYTES_PER_LEAF = 1 << 19;
const MOST_BATCH_BYTES = 1 << 22;
/** A page is held several times over while it is made. */
const LARGEST_PAGE = 1 << 24;

/** No page is larger than its batch, so a page size above the default makes batches larger. */
function batchBytesOf(leaves: LeafColumn[]): number {
  const pageSize = leaves.reduce((most, leaf) => Math.max(most, leaf.options.pageSize), 0);
  return pageSize > DEFAULT_PAGE_OPTIONS.pageSize
    ? Math.min(pageSize * leaves.length, LARGEST_PAGE)
    : Math.min(BATCH_BYTES_PER_LEAF * leaves.length, MOST_BATCH_BYTES);
}

async function loadPageMakers(
  workspace: Workspace,
  leaves: LeafColumn[],
): Promise<(leaf: LeafColumn) => PageMaker> {
  const tools = { workspace, thrift: new ThriftWriter() };
  const codecs = [...new Set(leaves.map((leaf) => leaf.options.compression))];
  const streams = await Promise.all(codecs.map((codec) => loadCompressors(workspace, CODECS[codec].name)));
  const zlib = leaves.some((leaf) => leaf.options.writePageChecksums) ? await import("node:zlib") : undefined;
  return (leaf) => {
    const { options } = leaf;
    const startStream = framed(workspace, options, streams[codecs.indexOf(options.compression)]!);
    return new PageMaker(tools, leaf, startStream, options.writePageChecksums ? zlib?.crc32 : undefined);
  };
}

async function loadFileSettings(
  workspace: Workspace,
  fields: Field[],
  columns: LeafColumn[],
  options: ParquetOptions,
): Promise<FileSettings> {
  const { arrowSchema: form = "none", fieldIds } = options;
  const stated = withIds(fields, fieldIds);
  return {
    tree: schemaTreeOf(stated, options),
    columns,
    options,
    arrowSchema:
      form === "none" ? undefined : (await import("./write/arrow-schema.ts")).encodeArrowSchema(stated, form),
    emptyChunks: () => columns.map((column) => emptyChunk(workspace, column)),
  };
}

export async function createWriter(
  workspace: Workspace,
  { fields, sizes, options }: WriteSettings,
): Promise<FormatWriter<ColumnChunkSummary[]>> {
  const parquet = options.parquet ?? {};
  const columns = describeColumns(fields, parquet).map((leaves, index) =>
    sizes[index]!.hasDoubledRows ? leaves.map((leaf) => ({ ...leaf, hasDoubledRows: true })) : leaves,
  );
  const allLeaves = columns.flat();
  checkOptions(allLeaves);
  const pageMakerOf = await loadPageMakers(workspace, allLeaves);
  const hasFilters = allLeaves.some(hasBloomFilter);
  const groupRows = rowGroupRows(sizes, hasFilters, parquet.rowGroupSize);
  const dictionaries = workspace.createArena();

  // Taking the first page for stored spares a very large one a copy.
  const hints = columns.map((leaves) =>
    leaves.map((): LastPageHints => ({ isStored: true, isVerbatim: false })),
  );

  function encodeColumn(
    rows: RowSource,
    range: RowRange,
    index: number,
    encoded: EncodedChunk<ColumnChunkSummary[]>,
    filters: Span[],
  ): void {
    const { scratch, output } = workspace;
    const leaves = columns[index]!;
    const writers = leaves.map(
      (leaf, position) =>
        new ColumnChunkWriter(
          workspace,
          dictionaries,
          inRowGroup(leaf, Math.floor(range.start / groupRows)),
          pageMakerOf(leaf),
          hints[index]![position]!,
          range.count,
        ),
    );
    const batchRows = rowsWithin(batchBytesOf(leaves), [sizes[index]!]);
    const evenRows = Math.ceil(range.count / Math.ceil(range.count / batchRows));
    for (const { start, count } of splitRows(range, evenRows)) {
      const read = () => rows.readCoded?.(index, start, count) ?? rows.read(index, start, count);
      scratch.scoped(() => {
        const vector = hints[index]!.every((leaf) => leaf.isVerbatim)
          ? scratch.divertTo(output, read)
          : read();
        for (const writer of writers) writer.add(vector);
      });
    }
    for (const writer of writers) encoded.summary.push(writer.finish(encoded.spans, filters));
  }

  return {
    extension: ".parquet",
    planChunks: (rows) => (hasFilters ? splitRows(rows, groupRows) : planChunks(sizes, rows, groupRows)),
    encode(rows, chunk) {
      const { start, count } = chunk.columns ?? { start: 0, count: fields.length };
      const encoded: EncodedChunk<ColumnChunkSummary[]> = { spans: [], summary: [] };
      const filters: Span[] = [];
      for (let index = start; index < start + count; index++)
        dictionaries.scoped(() => encodeColumn(rows, chunk, index, encoded, filters));
      for (const span of filters) encoded.spans.push(span);
      return encoded;
    },
    startFile: frameMaker(await loadFileSettings(workspace, fields, allLeaves, parquet)),
  };
}
