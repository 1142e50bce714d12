import { badSpec, unsupported } from "../../../base/error.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { createDifference, type Side } from "../../../generate/changes/difference.ts";
import { createChangeModel } from "../../../generate/changes/model.ts";
import { shapeOf } from "../../../generate/generator.ts";
import { countsOf } from "../../../spec/changes/timeline.ts";
import type { ChangingTable } from "../../../spec/changes/views.ts";
import type { History } from "../../../spec/dataset.ts";
import { deletesByPosition, keepsRowIds, writeModeOf } from "../../../spec/history/batches.ts";
import { appendedRows } from "../../../spec/history/snapshots.ts";
import { recipeOf } from "../../../threads/recipe.ts";
import { batchName } from "../../../write/parts.ts";
import { type RowPlan, selectColumns, type TablePlan } from "../../../write/row-plan.ts";
import type { FirstNumbers } from "../catalog/catalog.ts";
import { type BatchRows, LINEAGE_FIELDS } from "./batch-rows.ts";
import { appendLayout, type DataLayout, dataLayoutOf } from "./settings.ts";

/** The commit holds about a kilobyte for each. */
export const MOST_DELETE_FILES = 250_000;
const LINEAGE_SIZE = { typical: 8, largest: 8 };

/** Rows that one snapshot adds to files of one kind. */
export interface FileSet {
  /** The snapshot's place in the history. */
  append: number;
  /** The start of the files' names. */
  name: string;
  layout: DataLayout;
  /** Set if they are equality deletes. */
  equalityIds?: number[];
  /** Set if later batches delete some of the rows by their positions. */
  deletedLater?: BatchRows;
}

export function tooManyDeleteFilesError(table: string): Error {
  return unsupported(
    `${table} would have more than ${MOST_DELETE_FILES} delete files, one for each data file in each later batch. Ask for fewer batches, partitions or files, or choose "equality-deletes".`,
  );
}

/** The checks that need no row. */
export function checkBatches({ name, changes: { timeline } }: ChangingTable, history: History): void {
  const reserved = LINEAGE_FIELDS.map((field) => field.name);
  const clash = history.schemas.flat().find((field) => reserved.includes(field.name));
  if (clash && keepsRowIds(history, timeline))
    throw badSpec(`Iceberg's row lineage has its own column ${clash.name}. Rename the column of ${name}.`);
  if (!deletesByPosition(history, timeline)) return;
  const { events, inserts } = countsOf(timeline);
  const batches = history.appends.length - 1;
  if (batches * Math.min((batches + 1) / 2, events - inserts) > MOST_DELETE_FILES)
    throw tooManyDeleteFilesError(name);
}

function planRows(setup: BatchRows, hasLineage: boolean): RowPlan {
  const { name, seed, writerOptions } = setup.table;
  const shape = shapeOf(setup.table);
  const lineage = hasLineage ? LINEAGE_FIELDS : [];
  const fields = [...shape.fields, ...lineage];
  return {
    name,
    seed,
    // Readers apply no name mapping to lineage columns or to delete files.
    writerOptions:
      hasLineage || setup.difference?.side === "removed"
        ? { ...writerOptions, parquet: { ...writerOptions.parquet, fieldIds: "all" } }
        : writerOptions,
    firstRow: 0,
    rowCount: setup.rowCount,
    fields,
    sizes: [...shape.sizes, ...lineage.map(() => LINEAGE_SIZE)],
    source: recipeOf("icebergBatchRows", setup),
    columns: [...fields.keys()],
  };
}

function* batchSets(
  workspace: Workspace,
  changing: ChangingTable,
  history: History,
  first: FirstNumbers,
): Generator<FileSet> {
  const { timeline } = changing.changes;
  const mode = writeModeOf(history, timeline);
  const model = createChangeModel(workspace, changing.seed, changing.changes);
  const lastBatch = history.appends.length - 1;
  for (const [batch, append] of history.appends.entries()) {
    const table = appendedRows(changing, history, append) as ChangingTable;
    const whole: BatchRows = { table, rowCount: table.rowCount, lastBatch, first };
    const rowsOn = (side: Side): BatchRows => {
      const blockStarts = createDifference(workspace, model, timeline, batch, side).countBlocks();
      return { ...whole, difference: { side, blockStarts }, rowCount: blockStarts.at(-1)! };
    };
    const rows = batch === 0 || mode === "copy-on-write" ? whole : rowsOn("added");
    // Rows inherit their ids from their positions, which are their numbers in an unpartitioned first batch.
    const inheritsIds = batch === 0 && history.partitionSpecs[append.specId]!.length === 0;
    yield {
      append: batch,
      name: batchName(batch),
      layout: dataLayoutOf(planRows(rows, keepsRowIds(history, timeline) && !inheritsIds), history, append),
      deletedLater: deletesByPosition(history, timeline) && batch < lastBatch ? rows : undefined,
    };
    if (mode !== "equality-deletes" || batch === 0) continue;
    const place = table.columns.findIndex(({ field }) => field.name === table.changes.key);
    const keys = selectColumns(planRows(rowsOn("removed"), false), [place]);
    yield {
      append: batch,
      name: `${batchName(batch)}-deletes`,
      layout: dataLayoutOf(keys, history, { ...append, specId: history.deleteSpecId! }),
      equalityIds: keys.fields.map(({ id }) => id!),
    };
  }
}

/** All the rows that a table's history writes, but for position deletes. Each set of a batch costs a count of its events. */
export function fileSetsOf(workspace: Workspace, table: TablePlan, first: FirstNumbers): Iterable<FileSet> {
  const { history, appends, changing } = table.evolution!;
  if (changing) return batchSets(workspace, changing, history, first);
  return appends.map((_, append) => ({
    append,
    name: `append-${append + 1}`,
    layout: appendLayout(table, append),
  }));
}
