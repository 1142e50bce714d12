import type { Address } from "../batch/arena.ts";
import type { RowSource, TableShape } from "../batch/row-source.ts";
import { ALL_VALID, type Vector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { isFeed } from "../spec/changes/views.ts";
import type { Table } from "../spec/dataset.ts";
import { sizeOf } from "../spec/size.ts";
import { compileChangingColumns } from "./changes/columns.ts";
import { compileColumn } from "./compile.ts";
import { createDirtPicker } from "./dirt.ts";
import { compileDirtyColumn } from "./dirty-cells.ts";
import { type Positions, positionList, positionRange } from "./positions.ts";
import type { ValueSource } from "./source.ts";

/** Makes any cell of a table from its row number. */
export interface Generator extends RowSource {
  /** The rows whose uint64 numbers lie at `rowNumbers`. */
  readAt(column: number, rowNumbers: Address, count: number): Vector;
}

export function shapeOf(table: Table): TableShape {
  const { columns } = table;
  const hasDuplicates = isFeed(table) && table.changes.timeline.duplicates > 0;
  const hasRepeats = table.dirt?.faults.some(({ cell }) => cell?.action === "repeat");
  const doubling = (hasDuplicates || hasRepeats) && { hasDoubledRows: true };
  return {
    fields: columns.map((column) => column.field),
    sizes: columns.map((column) => ({ ...sizeOf(column), ...doubling })),
  };
}

function compileColumns(workspace: Workspace, { seed, columns, dirt }: Table): ValueSource[] {
  if (!dirt) return columns.map((column) => compileColumn(workspace, seed, column));
  const picker = createDirtPicker(workspace, dirt);
  return columns.map((column) => compileDirtyColumn(workspace, column, dirt, picker));
}

/** Its tables stay in the workspace's `constants` arena. */
export function createGenerator(workspace: Workspace, table: Table): Generator {
  const { changes } = table;
  const columns = changes
    ? compileChangingColumns(workspace, { ...table, changes })
    : compileColumns(workspace, table).map(
        (source) => (positions: Positions) => source.at(positions, ALL_VALID),
      );
  return {
    read: (column, start, count) => columns[column]!(positionRange(start, count)),
    readAt: (column, rowNumbers, count) => columns[column]!(positionList(rowNumbers, count)),
  };
}
