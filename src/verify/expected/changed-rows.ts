import { createChangeModel } from "../../generate/changes/model.ts";
import { compileVersions } from "../../generate/changes/versions.ts";
import { compileColumn } from "../../generate/compile.ts";
import {
  listPositions,
  type Positions,
  positionList,
  positionRange,
  stepPositions,
} from "../../generate/positions.ts";
import { numberedRows } from "../../spec/changes/timeline.ts";
import type { ChangingTable } from "../../spec/changes/views.ts";
import { recipeOf, type ThreadContext } from "../../threads/recipe.ts";
import type { Expected, ExpectedPlan } from "./expected.ts";

/**
 * A table after a batch, from the plan of its columns. Rows keep their numbers, so that a key leads back to its row.
 * Those that the batches have deleted, or not yet delivered, are absent.
 */
export function expectAsOf(plan: ExpectedPlan, table: ChangingTable): ExpectedPlan {
  const { timeline, asOf, key, updated } = table.changes;
  const stays = (name: string) =>
    table.columns.some(({ field, earlier }) => field.name === name && !earlier && !updated.has(field.id!));
  const others = plan.keys.filter((name) => name !== key && stays(name));
  return {
    ...plan,
    segments: [{ ...plan.segments[0]!, start: timeline.firstRow, count: numberedRows(timeline, asOf) }],
    keys: [...plan.keys.filter((name) => name === key), ...others],
    state: { seed: table.seed, changes: table.changes },
    recipe: recipeOf("expectedAsOf", table),
  };
}

export async function openAsOf({ workspace }: ThreadContext, table: ChangingTable): Promise<Expected> {
  const { seed, changes, rowCount } = table;
  const { timeline, asOf = 0 } = changes;
  const model = createChangeModel(workspace, seed, changes);
  const columns = new Map(table.columns.map((column) => [column.field.name, column]));
  const readers = new Map(
    table.columns.map((each) => [each.field.name, compileVersions(workspace, table, each)]),
  );
  const firstRow = BigInt(timeline.firstRow);
  const fromZero = (rows: Positions): Positions =>
    firstRow === 0n
      ? rows
      : rows.list
        ? positionList(stepPositions(workspace, rows, -firstRow, 1n), rows.count)
        : positionRange(rows.first - firstRow, rows.count);
  const holdsAll = rowCount === numberedRows(timeline, asOf);
  return {
    read(_, rows, names) {
      const versions = rows.versions
        ? { count: rows.count, rows: listPositions(workspace, fromZero(rows)), versions: rows.versions }
        : model.versionsAsOf(asOf, fromZero(rows));
      return { rowCount: rows.count, columns: names.map((name) => readers.get(name)!(versions)) };
    },
    presence: holdsAll ? undefined : (_, rows) => model.presence(asOf, fromZero(rows)),
    inverseOf: (key) => compileColumn(workspace, seed, columns.get(key)!).positionsOf,
  };
}
