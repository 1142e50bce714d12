import { badSpec, unsupported } from "../../base/error.ts";
import { type RowRange, splitRows } from "../../batch/row-range.ts";
import { type ColumnSize, type RowSource, rowsWithin, typicalRowBytes } from "../../batch/row-source.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { loadCompressors } from "../../codecs/compressor.ts";
import type { OptionsOf } from "../../schema/writer-options.ts";
import type { FormatWriter, WriteSettings } from "../format.ts";
import { CODECS, DEFAULT_BLOCK_BYTES } from "./enums.ts";
import { ColumnWriter, type EncodedColumn } from "./write/column-writer.ts";
import type { EncoderContext } from "./write/encoder.ts";
import { type Column, describeColumns } from "./write/schema.ts";
import { NO_VALUES } from "./write/statistics.ts";
import { DictionaryOverflow } from "./write/strings.ts";
import { assembleStripe, type StripeSummary } from "./write/stripe.ts";
import { type FileSettings, frameMaker } from "./write/tail.ts";
import { WriterZone } from "./write/writer-zone.ts";

const DEFAULT_ROW_INDEX_STRIDE = 10_000;
/** A thread holds a stripe whole, so small ones keep memory low and every thread busy. */
const DEFAULT_STRIPE_BYTES = 1 << 24;
/** Each column of a stripe has its own streams, index and statistics, so very wide tables get larger stripes. */
const WIDE_STRIPE_BYTES = 1 << 25;
const WIDE_COLUMN_COUNT = 1000;
const MOST_DEFAULT_STRIPE_ROWS = 1 << 20;
const MOST_STRIPE_BYTES = 1 << 29;
/** A column's values are made and encoded at most this many bytes at a time. */
const BATCH_BYTES = 1 << 20;

function stripeRowsOf(sizes: ColumnSize[], stride: number, wanted?: number): number {
  if (wanted !== undefined) return wanted;
  const bytes = sizes.length < WIDE_COLUMN_COUNT ? DEFAULT_STRIPE_BYTES : WIDE_STRIPE_BYTES;
  const rows = Math.min(rowsWithin(bytes, sizes), MOST_DEFAULT_STRIPE_ROWS);
  return stride > 0 && rows > stride ? rows - (rows % stride) : rows;
}

function checkStripeFits(sizes: ColumnSize[], rowCount: number): void {
  const rowBytes = typicalRowBytes(sizes);
  const most = Math.max(Math.floor(MOST_STRIPE_BYTES / rowBytes), 1);
  if (rowCount <= most) return;
  throw unsupported(
    `An ORC stripe of ${rowCount} such rows would take over ${MOST_STRIPE_BYTES >> 20} MB of memory. ` +
      `Lower "stripeSize", which counts rows, to ${most} or less.`,
  );
}

function checkOptions(options: OptionsOf<"orc">): void {
  const refuse = (key: string, what: string): never => {
    throw badSpec(`ORC's "${key}" has no effect without ${what}.`);
  };
  if (options.compression === "none" && options.compressionBlockSize !== undefined)
    refuse("compressionBlockSize", "compression. Remove it, or choose a codec");
  if (options.writeBloomFilter && options.rowIndexStride === 0)
    refuse("writeBloomFilter", 'a row index. Remove it, or raise "rowIndexStride"');
  if (options.forceDictionary && options.useDictionary === false)
    refuse("forceDictionary", '"useDictionary". Remove one of them');
}

async function loadSettings(workspace: Workspace, options: OptionsOf<"orc">): Promise<FileSettings> {
  const { compression = "snappy", rowIndexStride = DEFAULT_ROW_INDEX_STRIDE, compressionBlockSize } = options;
  const startCompressor =
    compression === "none" ? undefined : await loadCompressors(workspace, CODECS[compression]);
  return {
    workspace,
    compression,
    startCompressor,
    blockSize: compressionBlockSize ?? DEFAULT_BLOCK_BYTES,
    rowIndexStride,
    integerRuns: options.integerRuns,
    writeCalendar: options.writeCalendar ?? true,
  };
}

export async function createWriter(
  workspace: Workspace,
  { fields, sizes, options }: WriteSettings,
): Promise<FormatWriter<StripeSummary>> {
  const { orc = {} } = options;
  checkOptions(orc);
  const columns = describeColumns(fields);
  const root = columns[0]!;
  const settings = await loadSettings(workspace, orc);
  const stripeRows = stripeRowsOf(sizes, settings.rowIndexStride, orc.stripeSize);
  const dictionaries = workspace.createArena();
  const zone = orc.writerTimezone === undefined ? undefined : new WriterZone(workspace, orc.writerTimezone);

  function writeColumn(
    context: EncoderContext,
    rows: RowSource,
    groups: RowRange[],
    index: number,
  ): EncodedColumn[] {
    const writer = new ColumnWriter(context, root.children[index]!);
    const batchRows = rowsWithin(BATCH_BYTES, [sizes[index]!]);
    for (const group of groups) {
      writer.startGroup();
      for (const { start, count } of splitRows(group, batchRows)) {
        workspace.scratch.scoped(() => writer.add(rows.read(index, start, count), count));
      }
    }
    return workspace.scratch.scoped(() => writer.finish());
  }

  /** Starts over, without its dictionary, whenever a leaf outgrows one. */
  function encodeColumn(
    rows: RowSource,
    groups: RowRange[],
    rowCount: number,
    index: number,
  ): EncodedColumn[] {
    const outgrown = new Set<Column>();
    const mayUseDictionary = (column: Column) => orc.useDictionary !== false && !outgrown.has(column);
    const bloomFilterRows = orc.writeBloomFilter ? groups[0]!.count : undefined;
    const { forceDictionary } = orc;
    const context = {
      dictionaries,
      rowCount,
      mayUseDictionary,
      forceDictionary,
      bloomFilterRows,
      zone,
      ...settings,
    };
    const mark = workspace.output.mark();
    for (;;) {
      try {
        return dictionaries.scoped(() => writeColumn(context, rows, groups, index));
      } catch (error) {
        if (!(error instanceof DictionaryOverflow)) throw error;
        outgrown.add(error.column);
        workspace.output.release(mark);
      }
    }
  }

  return {
    extension: ".orc",
    planChunks(rows) {
      checkStripeFits(sizes, Math.min(stripeRows, rows.count));
      return splitRows(rows, stripeRows);
    },
    encode(rows, chunk) {
      const groups = [...splitRows(chunk, settings.rowIndexStride || chunk.count)];
      const encodedRoot: EncodedColumn = {
        column: root,
        encoding: "DIRECT",
        streams: [],
        groups: groups.map(({ count }) => ({ ...NO_VALUES, valueCount: count })),
      };
      const encoded = fields.flatMap((_, index) => encodeColumn(rows, groups, chunk.count, index));
      return assembleStripe(settings, [encodedRoot, ...encoded], settings.rowIndexStride > 0, zone?.name);
    },
    startFile: frameMaker(settings, columns),
  };
}
