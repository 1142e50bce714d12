import type { Written } from "../../schema/written.ts";

// "Actions" in Delta's PROTOCOL.md, as far as a reader needs them.

export interface Protocol {
  minReaderVersion: number;
  minWriterVersion: number;
  readerFeatures?: string[] | null;
}

export interface Metadata {
  format?: { provider: string };
  schemaString: string;
  partitionColumns?: string[] | null;
  configuration?: Record<string, string> | null;
}

export interface DeletionVectorDescriptor {
  storageType: string;
  pathOrInlineDv: string;
  offset?: number | null;
  sizeInBytes: number;
  cardinality: number | bigint;
}

export interface RemoveFile {
  /** A URI, mostly relative to the table's folder. */
  path: string;
  deletionVector?: DeletionVectorDescriptor | null;
}

export interface AddFile extends RemoveFile {
  /** By the columns' physical names. A checkpoint in Parquet gives a `Map`. */
  partitionValues?: Record<string, string | null> | Map<string, string | null> | null;
  size: number | bigint;
  modificationTime: number | bigint;
  /** JSON. A checkpoint may have the same as a struct instead. */
  stats?: string | null;
  stats_parsed?: Written;
}

export interface CommitInfo {
  timestamp?: number;
  inCommitTimestamp?: number;
  operation?: unknown;
  operationMetrics?: Record<string, unknown> | null;
}

/** A line of a commit, or a row of a checkpoint. */
export interface Action {
  protocol?: Protocol | null;
  metaData?: Metadata | null;
  add?: AddFile | null;
  remove?: RemoveFile | null;
  sidecar?: { path: string; sizeInBytes: number | bigint } | null;
  commitInfo?: CommitInfo | null;
}
