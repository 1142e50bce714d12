import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { deserialize } from "node:v8";
import { refuse } from "../base/error.ts";
import type { Registries } from "../connectors/connector.ts";
import type { Progress } from "../threads/options.ts";
import { WorkerPool } from "../threads/pool.ts";
import { writingFor } from "../write/connector.ts";
import { readSecrets } from "./secrets.ts";
import { ARCHIVE_FILES, ARCHIVE_LINK, type ShardReport, type Shipment } from "./shipment.ts";

const REPORT_MILLISECONDS = 1000;
const FIRST_ATTEMPT = /_0$/;

/** Tells Hadoop Streaming of progress, which also keeps it from taking the task for hung. */
function createReporter(): (progress: Progress, isLast?: boolean) => void {
  let last = { rowsDone: 0, bytesDone: 0, time: -Infinity };
  return ({ rowsDone, rowCount, bytesDone }, isLast = false) => {
    const time = performance.now();
    if (!isLast && time < last.time + REPORT_MILLISECONDS) return;
    console.error(`reporter:counter:lakeproof,Rows,${rowsDone - last.rowsDone}`);
    console.error(`reporter:counter:lakeproof,Bytes,${bytesDone - last.bytesDone}`);
    console.error(`reporter:status:${rowsDone} of ${rowCount} rows`);
    last = { rowsDone, bytesDone, time };
  };
}

/** Writes the shard whose number is on standard input, in a task's folder. Gives the task's line of output. */
export async function runMapper(registries: Registries, signal: AbortSignal): Promise<string> {
  const input = (await text(process.stdin)).trim();
  if (!/^\d+$/.test(input)) refuse("Only Hadoop runs this command. Use lakeproof mapreduce.");
  const index = Number(input);
  const shipment: Shipment = deserialize(await readFile(join(ARCHIVE_LINK, ARCHIVE_FILES.shipment)));
  Object.assign(process.env, shipment.environment, await readSecrets(shipment.secretNames));

  const onProgress = createReporter();
  const { dataset, job, places, shared, mappers } = shipment;
  const options = { ...shipment.options, shard: { index, count: mappers }, signal, onProgress };
  const output = await writingFor(registries, { ...options, format: dataset.format }).loadOutput();
  // Hadoop repeats an attempt that was killed, as by pre-emption, whatever the limit on attempts.
  if (output.showsAtOnce && !FIRST_ATTEMPT.test(process.env.mapreduce_task_attempt_id ?? "")) {
    refuse("An earlier attempt may have sent some of these rows, and this one would double them.");
  }
  const pool = new WorkerPool(registries.openers, options);
  const written = await output
    .writeShard({ dataset, pool, options, job, places, shared })
    .finally(() => pool.close());
  const { rowCount, byteLength } = written.result;
  onProgress({ rowsDone: rowCount, rowCount, bytesDone: byteLength }, true);
  return JSON.stringify({ index, ...written } satisfies ShardReport);
}
