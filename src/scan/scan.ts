import type { Address, Arena } from "../batch/arena.ts";
import type { RowRange } from "../batch/row-range.ts";
import type { Batch } from "../batch/vector.ts";
import type { Audit, PartAudit } from "../filter/audit/audit.ts";
import type { Claim } from "../filter/audit/claim.ts";
import type { Filter } from "../filter/filter.ts";
import type { LineLayout } from "../formats/delimited/fields.ts";
import type { FileReader, TextReadOptions } from "../formats/reader.ts";
import type { MappedField, StoredNames } from "../schema/resolve.ts";
import type { Field, Literal } from "../schema/types.ts";
import type { FormatName, InputFormat } from "../schema/writer-options.ts";
import type { WorkerPool } from "../threads/pool.ts";
import type { Recipe } from "../threads/recipe.ts";
import type { Check } from "./check.ts";
import type { Note } from "./notes.ts";

// A scan, its files and its tasks are plain data, so that they can be sent to a worker.

/** Says that some rows of a file are deleted. A table format adds what its `DeleteMasks` need to find them. */
export interface FileDeletes {
  /** Of the commit that added the file. A table may hold one file twice, and then other deletes apply to each. */
  sequenceNumber: bigint;
  /** Whether its mask needs the true position of each row in the file. */
  byPosition: boolean;
}

/** A byte for each row of a batch of the scan's `readFields`: 1 unless the row is deleted. */
export type RowMask = (batch: Batch, firstRow: number) => Address;

/** An open file whose deleted rows are wanted. */
export interface MaskedFile {
  scan: Scan;
  /** Lasts as long as the file is open. */
  arena: Arena;
  /** As its splits state it. Those of Avro state none. */
  rowCount: number;
  /** If given, the files of deletes are audited too. */
  audits?: PartAudit[];
}

/** One thread's means to find the deleted rows of one file after another. */
export interface DeleteMasks {
  /** The mask lasts until the next call, and no longer than the file's arena. */
  maskOf(deletes: FileDeletes, file: MaskedFile): Promise<RowMask>;
  close(): void;
}

export interface StoredFile {
  /** Where it is opened. */
  path: string;
  /** The file as messages name it. */
  name: string;
  byteLength: number;
  /** From a listing. Threads open a file many times, and must all find the same one. */
  version?: string;
  /** Recognised on opening, unless it is given. */
  format?: InputFormat;
  /** Columns that have one value in the whole file, by name. */
  constants?: Map<string, Literal>;
  /** The same by field id, as a table's partitions state them. */
  identities?: Map<number, Literal>;
  deletes?: FileDeletes;
  /** What its folders or its table state about all its rows, in terms of the scan's fields. Only for an audit. */
  claims?: Claim[];
  /** One word of shared memory, to which every thread adds the bytes that it takes from the storage. */
  meter?: BigInt64Array;
}

export interface OpenSource {
  reader: Omit<FileReader, "details">;
  /** Of a stored file. */
  byteLength?: number;
  close(): void;
}

/** Rows that are read as if they lay in a file, such as those of a spec. No two of a scan have the same name. */
export interface VirtualFile extends Pick<StoredFile, "name" | "byteLength" | "constants"> {
  source: Recipe<OpenSource>;
}

export type ScanFile = StoredFile | VirtualFile;

/** Which rows and columns to take from any file. */
export interface Scan {
  /** The columns of every batch. */
  fields: Field[];
  /** `fields` in the same order, whole where the filter needs them, and then other columns that it or deletes need. */
  readFields: Field[];
  filter?: Filter;
  limit?: number;
  /** Whether the ids in the files mean the same as those of the fields. If not, names alone count. */
  trustsIds: boolean;
  nameMapping?: MappedField[];
  storedNames?: StoredNames;
  /** Whether a file's integers and decimals may be read as doubles and as decimals with more places. */
  widensNumbers?: boolean;
  /** If given, a file whose columns lack ids is refused with this message. */
  missingIdsMessage?: string;
  text: TextReadOptions;
  /** Needed where any file has `deletes`. */
  masks?: Recipe<DeleteMasks>;
}

export interface FileOutline extends Pick<FileReader, "fields" | "splits"> {
  name: string;
}

/** Where in a table's history a scan reads. */
export interface TableState {
  /** What messages call it, such as "Iceberg table". */
  title: string;
  /** Where the table lies. */
  folder: string;
  /** The one that was read. */
  metadataFile: string;
  /** Whether it reads under the table's current schema. If not, it reads under that of the snapshot. */
  isCurrent: boolean;
  /** How many appends lead up to the snapshot, itself included. Unknown once an ancestor has expired. */
  appendCount?: number;
  /** The same for all snapshots but compactions, which change no row. */
  commitCount?: number;
}

export interface ScanPlan {
  scan: Scan;
  /** In row order. */
  files: ScanFile[];
  /** Of a file that was opened for planning, which need not be opened again to be cut into tasks. */
  outline?: FileOutline;
  /** Spreads small files over at least so many tasks. Only for jobs whose output does not depend on the tasks. */
  leastTasks?: number;
  /** The format whose types the columns have, where it is known. */
  format?: FormatName;
  /** Of a place without a format that has only JSON for a variant: the format that holds one in the same way. */
  holdsVariantsLike?: FormatName;
  /** Of delimited text, whose columns are the fields of lines, as the text that they are. */
  lines?: LineLayout;
  /** Of a table that has a history. */
  table?: TableState;
  /** Says why the types cannot be held against a spec's, where the place chooses its own. */
  ownTypesReason?: string;
  /** The planner's. Those of the files' readers are added as the rows are read. */
  notes?: Note[];
  /** Makes the first `runScan` hold all metadata about the columns that it reads against their values. */
  audit?: Audit;
  /** Of plain files: all that were found, even those that the filter rules out. */
  listed?: StoredFile[];
  /** Frees what the files lie in, such as the copy of standard input, once no thread reads them. */
  release?(): void;
  /** The same source under changed fields, where it parses text into them. */
  retype?(file: VirtualFile, change: (field: Field) => Field): VirtualFile;
  /** Asks the place questions of its own about these columns, once their cells have been compared. */
  runChecks?(pool: WorkerPool, columns: string[], signal?: AbortSignal): Promise<Check[]>;
}

export interface FilePart {
  file: ScanFile;
  /** By default, all. */
  splits?: number[];
  /** Of its one split, where threads share that. */
  rows?: RowRange;
  /** Whether rows that the filter refuses may go undecoded, which moves the ends of batches. */
  maySkipRows?: boolean;
  isAudited?: boolean;
}

/** What one thread reads at a go. */
export type ScanTask = FilePart[];
