import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { LakeproofError } from "../../schema/error.ts";
import { sumBy } from "../../schema/sum.ts";
import type { Spec } from "../../spec/load.ts";
import { DEFAULT_OUTPUT, type GenerateResult } from "../generate/options.ts";
import { outputFor } from "../generate/output.ts";
import { Tally } from "../generate/tally.ts";
import { WorkerPool } from "../pool/pool.ts";
import { createRunId } from "../run-id.ts";
import { writeArchive } from "./archive.ts";
import { cleanUpWith, type HadoopCommand, hadoopCommand, runFileShell } from "./hadoop.ts";
import { needsOf, shippedOutput } from "./needs.ts";
import type { MapReduceOptions, MapReduceResult } from "./options.ts";
import { loadAnywhere, type SettledOptions, settleOptions } from "./settle.ts";
import { ARCHIVE_FILES, type ShardReport } from "./shipment.ts";
import { JobFailure, runStreaming, streamingCommand } from "./streaming.ts";

const SHARD_LIST = "shards";
const REPORT_FOLDER = "reports";

interface Submission {
  command: HadoopCommand;
  /** Local, and only the user's to read. */
  scratch: string;
  /** In the user's home on Hadoop's default file system. */
  workFolder: string;
}

/** Runs the job, and gives the reports of its shards in order. */
async function submit({ command, scratch, workFolder }: Submission, options: SettledOptions) {
  const { mappers, signal } = options;
  const shardList = join(scratch, SHARD_LIST);
  await writeFile(shardList, Array.from({ length: mappers }, (_, index) => `${index}\n`).join(""));
  try {
    await runFileShell(["-mkdir", "-p", workFolder], signal);
    await runFileShell(["-put", pathToFileURL(shardList).href, workFolder], signal);
    const jobId = await runStreaming(command, options);
    const lines = await runFileShell(["-cat", `${workFolder}/${REPORT_FOLDER}/part-*`], signal);
    const reports: ShardReport[] = (lines.toString().match(/^\{.*/gm) ?? []).map((line) => JSON.parse(line));
    reports.sort((first, second) => first.index - second.index);
    if (reports.length !== mappers || reports.some(({ index }, position) => index !== position)) {
      throw new LakeproofError(
        `The job ${jobId} ended without one report from each of its ${mappers} mappers.`,
      );
    }
    return { jobId, reports };
  } finally {
    await cleanUpWith(hadoopCommand("hadoop", "fs", "-rm", "-r", "-f", "-skipTrash", workFolder));
  }
}

function combineResults(results: GenerateResult[], { onProgress }: SettledOptions): GenerateResult {
  const rowCount = sumBy(results, (result) => result.rowCount);
  const tally = new Tally(rowCount);
  for (const { byteLength, files } of results) {
    tally.addBytes(byteLength);
    for (const file of files) tally.addFile(file);
  }
  onProgress?.({ rowsDone: rowCount, rowCount, bytesDone: tally.result.byteLength });
  return tally.result;
}

async function runIn(
  scratch: string,
  spec: string | Spec,
  options: SettledOptions,
): Promise<MapReduceResult> {
  const { mappers, threads, shipNode, partitionBy } = options;
  const pool = new WorkerPool(1);
  const dataset = await loadAnywhere(spec, scratch, pool, options);
  const output = await outputFor(dataset, options);
  const runId = createRunId();
  const workFolder = `.lakeproof-${runId}`;
  const archive = join(scratch, "lakeproof.tar");
  const command = streamingCommand({
    name: dataset.name,
    archive,
    input: `${workFolder}/${SHARD_LIST}`,
    output: `${workFolder}/${REPORT_FOLDER}`,
    node: shipNode ? undefined : (options.node ?? "node"),
    threads,
    singleAttempt: output.showsAtOnce ?? false,
    properties: options.properties,
  });
  if (options.dryRun) return { command, files: [], rowCount: 0, byteLength: 0 };

  const job = { runId, hadoopNames: dataset.isControlFile === true && !partitionBy?.length };
  const pending = await output.prepare({ dataset, pool, options: { ...options, files: mappers }, job });
  try {
    const shipped = shippedOutput(options.output ?? DEFAULT_OUTPUT);
    const { places = [shipped.output] } = pending;
    const { packages, environment } = await needsOf(places);
    const { compression, key, batchSize, retryTime } = options;
    const shardOptions = {
      output: shipped.output,
      threads,
      partitionBy,
      compression,
      key,
      batchSize,
      retryTime,
    };
    const node = shipNode === true ? process.execPath : shipNode;
    await writeArchive(archive, join(scratch, "archive"), {
      shipment: { dataset, job, places, options: shardOptions, mappers, environment },
      packages,
      attachments: { ...shipped.attachments, ...(node && { [ARCHIVE_FILES.node]: node }) },
    });
    const { jobId, reports } = await submit({ command, scratch, workFolder }, options);
    const committed = await pending.commit(reports.map(({ receipt }) => receipt));
    const results = reports.map(({ result }) => result);
    return { ...combineResults(results, options), ...committed, command, jobId };
  } catch (error) {
    if (!(error instanceof JobFailure && output.showsAtOnce)) throw error;
    throw new JobFailure(
      `${error.message}\nThe topic may hold some of the rows, which another run would double. Use a new topic.`,
    );
  } finally {
    await pending.release();
  }
}

export async function runMapReduce(spec: string | Spec, options: MapReduceOptions): Promise<MapReduceResult> {
  const settled = await settleOptions(options);
  const scratch = await mkdtemp(join(tmpdir(), "lakeproof-"));
  try {
    return await runIn(scratch, spec, settled);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
