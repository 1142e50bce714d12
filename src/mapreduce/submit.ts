import { rmSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ServiceError } from "../base/error.ts";
import { sumBy } from "../base/sum.ts";
import type { Registries } from "../connectors/connector.ts";
import type { Spec } from "../spec/load.ts";
import { WorkerPool } from "../threads/pool.ts";
import { writingFor } from "../write/connector.ts";
import { planForOutput } from "../write/load.ts";
import { DEFAULT_OUTPUT, type GenerateResult } from "../write/options.ts";
import { writeArchive } from "./archive.ts";
import { type HadoopCommand, runFileShell } from "./hadoop.ts";
import {
  createJobFiles,
  type JobFiles,
  keepRenewing,
  openClusterFiles,
  removeAbandonedScratch,
} from "./job-files.ts";
import { needsOf } from "./needs.ts";
import type { MapReduceOptions, MapReduceResult } from "./options.ts";
import { watchProgress } from "./progress.ts";
import { writeSecrets } from "./secrets.ts";
import { loadAnywhere, type SettledOptions, settleOptions } from "./settle.ts";
import { ARCHIVE_FILES, ARCHIVE_LINK, type ShardReport, shardOptionsOf } from "./shipment.ts";
import { JobFailure, runStreaming, streamingCommand } from "./streaming.ts";

const SHARD_LIST = "shards";
const REPORT_FOLDER = "reports";

/** Runs the job, and gives the reports of its shards in order. */
async function submit(command: HadoopCommand, files: JobFiles, rowCount: number, options: SettledOptions) {
  const { mappers, signal, properties, onProgress } = options;
  const { name, scratch, workFolder } = files;
  const ended = new AbortController();

  function onStart(id: string): void {
    for (const path of [files.secrets, files.archive]) rmSync(path, { force: true });
    if (onProgress) void watchProgress(id, rowCount, onProgress, ended.signal);
  }

  const shardList = join(scratch, SHARD_LIST);
  await writeFile(shardList, Array.from({ length: mappers }, (_, index) => `${index}\n`).join(""));
  const cluster = await openClusterFiles(properties);
  const renewal = keepRenewing(files);
  try {
    await runFileShell(["-mkdir", "-p", workFolder], signal);
    await runFileShell(["-put", pathToFileURL(shardList).href, workFolder], signal);
    await cluster.removeAbandoned(signal);
    const jobId = await runStreaming(command, { ...options, onStart }).finally(() => ended.abort());
    const lines = await runFileShell(["-cat", `${workFolder}/${REPORT_FOLDER}/part-*`], signal);
    const reports: ShardReport[] = (lines.toString().match(/^\{.*/gm) ?? []).map((line) => JSON.parse(line));
    reports.sort((first, second) => first.index - second.index);
    if (reports.length !== mappers || reports.some(({ index }, position) => index !== position)) {
      throw new ServiceError(
        `The job ${jobId} ended without one report from each of its ${mappers} mappers.`,
      );
    }
    return { jobId, reports };
  } finally {
    clearInterval(renewal);
    await cluster.remove(name);
  }
}

function combineResults(results: GenerateResult[], { onProgress }: SettledOptions): GenerateResult {
  const rowCount = sumBy(results, (result) => result.rowCount);
  const byteLength = sumBy(results, (result) => result.byteLength);
  const files = results
    .flatMap((result) => result.files)
    .sort((first, second) => (first.path < second.path ? -1 : 1));
  onProgress?.({ rowsDone: rowCount, rowCount, bytesDone: byteLength });
  return { files, rowCount, byteLength };
}

async function runIn(
  registries: Registries,
  files: JobFiles,
  spec: string | Spec,
  options: SettledOptions,
): Promise<MapReduceResult> {
  const { mappers, threads, shipNode, partitionBy } = options;
  const { runId, scratch, archive, secrets, workFolder } = files;
  const pool = new WorkerPool(registries.openers, { threads: 1 });
  const writing = writingFor(registries, options);
  const dataset = await loadAnywhere(spec, scratch, pool, options, writing);
  const plan = await planForOutput(dataset, options);
  const output = await writing.loadOutput();
  const command = streamingCommand({
    name: dataset.name,
    archive,
    secrets,
    input: `${workFolder}/${SHARD_LIST}`,
    output: `${workFolder}/${REPORT_FOLDER}`,
    node: shipNode ? undefined : (options.node ?? "node"),
    threads,
    singleAttempt: output.showsAtOnce ?? false,
    properties: options.properties,
  });
  if (options.dryRun) return { command, files: [], rowCount: 0, byteLength: 0 };

  const job = { runId, hadoopNames: dataset.isControlFile === true && !partitionBy?.length };
  const pending = await output.prepare({ dataset: plan, pool, options: { ...options, files: mappers }, job });
  try {
    const { output: place = DEFAULT_OUTPUT } = options;
    const attachment = writing.attachmentOf?.(place, `${ARCHIVE_LINK}/${ARCHIVE_FILES.certificates}`);
    const shippedPlace = attachment?.output ?? place;
    const { places = [shippedPlace], shared } = pending;
    const { packages, environment: variables } = await needsOf(places, writing.mapperNeeds);
    const { environment, secretNames } = await writeSecrets(secrets, variables);
    const shardOptions = shardOptionsOf({ ...options, output: shippedPlace });
    const node = shipNode === true ? process.execPath : shipNode;
    await writeArchive(archive, join(scratch, "archive"), {
      shipment: {
        dataset: plan,
        job,
        places,
        shared,
        options: shardOptions,
        mappers,
        environment,
        secretNames,
      },
      packages,
      attachments: {
        ...(attachment && { [ARCHIVE_FILES.certificates]: attachment.file }),
        ...(node && { [ARCHIVE_FILES.node]: node }),
      },
    });
    const rowCount = sumBy(dataset.tables, (table) => table.rowCount);
    const { jobId, reports } = await submit(command, files, rowCount, options);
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

export async function runMapReduce(
  registries: Registries,
  spec: string | Spec,
  options: MapReduceOptions,
): Promise<MapReduceResult> {
  const settled = await settleOptions(registries, options);
  if (!settled.dryRun) await removeAbandonedScratch();
  const files = await createJobFiles();
  try {
    return await runIn(registries, files, spec, settled);
  } finally {
    await rm(files.scratch, { recursive: true, force: true });
  }
}
