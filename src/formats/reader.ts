import type { Span } from "../batch/arena.ts";
import type { RowRange } from "../batch/row-range.ts";
import type { Batch } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { ClaimSource } from "../filter/audit/claim.ts";
import type { DescribedRows, LeafStatistics } from "../filter/prune.ts";
import type { Field } from "../schema/types.ts";
import type { CsvDialect } from "../schema/writer-options.ts";
import type { InputFile } from "../storage/input-file.ts";
import type { ColumnFacts } from "./column-facts.ts";
import type { SchemaMemo } from "./schema-memo.ts";

/** A part of a file that a thread reads alone: a row group, a stripe, a record batch, or a range of blocks or lines. */
export interface Split extends DescribedRows {
  byteLength: number;
  /** Whether a cursor gets past its rows without decoding most of them, so that threads can share it. */
  isDivisible?: boolean;
}

/** Reads parts of one split, from front to back. */
export interface SplitCursor {
  /** As `FileReader.read`. The rows must lie behind those that were read before. */
  read(rows: RowRange): AsyncIterable<Batch>;
  close(): Promise<void>;
}

/** Decodes several whole files into one batch, in the scratch arena. It need not tell what is wrong with one. */
export interface Gatherer {
  /** Gives its rows, or `undefined` if it is unlike the first, damaged or one too many. Its bytes must last until `finish`. */
  add(file: Span): number | undefined;
  /** `undefined` if the files have to be read one by one after all. */
  finish(): Promise<Batch | undefined>;
}

/** True only of a whole file that would open with the reader's schema, and with no note. It may deny that of any. */
export type SchemaTest = (file: Span) => boolean;

export type ColumnDetails = ColumnFacts & LeafStatistics;

/** What `inspect` shows beside the schema. */
export interface FileDetails {
  /** Such as the writer, the version and the codec. */
  properties: Record<string, string>;
  /** Such as "row group". */
  partName: string;
  parts: { rowCount?: number; byteLength: number; columns?: ColumnDetails[] }[];
}

export interface FileReader extends ClaimSource {
  fields: Field[];
  /** In row order, and the same in every thread that opens the file. */
  splits: Split[];
  /**
   * Decodes one split. `projection` is `fields` with columns and struct fields left out, at any depth, and the rest
   * in file order. With no columns at all, the batches only count rows.
   *
   * A batch is capped in rows and bytes, and lasts until the next is asked for. It lies in the reader's own memory
   * or in the scratch arena, which the caller releases between batches. Dictionaries last until the iteration ends.
   */
  read(split: number, projection: Field[]): AsyncIterable<Batch>;
  /** For a split that is divisible. */
  openCursor?(split: number, projection: Field[]): SplitCursor;
  /** For other small files like this one. Both live in the scratch arena, and work once this file is closed. */
  gather?(projection: Field[]): Gatherer | undefined;
  testSchema?(): SchemaTest | undefined;
  details(): Promise<FileDetails>;
  /**
   * What was not read, and whatever else the user must hear, as sentences that do not name the file. `read` may add
   * to them. Equal ones are shown once, so a note should not depend on the splits that this thread has read.
   */
  notes?: Iterable<string>;
}

/** For text, which does not state its own types or dialect. */
export interface TextReadOptions {
  /**
   * The types to parse columns of these names as. Others are inferred. Hive's unnamed columns take their names.
   * A recursive Avro type is read as deep as these go.
   */
  fields?: Field[];
  /** A name mapping knows the columns by the names that they are stored under. */
  keepsNames?: boolean;
  /** Iceberg's engines take dates as they are stored, whatever calendar a file states. */
  keepsCalendar?: boolean;
  /** What the others were found to be when the file was first opened, so that they are not inferred again. */
  inferred?: Field[];
  delimiter?: string;
  header?: boolean;
  nullText?: string;
  csvDialect?: CsvDialect;
  encoding?: string;
}

/** What a format's `reader.ts` exports. Bad input gives a `LakeproofError`; the caller adds the file's name. */
export type OpenReader = (
  workspace: Workspace,
  file: InputFile,
  options: TextReadOptions,
  memo?: SchemaMemo,
) => Promise<FileReader>;
