import type { Address } from "../batch/arena.ts";
import type { RowSource, TableShape } from "../batch/row-source.ts";
import { ALL_VALID, type Vector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { Table } from "../spec/dataset.ts";
import { sizeOf } from "../spec/size.ts";
import { compileChangingColumns } from "./changes/columns.ts";
import { compileColumn } from "./compile.ts";
import { type Positions, positionList, positionRange } from "./positions.ts";

/** Makes any cell of a table from its row number. */
export interface Generator extends RowSource {
  /** The rows whose uint64 numbers lie at `rowNumbers`. */
  readAt(column: number, rowNumbers: Address, count: number): Vector;
}

export function shapeOf({ columns }: Table): TableShape {
  return { fields: columns.map((column) => column.field), sizes: columns.map(sizeOf) };
}

/** Its tables stay in the workspace's `constants` arena. */
export function createGenerator(workspace: Workspace, table: Table): Generator {
  const { changes } = table;
  const columns = changes
    ? compileChangingColumns(workspace, { ...table, changes })
    : table.columns.map((column) => {
        const source = compileColumn(workspace, table.seed, column);
        return (positions: Positions) => source.at(positions, ALL_VALID);
      });
  return {
    read: (column, start, count) => columns[column]!(positionRange(start, count)),
    readAt: (column, rowNumbers, count) => columns[column]!(positionList(rowNumbers, count)),
  };
}
