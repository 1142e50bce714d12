import { setImmediate as nextTurn } from "node:timers/promises";
import { copyColumn } from "../batch/plain/columns.ts";
import { rowsOf } from "../batch/plain/rows.ts";
import type { ColumnBatch, Row } from "../batch/plain/types.ts";
import { splitRows } from "../batch/row-range.ts";
import { rowsWithin, widened } from "../batch/row-source.ts";
import type { Batch } from "../batch/vector.ts";
import { slicesWithin } from "../batch/weigh.ts";
import { Workspace } from "../batch/workspace.ts";
import { createGenerator, shapeOf } from "../generate/generator.ts";
import { describeNotes } from "../scan/notes.ts";
import { openScan } from "../scan/open-scan.ts";
import type { ScanOptions } from "../scan/options.ts";
import { readHere } from "../scan/read-here.ts";
import type { Field } from "../schema/types.ts";
import type { Spec } from "../spec/load.ts";
import { loadTable, type TableChoice } from "../spec/load-table.ts";
import { checkWholeNumber } from "../threads/options.ts";
import { REGISTRIES } from "./connectors.ts";

const BATCH_BYTES = 1 << 20;
/** Small batches let the garbage collector free row objects cheaply, in its young generation. */
const ROW_BATCH_BYTES = 1 << 16;
const ROW_BATCH_COLUMN_BYTES = 1 << 9;
const LARGEST_BATCH_BYTES = 1 << 28;

export interface ReadOptions extends TableChoice {
  /** Stops the iteration, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface BatchOptions extends ReadOptions {
  /** Rows in each batch but the last. By default, about a megabyte's worth, and more in a table of many columns. */
  batchSize?: number;
}

export interface ReadRowsOptions extends ScanOptions {
  /** Told what was not read, and other remarks on the input, once the iteration ends. */
  onNote?: (note: string) => void;
}

/** What an iteration makes of each batch. */
interface Conversion<T> {
  /** The bytes of a batch with so many columns. */
  budget(columnCount: number): number;
  convert(workspace: Workspace, fields: Field[], batch: Batch, firstRow: number): T;
}

const TO_COLUMNS: Conversion<ColumnBatch> = {
  budget: (columnCount) => widened(BATCH_BYTES, columnCount),
  convert: (workspace, fields, { rowCount, columns }, firstRow) => ({
    firstRow,
    rowCount,
    fields,
    columns: fields.map((field, index) => copyColumn(workspace, field.type, columns[index]!)),
  }),
};

const TO_ROWS: Conversion<Row[]> = {
  budget: (columnCount) => widened(ROW_BATCH_BYTES, columnCount, ROW_BATCH_COLUMN_BYTES),
  convert: (workspace, fields, { rowCount, columns }) => rowsOf(workspace, fields, columns, rowCount),
};

async function* generated<T>(
  spec: string | Spec,
  options: BatchOptions,
  { budget, convert }: Conversion<T>,
): AsyncGenerator<T, void> {
  const table = await loadTable(spec, options);
  const { fields, sizes } = shapeOf(table);
  const batchSize = options.batchSize ?? rowsWithin(budget(fields.length), sizes);
  checkWholeNumber("batchSize", batchSize, 1, rowsWithin(LARGEST_BATCH_BYTES, sizes));
  const workspace = new Workspace();
  const generator = createGenerator(workspace, table);
  for (const range of splitRows({ start: table.firstRow, count: table.rowCount }, batchSize)) {
    // A loop over promises alone would keep timers, and so many signals, from ever firing.
    await nextTurn();
    options.signal?.throwIfAborted();
    yield workspace.scratch.scoped(() => {
      const columns = fields.map((_, column) => generator.read(column, range.start, range.count));
      return convert(workspace, fields, { rowCount: range.count, columns }, range.start);
    });
  }
}

async function* scanned<T>(
  place: string,
  options: ReadRowsOptions,
  { budget, convert }: Conversion<T>,
): AsyncGenerator<T, void> {
  const { pool, plan, close } = await openScan(REGISTRIES, place, { ...options, threads: 1 });
  const { workspace } = pool;
  let rowsDone = 0;
  try {
    for await (const batch of readHere(pool.contextFor(), plan)) {
      for (const slice of slicesWithin(workspace, batch, budget(batch.columns.length))) {
        options.signal?.throwIfAborted();
        yield workspace.scratch.scoped(() => convert(workspace, plan.scan.fields, slice, rowsDone));
        rowsDone += slice.rowCount;
      }
    }
  } finally {
    await close();
    for (const note of describeNotes(plan.notes)) options.onNote?.(note);
  }
}

async function* rowByRow(groups: AsyncIterable<Row[]>, signal?: AbortSignal): AsyncGenerator<Row, void> {
  for await (const group of groups) {
    for (const row of group) {
      signal?.throwIfAborted();
      yield row;
    }
  }
}

/** A table's rows in order, as columns of typed arrays that are the caller's to keep. */
export function batches(spec: string | Spec, options: BatchOptions = {}): AsyncGenerator<ColumnBatch, void> {
  return generated(spec, options, TO_COLUMNS);
}

/** A table's rows in order, as plain objects with exact values. */
export function rows(spec: string | Spec, options: ReadOptions = {}): AsyncGenerator<Row, void> {
  return rowByRow(generated(spec, options, TO_ROWS), options.signal);
}

/** The rows of a file or a folder in order, as columns of typed arrays that are the caller's to keep. */
export function readBatches(place: string, options: ReadRowsOptions = {}): AsyncGenerator<ColumnBatch, void> {
  return scanned(place, options, TO_COLUMNS);
}

/** The rows of a file or a folder in order, as plain objects with exact values. */
export function readRows(place: string, options: ReadRowsOptions = {}): AsyncGenerator<Row, void> {
  return rowByRow(scanned(place, options, TO_ROWS), options.signal);
}
