import type { InputFormat, InputOptions, ScanJobOptions, TableOptions } from "../scan/options.ts";
import type { Dialect } from "./sql/dialects.ts";

export type SchemaFormat = "sql" | "avsc" | "spark-schema" | "iceberg-schema" | "json-schema" | "dbt";

export interface InferOptions
  extends Omit<InputOptions, "inputFormat">,
    TableOptions,
    Pick<ScanJobOptions, "threads" | "onProgress"> {
  /** By default, told from the source's name and first bytes. */
  inputFormat?: InputFormat | SchemaFormat;
  /** Whose meaning SQL's types have. By default, told from the syntax. */
  dialect?: Dialect;
  /** Learns the values from the rows of the data. The spec then holds some of them, and is not anonymous. */
  profile?: boolean;
  /** Leaves each column the whole range of its type, in place of the values that its name suggests. */
  extremes?: boolean;
  /** `false` gives plain JSON, and puts what the comments would say among the notes. */
  comments?: boolean;
  /** A file to write the spec to, or `-` for standard output. By default it is only returned. */
  output?: string;
  /** Replaces that file if it is there. */
  overwrite?: boolean;
  /** Stops the work, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface InferResult {
  /** The spec: JSON, with comments unless they were turned off. */
  text: string;
  tables: { name: string; columnCount: number }[];
  /** What was not read, what the spec does not follow, and other remarks on the source. */
  notes: string[];
}
