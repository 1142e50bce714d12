import { Workspace } from "../../batch/workspace.ts";
import type { Dataset } from "../../spec/dataset.ts";
import { openStorage } from "../../storage/open.ts";
import { type StagedFile, writeWholeFile } from "../../storage/storage.ts";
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
const NOTHING_TO_COMMIT = { commit: async () => {}, release: async () => {} };

type Plan = Pick<SinkOptions, "runId" | "hadoopNames">;
type Written = (StagedFile & { table: string })[];

function pathUnder({ hadoopNames }: Plan, path: string): string {
  return hadoopNames ? path.replace(/^.*\/part-(\d+)\.txt/s, `${HADOOP_PART}$1`) : path;
}

export async function prepare(dataset: Dataset, options: SinkOptions): Promise<PendingOutput<Plan, Written>> {
  const { output, runId, hadoopNames, signal } = options;
  const plan = { runId, hadoopNames };
  const storage = await openStorage(output, signal);
  const folder = new FolderDestination(storage);
  const owns = hadoopNames ? (path: string) => path.startsWith(HADOOP_PART) : undefined;
  const destination: Destination = {
    ...NOTHING_TO_COMMIT,
    writesAtOffsets: false,
    claim: (claim, paths) =>
      folder.claim(
        { ...claim, owns },
        paths.map((path) => pathUnder(plan, path)),
      ),
  };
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
      await folder.commit();
      if (hadoopNames) await writeWholeFile(storage, SUCCESS_MARKER, new Uint8Array());
      return undefined;
    },
    async release() {
      await folder.release();
      await (await openStorage(output)).clearLeftovers([], runId);
    },
  };
}

export async function writeShard(dataset: Dataset, plan: Plan, options: GenerateOptions) {
  const staging = (await openStorage(options.output!, options.signal)).stage(plan.runId);
  const tables = new Map<string, string>();
  const destination: Destination = {
    ...NOTHING_TO_COMMIT,
    writesAtOffsets: staging.writesAtOffsets,
    claim: async (claim) => (path) => {
      tables.set(pathUnder(plan, path), claim.name);
      return staging.create(pathUnder(plan, path));
    },
  };
  const pool = new WorkerPool(threadCount(options), options.signal);
  try {
    const result = await writeDataset(dataset, pool, destination, options);
    const written: Written = (await staging.handOver()).map((file) => ({
      ...file,
      table: tables.get(file.path)!,
    }));
    return { result, written };
  } finally {
    await pool.close();
    await staging.discard();
  }
}
