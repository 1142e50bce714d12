import { refuseOption } from "../base/options.ts";
import type { Dataset } from "../spec/dataset.ts";
import { checkShareTakesEffect, notesOnDirt, withDirt } from "../spec/dirty/hold.ts";
import type { GenerateOptions } from "./options.ts";

/** The dataset with the dirty rows that its format can hold. */
export function datasetWithDirt(dataset: Dataset, { dirty, partitionBy, onNote }: GenerateOptions): Dataset {
  checkShareTakesEffect(dataset.tables, dirty);
  const tables = dataset.tables.map((table) => withDirt(table, dataset.format));
  if (partitionBy?.length && tables.some(({ dirt }) => dirt?.faults.some(({ text }) => text))) {
    refuseOption(
      "partitionBy",
      `takes fields out of the lines that dirty rows break in ${dataset.format}. Leave it out, or write a binary format.`,
    );
  }
  for (const note of notesOnDirt(dataset)) onNote?.(note);
  return { ...dataset, tables };
}
