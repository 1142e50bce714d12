import type { Span } from "../batch/arena.ts";
import type { RowRange } from "../batch/row-range.ts";
import type { RowSource, TableShape } from "../batch/row-source.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { ConnectSchema } from "../schema/types.ts";
import type { WriterOptions } from "../schema/writer-options.ts";
import type { Dirt } from "../spec/dirty/kinds.ts";

/** The key of the metadata that holds a field's exact type, where a format has only one near it. */
export const EXACT_TYPE_KEY = "lakeproof.type";

/** Plain data, from which every thread makes the same writer. */
export interface WriteSettings extends TableShape {
  name: string;
  /** Sync markers and the like derive from it, so that reruns give the same bytes. */
  seed: bigint;
  options: WriterOptions;
  /** A text format adds the faults that only text can hold. Chunks must then count the table's own rows. */
  dirt?: Dirt;
  /** Names the record of a row, in Avro. */
  connect?: ConnectSchema;
}

/** A part of a file that one thread encodes without knowing where it will lie. Plain data. */
export interface Chunk extends RowRange {
  /** The top-level columns, where a format splits a group of rows over several chunks. */
  columns?: RowRange;
}

export interface EncodedChunk<Summary = unknown> {
  /** The bytes, in file order, in the workspace's output arena. */
  spans: Span[];
  /** Plain data that the footer needs. */
  summary: Summary;
}

interface PlacedChunk<Summary = unknown> {
  chunk: Chunk;
  offset: number;
  byteLength: number;
  summary: Summary;
}

/** What a file holds around its chunks. One for each file, on the thread that orders the chunks. */
export interface FileFrame<Summary = unknown> {
  header: Uint8Array;
  /** Called for each chunk, in file order. */
  add(placed: PlacedChunk<Summary>): void;
  /** `offset` is where the footer will start. */
  footer(offset: number): Uint8Array;
}

export interface FormatWriter<Summary = unknown> {
  /** With its dot, such as `.parquet` or `.csv.gz`. */
  extension: string;
  /** Cuts rows into chunks, by the settings alone and so whatever the number of threads. */
  planChunks(rows: RowRange): Iterable<Chunk>;
  /** Leaves the scratch arena as it found it. The caller resets the output arena once the bytes are written. */
  encode(rows: RowSource, chunk: Chunk): EncodedChunk<Summary>;
  startFile(): FileFrame<Summary>;
}

/** What a format's `writer.ts` exports. It throws a `LakeproofError` for a schema that the format cannot hold. */
export type CreateWriter = (workspace: Workspace, settings: WriteSettings) => Promise<FormatWriter>;
