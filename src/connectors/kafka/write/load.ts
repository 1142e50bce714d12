import { badOption } from "../../../base/error.ts";
import { option } from "../../../base/options.ts";
import type { Dataset } from "../../../spec/dataset.ts";
import { hasForeignKeys } from "../../../spec/facts.ts";
import { MOST_ROWS } from "../../../spec/limits.ts";
import { loadDataset, type Spec, SpecError } from "../../../spec/load.ts";
import { narrowDataset } from "../../../spec/load-table.ts";
import type { GenerateOptions } from "../../../write/options.ts";
import { isOpenEnded } from "./options.ts";

export function onlyTable<Table>({ tables }: { tables: Table[] }): Table {
  if (tables.length === 1) return tables[0]!;
  throw badOption(`A topic takes one table, and this spec has several. Name one with ${option("table")}.`);
}

/** Sequences and unique columns run out of values. Only the spec's own checks know when, so they are asked. */
async function loadLongest(load: (rowCount: number) => Promise<Dataset>, most: number): Promise<Dataset> {
  let dataset = await load(1);
  const { columns, changes } = onlyTable(dataset);
  if (changes || hasForeignKeys(columns)) {
    throw badOption(
      `The table has ${changes ? "changes" : "keys"} to its own rows, so it needs their number. Give ${option("rowCount")}, and no ${option("forever")}.`,
      "rowCount",
    );
  }
  let [possible, impossible] = [1, most + 1];
  for (let tried = most; tried > possible; tried = possible + Math.floor((impossible - possible) / 2)) {
    try {
      dataset = await load(tried);
      possible = tried;
    } catch (error) {
      if (!(error instanceof SpecError)) throw error;
      impossible = tried;
    }
  }
  return dataset;
}

/** The dataset for a `kafka://` output. An open-ended run gets as many rows as the spec can make. */
export async function loadForTopic(spec: string | Spec, options: GenerateOptions): Promise<Dataset> {
  // The codec is Kafka's, and not the format's.
  const overrides = { ...options, compression: undefined };
  const load = async (rowCount?: number) =>
    narrowDataset(await loadDataset(spec, { ...overrides, rowCount }), options.table);
  const dataset = isOpenEnded(options)
    ? await loadLongest(load, MOST_ROWS - (options.startRow ?? 0))
    : await load(options.rowCount);
  return options.format === undefined && dataset.format === "parquet"
    ? { ...dataset, format: "jsonl" }
    : dataset;
}
