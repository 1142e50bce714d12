import { openStorage } from "../storage/open.ts";
import type { Destination, FolderDestination } from "../storage/publish/destination.ts";
import { type StagedFile, type Storage, writeWholeFile } from "../storage/storage.ts";
import type { HadoopJob } from "./output.ts";

// Mappers only stage their files. The submitter publishes those of one attempt each, so that the earlier output
// stays until all of the new output is there.

const SUCCESS_MARKER = "_SUCCESS";
const HADOOP_PART = "part-m-";

export type ShardFiles = (StagedFile & { table: string; part: number })[];

export interface JobDestination extends Destination {
  /** Adds the files that mappers staged, in the order of their parts, to what `commit` publishes. */
  adoptShards?(shards: ShardFiles[]): void;
}

function pathUnder({ hadoopNames }: HadoopJob, path: string): string {
  return hadoopNames ? path.replace(/^.*\/part-(\d+)\.txt/s, `${HADOOP_PART}$1`) : path;
}

/** The folder as the submitter sees it. */
export function jobDestination(folder: FolderDestination, output: string, job: HadoopJob): JobDestination {
  const { storage } = folder;
  const owns = job.hadoopNames ? (path: string) => path.startsWith(HADOOP_PART) : undefined;
  return {
    writesAtOffsets: false,
    claim: (claim, paths) =>
      folder.claim(
        { ...claim, owns },
        paths.map((path) => pathUnder(job, path)),
      ),
    adoptShards(shards) {
      for (const { table, ...file } of shards.flat()) folder.adopt(table, [file]);
    },
    async commit() {
      if (!job.hadoopNames) return folder.commit();
      // These parts go in place one by one, and the marker must not vouch for a mix of old and new.
      await folder.commit(() => storage.remove(SUCCESS_MARKER));
      await writeWholeFile(storage, SUCCESS_MARKER, new Uint8Array());
    },
    async release() {
      await folder.release();
      // Without the signal, since a job that was stopped must be cleared up too.
      await (await openStorage(output)).clearLeftovers([], job.runId);
    },
  };
}

/** The folder as a mapper sees it. Its commit leaves the files staged, and adds them to `staged`. */
export function shardDestination(storage: Storage, job: HadoopJob, staged: ShardFiles): Destination {
  const staging = storage.stage(job.runId);
  const owners = new Map<string, { table: string; part: number }>();
  return {
    writesAtOffsets: staging.writesAtOffsets,
    claim: async (claim) => (path, part) => {
      owners.set(pathUnder(job, path), { table: claim.name, part });
      return staging.create(pathUnder(job, path));
    },
    async commit() {
      for (const file of await staging.handOver()) staged.push({ ...file, ...owners.get(file.path)! });
    },
    release: () => staging.discard(),
  };
}
