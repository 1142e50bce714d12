import { badOption, type LakeproofError } from "../base/error.ts";
import { option } from "../base/options.ts";
import type { Dataset, Overrides, Table } from "./dataset.ts";
import { checkShareTakesEffect, withDirt } from "./dirty/hold.ts";
import { loadDataset, type Spec } from "./load.ts";

export interface TableChoice extends Omit<Overrides, "format" | "compression"> {
  /** Which table, where the spec has several. */
  table?: string;
}

function choiceError({ tables }: Dataset): LakeproofError {
  const names = tables.map((table) => table.name).join(", ");
  return badOption(`Set ${option("table")} to one of the spec's tables: ${names}.`, "table");
}

/** The dataset with only the named table, if one is named. Its foreign keys have their values without the others. */
export function narrowDataset(dataset: Dataset, table: string | undefined): Dataset {
  if (table === undefined) return dataset;
  const tables = dataset.tables.filter(({ name }) => name === table);
  if (tables.length === 0) throw choiceError(dataset);
  return { ...dataset, tables };
}

/** The spec's one table, or the one that the options name. */
export async function loadTable(spec: string | Spec, options: TableChoice): Promise<Table> {
  const dataset = narrowDataset(await loadDataset(spec, options), options.table);
  if (dataset.tables.length !== 1) throw choiceError(dataset);
  checkShareTakesEffect(dataset.tables, options.dirty);
  return withDirt(dataset.tables[0]!, dataset.format);
}
