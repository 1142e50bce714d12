import { appendVectors } from "../../batch/append.ts";
import { take } from "../../batch/select.ts";
import { ALL_VALID, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { ChangingTable } from "../../spec/changes/views.ts";
import type { Column } from "../../spec/dataset.ts";
import { compileColumn } from "../compile.ts";
import { type Positions, positionList, positionRange, stepPositions } from "../positions.ts";
import type { ValueSource } from "../source.ts";
import { createChangeModel, type RowVersions } from "./model.ts";

export type ReadVersions = (rows: RowVersions) => Vector;

function compileOwnValues(workspace: Workspace, table: ChangingTable, column: Column): ReadVersions {
  const { kernels, scratch } = workspace;
  const { updated, timeline } = table.changes;
  const firstRow = BigInt(timeline.firstRow);
  let current: RowVersions;

  function positionsOf(id: number): Positions {
    const { count, rows, versions } = current;
    const base = updated.get(id);
    let list = rows;
    if (base !== undefined) {
      list = scratch.allocate(count * 8);
      kernels.positionVersions(rows, versions, count, firstRow, BigInt(base), list);
    } else if (firstRow > 0n) list = stepPositions(workspace, positionList(rows, count), firstRow, 1n);
    // Ranges are quicker to make, and the initial and the inserted rows come in them.
    const isRange = count > 0 && kernels.areConsecutive(list, count);
    return isRange
      ? positionRange(workspace.view.getBigUint64(list, true), count)
      : positionList(list, count);
  }

  /** A column that changes is made from its siblings as they are in that version. Any other stays as it was inserted. */
  function compile(each: Column): ValueSource {
    const id = each.field.id!;
    const source = compileColumn(workspace, table.seed, each, updated.has(id) ? compileInput : undefined);
    return { at: (_, validity) => source.at(positionsOf(id), validity) };

    function compileInput(input: Column): ValueSource {
      return input.field.id === id ? compileColumn(workspace, table.seed, input) : compile(input);
    }
  }

  const source = compile(column);
  return (rows) => {
    current = rows;
    return source.at(positionList(rows.rows, rows.count), ALL_VALID);
  };
}

/** Gives one of a table's columns in any versions of its rows. */
export function compileVersions(workspace: Workspace, table: ChangingTable, column: Column): ReadVersions {
  const readOwn = compileOwnValues(workspace, table, column);
  const { earlier, field } = column;
  if (!earlier) return readOwn;
  const readEarlier = compileVersions(workspace, table, earlier.column);
  const model = createChangeModel(workspace, table.seed, table.changes);
  const isUpdated = table.changes.updated.has(field.id!);
  return (rows) => {
    const { count } = rows;
    // A column that updates leave alone stays as it was inserted.
    const versions = isUpdated ? rows.versions : workspace.filled(count * 8, 0);
    const deliveries = model.deliveriesOf({ ...rows, versions });
    const indices = workspace.scratch.allocate(count * 4);
    const earlierCount = workspace.kernels.splitDeliveries(deliveries, count, BigInt(earlier.until), indices);
    if (earlierCount === 0) return readOwn(rows);
    if (earlierCount === count) return readEarlier(rows);
    return take(workspace, appendVectors(workspace, [readEarlier(rows), readOwn(rows)]), { indices, count });
  };
}
