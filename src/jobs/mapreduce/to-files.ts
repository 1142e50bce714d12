import { Workspace } from "../../batch/workspace.ts";
import type { Dataset } from "../../spec/dataset.ts";
import { openStorage } from "../../storage/open.ts";
import { type StagedFile, type Staging, type Storage, writeWholeFile } from "../../storage/storage.ts";
import { checkOptionsFor, type GenerateOptions } from "../generate/options.ts";
import { prepareTable } from "../generate/table-job.ts";
import { writeDataset } from "../generate/write-dataset.ts";
import { threadCount } from "../options.ts";
import { WorkerPool } from "../pool/pool.ts";
import { type Destination, FolderDestination } from "../sink/destination.ts";
import type { PendingOutput, SinkOptions } from "./shipment.ts";

// Mappers only stage their files. The submitter publishes those of one attempt each, so that the earlier output
// stays until all of the new output is there.

const SUCCESS_MARKER = "_SUCCESS";
const HADOOP_PART = "part-m-";

type Plan = Pick<SinkOptions, "runId" | "hadoopNames">;
type Written = (StagedFile & { table: string })[];

function pathUnder({ hadoopNames }: Plan, path: string): string {
  return hadoopNames ? path.replace(/^.*\/part-(\d+)\.txt/s, `${HADOOP_PART}$1`) : path;
}

/** The folder as the submitter sees it. */
function jobDestination(
  storage: Storage,
  folder: FolderDestination,
  plan: Plan,
  output: string,
): Destination {
  const owns = plan.hadoopNames ? (path: string) => path.startsWith(HADOOP_PART) : undefined;
  return {
    writesAtOffsets: false,
    claim: (claim, paths) =>
      folder.claim(
        { ...claim, owns },
        paths.map((path) => pathUnder(plan, path)),
      ),
    async commit() {
      await folder.commit();
      if (plan.hadoopNames) await writeWholeFile(storage, SUCCESS_MARKER, new Uint8Array());
    },
    async release() {
      await folder.release();
      // Without the signal, since a job that was stopped must be cleared up too.
      await (await openStorage(output)).clearLeftovers([], plan.runId);
    },
  };
}

/** The folder as a mapper sees it. Its commit leaves the files staged, and adds them to `written`. */
function shardDestination(staging: Staging, plan: Plan, written: Written): Destination {
  const tables = new Map<string, string>();
  return {
    writesAtOffsets: staging.writesAtOffsets,
    claim: async (claim) => (path) => {
      tables.set(pathUnder(plan, path), claim.name);
      return staging.create(pathUnder(plan, path));
    },
    async commit() {
      for (const file of await staging.handOver()) written.push({ ...file, table: tables.get(file.path)! });
    },
    release: () => staging.discard(),
  };
}

export async function prepare(dataset: Dataset, options: SinkOptions): Promise<PendingOutput<Plan, Written>> {
  const { output, runId, hadoopNames, signal } = options;
  const plan = { runId, hadoopNames };
  const storage = await openStorage(output, signal);
  const folder = new FolderDestination(storage);
  const destination = jobDestination(storage, folder, plan, output);
  checkOptionsFor(dataset, options);
  const run = {
    pool: new WorkerPool(1),
    destination,
    workspace: new Workspace(),
    format: dataset.format,
    options,
  };
  for (const table of dataset.tables) await prepareTable(run, table);

  return {
    plan,
    async commit(shards) {
      for (const [part, files] of shards.entries()) {
        for (const { table, ...file } of files) folder.adopt(table, [{ ...file, part }]);
      }
      await destination.commit();
      return undefined;
    },
    release: destination.release,
  };
}

export async function writeShard(dataset: Dataset, plan: Plan, options: GenerateOptions) {
  const storage = await openStorage(options.output!, options.signal);
  const written: Written = [];
  const destination = shardDestination(storage.stage(plan.runId), plan, written);
  const pool = new WorkerPool(threadCount(options), options.signal);
  try {
    const result = await writeDataset(dataset, pool, destination, options);
    await destination.commit();
    return { result, written };
  } finally {
    await pool.close();
    await destination.release();
  }
}
