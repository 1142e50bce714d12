import { isKafkaAddress } from "../../kafka/address.ts";
import type { Spec } from "../../spec/load.ts";
import { openStorage } from "../../storage/open.ts";
import { threadCount } from "../options.ts";
import { WorkerPool } from "../pool/pool.ts";
import { type Destination, FolderDestination, standardOutputDestination } from "../sink/destination.ts";
import {
  checkOptions,
  DEFAULT_OUTPUT,
  type GenerateOptions,
  type GenerateResult,
  STANDARD_OUTPUT,
} from "./options.ts";

/** So few rows seldom need a second thread. */
const FEW_ROWS = 10_000;

async function openDestination({ output = DEFAULT_OUTPUT, signal }: GenerateOptions): Promise<Destination> {
  if (output === STANDARD_OUTPUT) return standardOutputDestination(signal);
  return new FolderDestination(await openStorage(output, signal));
}

/**
 * Writes the dataset that a spec describes. `spec` is the path of a spec or control file, or a spec itself.
 * If it fails or is aborted, no new file is left and the earlier output stays.
 */
export async function generate(spec: string | Spec, options: GenerateOptions = {}): Promise<GenerateResult> {
  checkOptions(options);
  if (isKafkaAddress(options.output))
    return (await import("../kafka/write-topic.ts")).generateToTopic(spec, options);
  const destination = await openDestination(options);
  const pool = new WorkerPool(threadCount(options), options.signal);
  try {
    // The worker starts on another core while the rest of the program loads on this one.
    if ((options.rowCount ?? Infinity) > FEW_ROWS) pool.warmUp();
    const { loadSized, writeDataset } = await import("./write-dataset.ts");
    const dataset = await loadSized(spec, pool, options);
    const result = await writeDataset(dataset, pool, destination, options);
    // Iceberg tables are committed by now, so it is too late to stop.
    if (dataset.format !== "iceberg") options.signal?.throwIfAborted();
    await Promise.all([pool.close(), destination.commit()]);
    return result;
  } finally {
    await pool.close();
    await destination.release();
  }
}
