import { refuse } from "../base/error.ts";
import { option } from "../base/options.ts";
import { isTextFormat } from "../formats/registry.ts";
import type { TableOptions } from "../scan/options.ts";
import type { Dataset, Overrides } from "../spec/dataset.ts";
import { checkWholeNumber, type JobOptions } from "../threads/options.ts";

export const DEFAULT_OUTPUT = "output";
export const STANDARD_OUTPUT = "-";
/** Part numbers have five digits. */
export const MOST_PARTS = 100_000;

export interface Shard {
  /** Counts from 0. */
  index: number;
  count: number;
}

/** For a `kafka://` output alone. */
export interface KafkaOptions {
  /** The column that gives each message its key, and so its partition. */
  key?: string;
  /** Rows a second. By default, as many as the brokers take. */
  rate?: number;
  /** Seconds after which the run ends. Without `rowCount`, nothing else ends it. */
  duration?: number;
  /** Goes on until the signal, and then resolves. */
  forever?: boolean;
  /** The most bytes in a batch of messages, before compression. By default, a million. */
  batchSize?: number;
  /** Seconds for which a batch is sent again after transient faults. By default, 120. */
  retryTime?: number;
}

export interface IcebergOptions extends Pick<TableOptions, "catalog" | "warehouse"> {
  /** Where in `catalog` the tables go, with dots between its levels. */
  namespace?: string;
}

export interface GenerateOptions extends Overrides, JobOptions, KafkaOptions, IcebergOptions {
  /** A folder, a `kafka://` topic, a `postgres://` database, or `-` for standard output. By default, `output`. */
  output?: string;
  /** Writes only this one of the spec's tables, with the rows that it has among all. */
  table?: string;
  /** Splits the rows into this many parts. */
  files?: number;
  /** Writes one part alone, with the bytes that `files` gives it. */
  shard?: Shard;
  /** Columns whose values name Hive-style folders, and which are left out of the files. For Iceberg, partition fields. */
  partitionBy?: string[];
  /** Bytes to write, roughly, in place of `rowCount`. */
  size?: number;
  /** Hears the row count that `size` came to, before any row is written. */
  onSized?: (rowCount: number) => void;
  /** Hears of edge cases that the format cannot hold, before any row is written. */
  onNote?: (note: string) => void;
  /** Also replaces files that lakeproof did not write, where they are in the way, or the rows of a database's tables. */
  overwrite?: boolean;
  /** Adds the rows to a database's tables that hold some already. */
  append?: boolean;
}

export interface WrittenFile {
  path: string;
  rowCount: number;
  byteLength: number;
}

export interface GenerateResult {
  /** A topic counts as one file, and so does each table of a database. */
  files: WrittenFile[];
  rowCount: number;
  byteLength: number;
  /** The folder or the catalog name of each Iceberg table. `files` are their data files. */
  tables?: string[];
  /** The address of a database, without its settings. */
  database?: string;
  /** Of a topic: the `startRow` to go on from. */
  nextRow?: number;
}

/** The checks of parts, sizes and standard output that need no spec. */
export function checkFileOptions(options: GenerateOptions): void {
  const { files, shard, size, partitionBy, overwrite } = options;
  if (files !== undefined) checkWholeNumber("files", files, 1, MOST_PARTS);
  if (shard) {
    checkWholeNumber("shard.count", shard.count, 1, MOST_PARTS);
    checkWholeNumber("shard.index", shard.index, 0, shard.count - 1);
    if (files !== undefined)
      refuse(`${option("shard")} I/N writes one of N files. Leave out ${option("files")}.`, "shard");
  }
  if (size !== undefined) {
    checkWholeNumber("size", size, 1, Number.MAX_SAFE_INTEGER);
    if (options.rowCount !== undefined)
      refuse(`${option("size")} chooses the number of rows. Leave out ${option("rowCount")}.`, "size");
  }
  if (options.output !== STANDARD_OUTPUT) return;
  if (files !== undefined)
    refuse(
      `Standard output takes one file. Leave out ${option("files")}, or use ${option("shard")}.`,
      "files",
    );
  if (partitionBy?.length)
    refuse(`Standard output has no folders. Leave out ${option("partitionBy")}.`, "partitionBy");
  if (overwrite)
    refuse(`Standard output has nothing to replace. Leave out ${option("overwrite")}.`, "overwrite");
}

export function checkOptionsFor({ tables, format }: Dataset, options: GenerateOptions): void {
  if (tables.length > 1 && options.size !== undefined)
    refuse(`${option("size")} needs a spec with one table.`, "size");
  if (options.size !== undefined && tables[0]!.changes)
    refuse(`${option("size")} cannot size a table with "changes". Use ${option("rowCount")}.`, "size");
  if (options.output !== STANDARD_OUTPUT) return;
  if (tables.length > 1)
    refuse(
      `Standard output takes one table, and this spec has several. Give a folder, or name one with ${option("table")}.`,
    );
  const isReadable =
    isTextFormat(format) && (tables[0]!.writerOptions[format]?.compression ?? "none") === "none";
  if (!isReadable && process.stdout.isTTY) {
    refuse(
      `This output is binary, and standard output is a terminal. Redirect it, or use ${option("format", "csv")} or ${option("format", "jsonl")}.`,
      "format",
    );
  }
}
