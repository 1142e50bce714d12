import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { deserialize } from "node:v8";
import { LakeproofError } from "../../schema/error.ts";
import type { Progress } from "../options.ts";
import { ARCHIVE_FILES, ARCHIVE_LINK, type ShardReport, type Shipment, SINKS } from "./shipment.ts";

const REPORT_MILLISECONDS = 1000;

/** Tells Hadoop Streaming of progress, which also keeps it from taking the task for hung. */
class Reporter {
  #reported = { rowsDone: 0, bytesDone: 0 };
  #nextTime = 0;

  report({ rowsDone, rowCount, bytesDone }: Progress): void {
    this.#nextTime = performance.now() + REPORT_MILLISECONDS;
    console.error(`reporter:counter:lakeproof,Rows,${rowsDone - this.#reported.rowsDone}`);
    console.error(`reporter:counter:lakeproof,Bytes,${bytesDone - this.#reported.bytesDone}`);
    console.error(`reporter:status:${rowsDone} of ${rowCount} rows`);
    this.#reported = { rowsDone, bytesDone };
  }

  reportIfDue(progress: Progress): void {
    if (performance.now() >= this.#nextTime) this.report(progress);
  }
}

/** Writes the shard whose number is on standard input, in a task's folder. Gives the task's line of output. */
export async function runMapper(signal: AbortSignal): Promise<string> {
  const input = (await text(process.stdin)).trim();
  if (!/^\d+$/.test(input))
    throw new LakeproofError("Only Hadoop runs this command. Use lakeproof mapreduce.");
  const index = Number(input);
  const shipment: Shipment = deserialize(await readFile(join(ARCHIVE_LINK, ARCHIVE_FILES.shipment)));
  Object.assign(process.env, shipment.environment);

  const reporter = new Reporter();
  const { writeShard } = await SINKS[shipment.sink]();
  const { result, written } = await writeShard(shipment.dataset, shipment.plan as never, {
    ...shipment.options,
    shard: { index, count: shipment.mappers },
    signal,
    onProgress: (progress) => reporter.reportIfDue(progress),
  });
  reporter.report({ rowsDone: result.rowCount, rowCount: result.rowCount, bytesDone: result.byteLength });
  return JSON.stringify({ index, result, written } satisfies ShardReport<unknown>);
}
