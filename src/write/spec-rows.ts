import { option } from "../base/options.ts";
import { createGenerator, shapeOf } from "../generate/generator.ts";
import { batchRange } from "../spec/changes/timeline.ts";
import { type ChangingTable, isFeed, keyedOperationsOf } from "../spec/changes/views.ts";
import type { Dataset, Table } from "../spec/dataset.ts";
import { hasForeignKeys } from "../spec/facts.ts";
import { appendedRows } from "../spec/history/snapshots.ts";
import { recipeOf, type ThreadContext } from "../threads/recipe.ts";
import type { DatasetPlan, OpenColumns, RowPlan, TablePlan } from "./row-plan.ts";

const HAS_OWN_KEYS = `The table has keys to its own rows, which another ${option("startRow")} would change. Send it anew to an empty topic.`;
const HAS_CHANGES = `Another ${option("startRow")} would give the table other changes. Send it anew to an empty topic.`;

function planRows(table: Table): RowPlan {
  const { columns, history: _, changes, ...settings } = table;
  return {
    ...settings,
    ...shapeOf(table),
    source: recipeOf("specRows", table),
    columns: [...columns.keys()],
    connect: changes?.envelope,
    whyNotResumable: changes ? HAS_CHANGES : hasForeignKeys(columns) ? HAS_OWN_KEYS : undefined,
  };
}

function batchesOf({ changes: { timeline, batch: only } }: ChangingTable): TablePlan["batches"] {
  const batches = only === undefined ? [...Array(timeline.batches + 1).keys()] : [only];
  return batches.map((batch) => ({ batch, rows: batchRange(timeline, batch) }));
}

function planTable(table: Table): TablePlan {
  const { history, changes } = table;
  const plan = { ...planRows(table), key: changes?.key };
  if (isFeed(table))
    return { ...plan, batches: batchesOf(table), keyedOperations: planRows(keyedOperationsOf(table)) };
  if (!history) return plan;
  if (changes) return { ...plan, evolution: { history, appends: [], changing: { ...table, changes } } };
  const appends = history.appends.map((append) => planRows(appendedRows(table, history, append)));
  return { ...plan, evolution: { history, appends } };
}

export function planDataset({ format, tables }: Dataset): DatasetPlan {
  return { format, tables: tables.map(planTable) };
}

export function openSpecRows({ workspace }: ThreadContext, table: Table): OpenColumns {
  return (columns) =>
    createGenerator(workspace, { ...table, columns: columns.map((column) => table.columns[column]!) });
}
