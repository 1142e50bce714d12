import { refuse } from "../base/error.ts";
import { option } from "../base/options.ts";
import { FORMATS } from "../formats/registry.ts";
import type { FileFormat } from "../schema/writer-options.ts";
import type { Dataset, Overrides } from "../spec/dataset.ts";
import { refuseDirt } from "../spec/dirty/hold.ts";
import { type HeldDataset, type Limits, omitEdges } from "../spec/edges/omit.ts";
import { loadDataset, type Spec } from "../spec/load.ts";
import { narrowDataset } from "../spec/load-table.ts";
import type { WorkerPool } from "../threads/pool.ts";
import type { Writing } from "./connector.ts";
import { datasetWithDirt } from "./dirty.ts";
import { checkOptionsFor, type GenerateOptions } from "./options.ts";
import type { DatasetPlan } from "./row-plan.ts";
import { planDataset } from "./spec-rows.ts";

/** The dataset as its format or its connector holds it, with a note for each column that loses edge cases. */
export async function loadWithinLimits(
  spec: string | Spec,
  overrides: Overrides,
  writing?: Writing,
  table?: string,
): Promise<HeldDataset> {
  const dataset = narrowDataset(await loadDataset(spec, overrides), table);
  const limits: Limits | undefined = await (
    writing?.loadLimits ?? FORMATS[dataset.format as FileFormat].limits
  )?.();
  return limits ? omitEdges(dataset, limits.canHold, limits.holder) : { dataset, notes: [] };
}

/** The dataset as the output holds it, with the row count that `size` comes to if there is one. */
export async function loadForOutput(
  spec: string | Spec,
  pool: WorkerPool,
  options: GenerateOptions,
  writing: Writing,
): Promise<Dataset> {
  const output = await writing.loadOutput();
  if (output.loadDataset) return output.loadDataset(spec, options);
  const load = (rowCount?: number) =>
    loadWithinLimits(spec, { ...options, rowCount }, writing, options.table);
  let { rowCount } = options;
  if (options.size !== undefined) {
    rowCount = await (await import("./size.ts")).rowsForSize({ load, output, pool, options }, options.size);
    options.onSized?.(rowCount);
  }
  const { dataset, notes } = await load(rowCount);
  if (writing.isDatabase) refuseDirt(dataset.tables, "a database");
  for (const note of notes) options.onNote?.(note);
  return dataset;
}

/** Makes the checks that need the spec, and gives the rows to write. */
export async function planForOutput(dataset: Dataset, options: GenerateOptions): Promise<DatasetPlan> {
  if (options.csvDialect !== undefined && dataset.format !== "csv")
    refuse(
      `${option("csvDialect")} is for CSV. Add ${option("format", "csv")}, or leave it out.`,
      "csvDialect",
    );
  if (dataset.isControlFile && dataset.format === "delimited") {
    (await import("../spec/control/separators.ts")).checkSeparators(dataset.tables[0]!);
  }
  checkOptionsFor(dataset, options);
  return planDataset(datasetWithDirt(dataset, options));
}
