import type { InputFormat } from "../../formats/input-formats.ts";
import type { TableOptions } from "../../iceberg/read/options.ts";

export { INPUT_FORMATS, type InputFormat } from "../../formats/input-formats.ts";
export type { TableOptions };

/** How to understand a file. */
export interface InputOptions {
  /** By default, told from each file's first bytes and name. */
  inputFormat?: InputFormat;
  /** What stands between the fields of CSV. By default, told from the text. */
  delimiter?: string;
  /** Whether CSV starts with the names of the columns. */
  header?: boolean;
  /** What stands for null in CSV. */
  nullText?: string;
}

/** Which rows and columns to take. */
export interface QueryOptions {
  /** Names of columns, or paths such as `address.city`, in the order wanted. */
  columns?: string[];
  /** A condition such as `amount > 10 AND status IN ('new', 'paid')`. */
  where?: string;
  /** The most rows. */
  limit?: number;
}

export interface ScanOptions extends InputOptions, QueryOptions, TableOptions {
  /** The path of an Iceberg schema's JSON, under which the files are read. */
  schema?: string;
  /** The path of an Iceberg name mapping's JSON, which gives ids to files that have none. */
  nameMapping?: string;
  /** Stops the work, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface ScanProgress {
  /** Rows that have passed the filter. */
  rowsDone: number;
  /** Of the input, read or ruled out. */
  bytesDone: number;
  /** Of the whole input. */
  byteCount: number;
}

export interface ScanJobOptions extends ScanOptions {
  /** By default, one for each core. It changes no byte of the output. */
  threads?: number;
  /** Called once before the first row, and then as the work goes on. */
  onProgress?: (progress: ScanProgress) => void;
}
