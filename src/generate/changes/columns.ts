import { vectorOfLiterals } from "../../batch/literals.ts";
import { ALL_VALID, fixedVector, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { OPERATIONS } from "../../spec/changes/changes.ts";
import { numberedRows } from "../../spec/changes/timeline.ts";
import type { ChangingTable } from "../../spec/changes/views.ts";
import type { Column } from "../../spec/dataset.ts";
import type { Positions } from "../positions.ts";
import { pickEntries } from "../sources/set.ts";
import { compileEnvelopeColumn } from "./debezium.ts";
import { createChangeModel } from "./model.ts";
import { createPresentRows } from "./present-rows.ts";
import { cacheRanges, type FindArrays } from "./range-cache.ts";
import { compileVersions } from "./versions.ts";

type ReadColumn = (positions: Positions) => Vector;
type FindRows = FindArrays<"rows" | "versions">;

function rowColumn(workspace: Workspace, table: ChangingTable, column: Column, find: FindRows): ReadColumn {
  const read = compileVersions(workspace, table, column);
  return (positions) =>
    read({ ...find(positions, ["rows", "versions"], { isBorrowed: true }), count: positions.count });
}

function feedColumns(workspace: Workspace, table: ChangingTable): ReadColumn[] {
  const model = createChangeModel(workspace, table.seed, table.changes);
  const whole = { start: table.firstRow, count: table.rowCount };
  const widths = { rows: 8, versions: 8, sequences: 8, operations: 4 };
  const find = cacheRanges<keyof typeof widths>(workspace, whole, widths, model.eventsAt);
  return table.columns.map((column): ReadColumn => {
    if (table.changes.envelope) {
      const read = compileEnvelopeColumn(workspace, table, model, column);
      const names = Object.keys(widths) as (keyof typeof widths)[];
      return (positions) => read({ ...find(positions, names), count: positions.count });
    }
    switch (column.field.name) {
      case "_op": {
        const letters = vectorOfLiterals(workspace, column.field.type, OPERATIONS, workspace.constants);
        return (positions) =>
          pickEntries(
            workspace,
            letters,
            find(positions, ["operations"]).operations,
            positions.count,
            ALL_VALID,
          );
      }
      case "_seq":
        return (positions) => fixedVector(find(positions, ["sequences"]).sequences, 8, positions.count);
      case "_ts":
        return (positions) => {
          const { count } = positions;
          return fixedVector(
            model.timesOf({ ...find(positions, ["sequences"], { isBorrowed: true }), count }),
            8,
            count,
          );
        };
      default:
        return rowColumn(workspace, table, column, find);
    }
  });
}

function stateColumns(workspace: Workspace, table: ChangingTable, batch: number): ReadColumn[] {
  const model = createChangeModel(workspace, table.seed, table.changes);
  const rowsAt = createPresentRows(workspace, model, batch, numberedRows(table.changes.timeline, batch));
  const whole = { start: table.firstRow, count: table.rowCount };
  const find = cacheRanges<"rows" | "versions">(workspace, whole, { rows: 8, versions: 8 }, (positions) =>
    model.versionsAsOf(batch, rowsAt(positions)),
  );
  return table.columns.map((column) => rowColumn(workspace, table, column, find));
}

/** The columns of a feed, or of a table after a batch, at any of their positions. */
export function compileChangingColumns(workspace: Workspace, table: ChangingTable): ReadColumn[] {
  const { asOf } = table.changes;
  return asOf === undefined ? feedColumns(workspace, table) : stateColumns(workspace, table, asOf);
}
