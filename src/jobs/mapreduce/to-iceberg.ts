import type { DataFile } from "../../iceberg/write/data-file.ts";
import type { Dataset } from "../../spec/dataset.ts";
import { checkOptionsFor, type GenerateOptions } from "../generate/options.ts";
import { type FilePlan, writeDataFiles } from "../iceberg/write-files.ts";
import { PendingTables } from "../iceberg/write-tables.ts";
import { threadCount } from "../options.ts";
import { WorkerPool } from "../pool/pool.ts";
import type { PendingOutput, SinkOptions } from "./shipment.ts";

export async function prepare(
  dataset: Dataset,
  options: SinkOptions,
): Promise<PendingOutput<FilePlan, DataFile[]>> {
  checkOptionsFor(dataset, options);
  const tables = await PendingTables.draft(dataset, options);
  return {
    plan: tables.plan,
    places: tables.plan.locations,
    async commit(shards) {
      await tables.commit(shards.flat(), options.signal);
      return { tables: tables.names };
    },
    release: () => tables.release(),
  };
}

export async function writeShard(dataset: Dataset, plan: FilePlan, options: GenerateOptions) {
  const pool = new WorkerPool(threadCount(options), options.signal);
  const { result, dataFiles } = await writeDataFiles(dataset, plan, pool, options);
  return { result, written: dataFiles };
}
