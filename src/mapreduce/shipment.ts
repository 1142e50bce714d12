import type { GenerateOptions } from "../write/options.ts";
import type { HadoopJob, Written } from "../write/output.ts";
import type { DatasetPlan } from "../write/row-plan.ts";

// What passes between the submitter and its mappers.

/** The archive's name in a task's folder. */
export const ARCHIVE_LINK = "lakeproof";
export const ARCHIVE_FILES = {
  command: "dist/cli.cjs",
  shipment: "job",
  node: "node",
  certificates: "ca.pem",
};
export const MAPPER_COMMAND = "mapper";

/** The options that mappers need, all of which are plain data. */
export function shardOptionsOf(options: GenerateOptions): GenerateOptions {
  const { output, threads, partitionBy, compression, key, batchSize, retryTime } = options;
  return { output, threads, partitionBy, compression, key, batchSize, retryTime };
}

export interface Shipment {
  /** It holds the checked spec, with the values of its value files. */
  dataset: DatasetPlan;
  job: HadoopJob;
  places: string[];
  shared?: unknown;
  options: GenerateOptions;
  mappers: number;
  /** The variables that are no secret. */
  environment: Record<string, string>;
  /** The names of the others, which come with the job's credentials. */
  secretNames: string[];
}

/** A mapper's one line of output. Hadoop keeps that of one attempt. */
export interface ShardReport extends Written<unknown> {
  index: number;
}
