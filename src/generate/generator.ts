import type { Address } from "../batch/arena.ts";
import type { RowSource, TableShape } from "../batch/row-source.ts";
import { ALL_VALID, type Vector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { Table } from "../spec/dataset.ts";
import { sizeOf } from "../spec/size.ts";
import { compileColumn } from "./compile.ts";
import { positionList, positionRange } from "./positions.ts";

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
  const sources = table.columns.map((column) => compileColumn(workspace, table.seed, column));
  return {
    read: (column, start, count) => sources[column]!.at(positionRange(start, count), ALL_VALID),
    readAt: (column, rowNumbers, count) => sources[column]!.at(positionList(rowNumbers, count), ALL_VALID),
  };
}
