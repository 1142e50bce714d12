import { sumBy } from "../base/sum.ts";
import { Workspace } from "../batch/workspace.ts";
import { refuseWritingIntoTable } from "../scan/files/table-formats.ts";
import type { FileFormat, FormatName } from "../schema/writer-options.ts";
import type { Dataset } from "../spec/dataset.ts";
import { openStorage } from "../storage/open.ts";
import {
  type Destination,
  FolderDestination,
  standardOutputDestination,
} from "../storage/publish/destination.ts";
import type { WorkerPool } from "../threads/pool.ts";
import { writerFor } from "./file-layout.ts";
import { planFiles } from "./file-plan.ts";
import { type JobDestination, jobDestination, type ShardFiles, shardDestination } from "./hadoop-folder.ts";
import { DEFAULT_OUTPUT, type GenerateOptions, type GenerateResult, STANDARD_OUTPUT } from "./options.ts";
import type { Output, OutputRun } from "./output.ts";
import { hiveLayout } from "./partition/hive.ts";
import type { TablePlan } from "./row-plan.ts";
import { planDataset } from "./spec-rows.ts";
import { Tally } from "./tally.ts";
import { type FileJob, type PlannedFile, writeFiles } from "./write-files.ts";

/** Other connectors have taken every format that is no file format. */
function layoutOf(table: TablePlan, format: FormatName, { partitionBy }: GenerateOptions) {
  return hiveLayout(table, format as FileFormat, partitionBy);
}

/** Makes every check that can be made before the first row. */
async function prepareTable(
  { dataset, pool, options, job }: OutputRun,
  destination: Destination,
  table: TablePlan,
  workspace: Workspace,
): Promise<Omit<FileJob, "tally">> {
  const { name } = table;
  const { format, owner = format } = dataset;
  const layout = layoutOf(table, format, options);
  const writer = await writerFor(workspace, layout);
  const { parts, scheme, claimedPart, fileOf } = planFiles(
    table,
    options,
    writer.extension,
    job !== undefined,
  );
  const createFile = await destination.claim(
    {
      name,
      format: owner,
      layout: scheme,
      part: claimedPart,
      overwrite: options.overwrite ?? false,
    },
    layout.partitionKeys ? [] : parts.map(({ index }) => fileOf({ part: index }).path),
  );
  const create = async (planned: PlannedFile) => {
    const { path, part } = fileOf(planned);
    return { file: await createFile(path, part) };
  };
  return { pool, layout, writer, parts, writesAtOffsets: destination.writesAtOffsets, create };
}

/** Claims the files of every table, and gives the function that writes them. */
async function prepareTables(run: OutputRun, destination: Destination) {
  const jobs: Omit<FileJob, "tally">[] = [];
  const workspace = new Workspace(run.pool.kernels);
  for (const table of run.dataset.tables) jobs.push(await prepareTable(run, destination, table, workspace));
  return async () => {
    const parts = jobs.flatMap((job) => job.parts);
    const tally = new Tally(
      sumBy(parts, ({ rows }) => rows.count),
      run.options.onProgress,
    );
    for (const job of jobs) await writeFiles({ ...job, tally });
    return tally.result;
  };
}

/** Writes every table as files, and leaves it to the caller to commit them. */
export async function writeDataset(
  dataset: Dataset,
  pool: WorkerPool,
  destination: Destination,
  options: GenerateOptions,
): Promise<GenerateResult> {
  const write = await prepareTables({ dataset: planDataset(dataset), pool, options }, destination);
  return write();
}

async function openDestination(output: string, { options, job }: OutputRun): Promise<JobDestination> {
  if (output === STANDARD_OUTPUT) return standardOutputDestination(options.signal);
  const folder = await FolderDestination.open(output, options.signal);
  return job ? jobDestination(folder, output, job) : folder;
}

export const FILE_OUTPUT: Output<ShardFiles> = {
  layoutOf,

  async prepare(run) {
    const { output = DEFAULT_OUTPUT, signal } = run.options;
    const destination = await openDestination(output, run);
    try {
      const write = await prepareTables(run, destination);
      const names = run.dataset.tables.map(({ name }) => name);
      if (output !== STANDARD_OUTPUT) await refuseWritingIntoTable(output, names, signal);
      return {
        write: async () => ({ result: await write(), receipt: [] }),
        async commit(shards) {
          destination.adoptShards?.(shards);
          await destination.commit();
          return {};
        },
        release: () => destination.release(),
      };
    } catch (error) {
      await destination.release();
      throw error;
    }
  },

  async writeShard(run) {
    const { pool, options, job } = run;
    const receipt: ShardFiles = [];
    const destination = shardDestination(await openStorage(options.output!, options.signal), job, receipt);
    try {
      const write = await prepareTables(run, destination);
      const result = await write();
      await destination.commit();
      return { result, receipt };
    } finally {
      await pool.close();
      await destination.release();
    }
  },
};
