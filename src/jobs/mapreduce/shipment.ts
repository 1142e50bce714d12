import type { Dataset } from "../../spec/dataset.ts";
import type { GenerateOptions, GenerateResult } from "../generate/options.ts";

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

/** Those that are plain data. */
export type ShardOptions = Pick<
  GenerateOptions,
  "output" | "threads" | "partitionBy" | "compression" | "key" | "batchSize" | "retryTime"
>;

/** Each kind of output. A mapper loads only its own. */
export const SINKS = {
  files: () => import("./to-files.ts"),
  iceberg: () => import("./to-iceberg.ts"),
  kafka: () => import("./to-kafka.ts"),
};

export interface Shipment {
  /** The checked spec, which holds the values of its value files. */
  dataset: Dataset;
  sink: keyof typeof SINKS;
  /** The sink's own. */
  plan: unknown;
  options: ShardOptions;
  mappers: number;
  /** Credentials travel here, since anyone may read a job's settings. */
  environment: Record<string, string>;
}

/** A mapper's one line of output. Hadoop keeps that of one attempt. */
export interface ShardReport<Written> {
  index: number;
  result: GenerateResult;
  /** What the sink needs to commit the shard. */
  written: Written;
}

export interface SinkOptions extends GenerateOptions {
  output: string;
  files: number;
  /** In the names of the job's temporary files. */
  runId: string;
  /** Whether parts are named as Hadoop names them, directly in the output folder. */
  hadoopNames: boolean;
}

/** An output from before the job is submitted until it is committed. `release` comes last. */
export interface PendingOutput<Plan, Written> {
  plan: Plan;
  /** Where the mappers write, where that is not the output itself. */
  places?: string[];
  /** Local files that they need, by their names in the archive. */
  attachments?: Record<string, string>;
  /** What a failed job leaves, where that is not just the earlier output. */
  aftermath?: string;
  /** Takes the shards in order. */
  commit(written: Written[]): Promise<Partial<GenerateResult> | undefined>;
  release(): Promise<void>;
}
