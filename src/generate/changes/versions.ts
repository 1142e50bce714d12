import { ALL_VALID, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { ChangingTable } from "../../spec/changes/views.ts";
import type { Column } from "../../spec/dataset.ts";
import { compileColumn } from "../compile.ts";
import { type Positions, positionList, positionRange, stepPositions } from "../positions.ts";
import type { ValueSource } from "../source.ts";
import type { RowVersions } from "./model.ts";

export type ReadVersions = (rows: RowVersions) => Vector;

/** Gives one of a table's columns in any versions of its rows. */
export function compileVersions(workspace: Workspace, table: ChangingTable, column: Column): ReadVersions {
  const { kernels, scratch } = workspace;
  const { updated, timeline } = table.changes;
  const firstRow = BigInt(timeline.firstRow);
  let current: RowVersions;

  function positionsOf(name: string): Positions {
    const { count, rows, versions } = current;
    const base = updated.get(name);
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
    const { name } = each.field;
    const source = compileColumn(workspace, table.seed, each, updated.has(name) ? compileInput : undefined);
    return { at: (_, validity) => source.at(positionsOf(name), validity) };

    function compileInput(input: Column): ValueSource {
      return input.field.name === name ? compileColumn(workspace, table.seed, input) : compile(input);
    }
  }

  const source = compile(column);
  return (rows) => {
    current = rows;
    return source.at(positionList(rows.rows, rows.count), ALL_VALID);
  };
}
