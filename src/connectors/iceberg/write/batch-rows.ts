import { fixedVector, type Vector } from "../../../batch/vector.ts";
import { createDifference, type Side } from "../../../generate/changes/difference.ts";
import { findLastBatches } from "../../../generate/changes/last-batches.ts";
import { createChangeModel, type RowVersions } from "../../../generate/changes/model.ts";
import { createPresentRows } from "../../../generate/changes/present-rows.ts";
import { cacheRanges } from "../../../generate/changes/range-cache.ts";
import { compileVersions, type ReadVersions } from "../../../generate/changes/versions.ts";
import { type Positions, positionList, positionRange, stepPositions } from "../../../generate/positions.ts";
import { type Field, INT64 } from "../../../schema/types.ts";
import { numberedRows } from "../../../spec/changes/timeline.ts";
import type { ChangingTable } from "../../../spec/changes/views.ts";
import type { ThreadContext } from "../../../threads/recipe.ts";
import type { OpenColumns } from "../../../write/row-plan.ts";
import type { FirstNumbers } from "../catalog/catalog.ts";

/** "Reserved Field IDs" in Iceberg's table specification. */
export const LINEAGE_FIELDS: Field[] = [
  { id: 2147483540, name: "_row_id", type: INT64, nullable: true },
  { id: 2147483539, name: "_last_updated_sequence_number", type: INT64, nullable: true },
];

/** The rows that one batch writes to some files. */
export interface BatchRows {
  /** As it is after the batch. */
  table: ChangingTable;
  /** Without it, they are all the rows of the table. */
  difference?: { side: Side; blockStarts: number[] };
  rowCount: number;
  /** The last batch that is written. */
  lastBatch: number;
  first: FirstNumbers;
}

/** The source has the table's columns, those of `LINEAGE_FIELDS`, and this one: a uint32, the last batch that holds the row. */
export function lastBatchColumnOf({ table }: BatchRows): number {
  return table.columns.length + LINEAGE_FIELDS.length;
}

export function openBatchRows({ workspace }: ThreadContext, setup: BatchRows): OpenColumns {
  const { table, difference, rowCount, lastBatch, first } = setup;
  const { timeline, asOf: batch = 0 } = table.changes;
  const model = createChangeModel(workspace, table.seed, table.changes);

  function rowFinder(): (positions: Positions) => RowVersions {
    if (difference)
      return createDifference(workspace, model, timeline, batch, difference.side).openRows(
        difference.blockStarts,
      );
    if (batch === 0) return (positions) => model.versionsAsOf(batch, positions);
    const rowsAt = createPresentRows(workspace, model, batch, numberedRows(timeline, batch));
    return (positions) => model.versionsAsOf(batch, rowsAt(positions));
  }
  const find = cacheRanges<"rows" | "versions">(
    workspace,
    { start: 0, count: rowCount },
    { rows: 8, versions: 8 },
    rowFinder(),
  );

  const rowIds: ReadVersions = ({ rows, count }) =>
    fixedVector(stepPositions(workspace, positionList(rows, count), first.rowId, 1n), 8, count);
  /** Null where this batch has changed the row, which then inherits the number of its file. */
  const sequenceNumbers: ReadVersions = (rows) => {
    const { count } = rows;
    const deliveries = model.deliveriesOf(rows);
    const validity = workspace.scratch.allocate(count);
    workspace.kernels.markEarlierDeliveries(deliveries, count, BigInt(batch), validity);
    const numbers = stepPositions(workspace, positionList(deliveries, count), first.sequenceNumber, 1n);
    return fixedVector(numbers, 8, count, validity);
  };
  const lastBatches: ReadVersions = (rows) =>
    fixedVector(findLastBatches(workspace, model, rows, batch, lastBatch), 4, rows.count);

  return (columns) => {
    const readers = columns.map(
      (column) =>
        [rowIds, sequenceNumbers, lastBatches][column - table.columns.length] ??
        compileVersions(workspace, table, table.columns[column]!),
    );
    const read = (column: number, positions: Positions): Vector =>
      readers[column]!({ ...find(positions, ["rows", "versions"]), count: positions.count });
    return {
      read: (column, start, count) => read(column, positionRange(start, count)),
      readAt: (column, rowNumbers, count) => read(column, positionList(rowNumbers, count)),
    };
  };
}
