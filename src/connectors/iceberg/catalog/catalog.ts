import { ServiceError } from "../../../base/error.ts";
import type { PartitionSpec, Snapshot, TableMetadata, TableSchema } from "../metadata.ts";

export interface LoadedTable {
  metadata: TableMetadata;
  /** The metadata file, as messages name it. */
  source: string;
  /** The folder in which the table was found, which need not be where its metadata says it lies. */
  folder?: string;
}

/** The first numbers that a new table may use. A catalog counts on from the table that is replaced. */
export interface FirstNumbers {
  schemaId: number;
  specId: number;
  sequenceNumber: bigint;
  rowId: bigint;
}

/**
 * A whole table. Schemas and specs are numbered one by one from `FirstNumbers`, and no two are alike: a history that
 * returns to an earlier one uses its id again, as catalogs do. The current schema has the columns of every spec.
 */
export interface NewTable {
  schemas: TableSchema[];
  currentSchemaId: number;
  lastColumnId: number;
  specs: PartitionSpec[];
  defaultSpecId: number;
  /** Oldest first. The last is the current one. */
  snapshots: Snapshot[];
  /** Snapshot ids by name. */
  tags?: Record<string, bigint>;
  properties: Record<string, string>;
}

/** The tag of a snapshot in a table with changes. */
export function batchTag(batch: number): string {
  return `batch-${batch}`;
}

export interface DraftOptions {
  formatVersion: number;
  /** Also replace a table of ours that someone has changed since. */
  overwrite: boolean;
}

/** The first schema and partition spec of a table's history, both with the id 0. */
export interface Beginning {
  schema: TableSchema;
  spec: PartitionSpec;
}

/** The right to make a table, as long as nobody else commits first. */
export interface TableDraft {
  /** The absolute address below which its files go. They need names that no other run uses. */
  location: string;
  first: FirstNumbers;
  /** Our earlier table, which the commit replaces. */
  earlier?: LoadedTable;
  /** All or nothing. After any error but a `CommitRefusedError` the table may be there, so its files must stay. */
  commit(table: NewTable): Promise<void>;
}

/** Where one table is registered: a folder, or a name in a REST catalog. */
export interface TableHome {
  /** As messages name it. */
  name: string;
  /** Refuses at once if a table is there that may not be replaced. */
  draft(options: DraftOptions, beginning: Beginning): Promise<TableDraft>;
}

/** The commit has certainly not happened. */
export class CommitRefusedError extends ServiceError {
  override readonly code = "CONFLICT";
}

export function lostRaceError(name: string): CommitRefusedError {
  return new CommitRefusedError(
    `Another writer committed to ${name} first, and its table stands. Run again once it is done.`,
  );
}
