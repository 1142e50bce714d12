import { setImmediate as nextTurn } from "node:timers/promises";
import { type RowRange, rowsWithin, splitRows } from "../../batch/row-source.ts";
import type { Vector } from "../../batch/vector.ts";
import { Workspace } from "../../batch/workspace.ts";
import { createGenerator, shapeOf } from "../../generate/generator.ts";
import { LakeproofError } from "../../schema/error.ts";
import type { Field } from "../../schema/types.ts";
import type { Dataset, Table } from "../../spec/dataset.ts";
import { loadDataset, type Spec } from "../../spec/load.ts";
import { checkWholeNumber } from "../options.ts";
import { copyColumn } from "./batch.ts";
import type { BatchOptions, ColumnBatch, ReadOptions, Row } from "./types.ts";
import { rowsOf } from "./values.ts";

const BATCH_BYTES = 1 << 20;
/** Few enough objects at a time that they are collected young. */
const ROW_BATCH_BYTES = 1 << 16;
const LARGEST_BATCH_BYTES = 1 << 28;

type Convert<T> = (workspace: Workspace, fields: Field[], vectors: Vector[], rows: RowRange) => T;

function chooseTable({ tables }: Dataset, name: string | undefined): Table {
  const matches = tables.filter((table) => name === undefined || table.name === name);
  if (matches.length === 1) return matches[0]!;
  const names = tables.map((table) => table.name).join(", ");
  throw new LakeproofError(`Set the option table to one of the spec's tables: ${names}.`);
}

async function* convertBatches<T>(
  spec: string | Spec,
  options: BatchOptions,
  defaultBytes: number,
  convert: Convert<T>,
): AsyncGenerator<T, void> {
  const table = chooseTable(await loadDataset(spec, options), options.table);
  const { fields, sizes } = shapeOf(table);
  const batchSize = options.batchSize ?? rowsWithin(defaultBytes, sizes);
  checkWholeNumber("batchSize", batchSize, 1, rowsWithin(LARGEST_BATCH_BYTES, sizes));
  const workspace = new Workspace();
  const generator = createGenerator(workspace, table);
  for (const range of splitRows({ start: table.firstRow, count: table.rowCount }, batchSize)) {
    // A loop over promises alone would keep timers, and so many signals, from ever firing.
    await nextTurn();
    options.signal?.throwIfAborted();
    yield workspace.scratch.scoped(() => {
      const vectors = fields.map((_, column) => generator.read(column, range.start, range.count));
      return convert(workspace, fields, vectors, range);
    });
  }
}

/** A table's rows in order, as columns of typed arrays that are the caller's to keep. */
export function batches(spec: string | Spec, options: BatchOptions = {}): AsyncGenerator<ColumnBatch, void> {
  return convertBatches(spec, options, BATCH_BYTES, (workspace, fields, vectors, { start, count }) => ({
    firstRow: start,
    rowCount: count,
    fields,
    columns: fields.map((field, index) => copyColumn(workspace, field.type, vectors[index]!)),
  }));
}

/** A table's rows in order, as plain objects with exact values. */
export async function* rows(spec: string | Spec, options: ReadOptions = {}): AsyncGenerator<Row, void> {
  const convert: Convert<Row[]> = (workspace, fields, vectors, { count }) =>
    rowsOf(workspace, fields, vectors, count);
  for await (const batch of convertBatches(spec, options, ROW_BATCH_BYTES, convert)) {
    for (const row of batch) {
      options.signal?.throwIfAborted();
      yield row;
    }
  }
}
