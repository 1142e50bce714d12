import type { Spec } from "../spec/load.ts";

export const TESTED_FORMATS = ["parquet", "orc", "avro", "iceberg"] as const;
export type TestedFormat = (typeof TESTED_FORMATS)[number];

export const PYTHON_READERS = ["duckdb", "polars", "pyarrow", "datafusion", "pyiceberg"] as const;
export const JAVA_READERS = ["spark", "parquet-java", "orc-java", "avro-java", "iceberg-java"] as const;
export const READER_NAMES = [...PYTHON_READERS, ...JAVA_READERS, "lakeproof"] as const;
export type ReaderName = (typeof READER_NAMES)[number];

export interface TestReaderOptions {
  /** A built-in adapter. Give this or `command`. */
  reader?: ReaderName;
  /** The interpreter that has the reader installed. By default, `python3`. */
  python?: string;
  /** The jars of a Java reader. By default, `CLASSPATH`, and for Spark the jars of `SPARK_HOME`. */
  classPath?: string;
  /** A shell command that starts an adapter of your own. */
  command?: string;
  /** By default, all that the reader reads. */
  formats?: TestedFormat[];
  /** Takes the columns of a spec, or of the spec at this path, in place of the built-in types. */
  spec?: string | Spec;
  /** How many files to try. By default, the systematic ones and a tenth more at random. */
  cases?: number;
  seed?: bigint | number;
  /** Where each finding gets a folder. By default, `reader-findings`. */
  output?: string;
  /** The seconds after which a read counts as a hang. By default, 20. */
  timeout?: number;
  /** How many copies of the reader run at once. By default, one for each core up to 4, or one of a `command`. */
  threads?: number;
  /** The path of an earlier report as JSON, whose findings do not fail this run. */
  baseline?: string;
  /** Whether a refusal fails the run too. */
  failOnRefusal?: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: { casesDone: number; caseCount: number }) => void;
  /** Called for each finding once it is shrunk. Its `types` and `related` may still grow. */
  onFinding?: (finding: ReaderFinding) => void;
}

/** A hang is a crash. A refusal is an error in place of rows. */
export type FindingKind = "wrong" | "crash" | "refusal";

/** A failure that is shrunk and saved. */
export interface ReaderFailure {
  /** Stands for the failure, so it is the same in another run that finds it. */
  id: string;
  kind: FindingKind;
  format: TestedFormat;
  /** As a spec writes it. */
  type: string;
  /** Every type that showed the same failure. */
  types: string[];
  /** Only the features that the failure needs. */
  layout: string[];
  /** As `--where` writes it. */
  filter: string | null;
  /** The projection, if the failure needs one. */
  columns: string[] | null;
  /** The aggregate or the limit, as SQL writes it, if the failure needs one. */
  reduction: string | null;
  rowCount: number;
  /** What went wrong, in a few words, or the reader's own error. */
  message: string;
  /** The first rows that were expected and not found, and the other way round, as JSON. */
  missingRows: string[];
  unexpectedRows: string[];
  /** The shrunk input: a file, or an Iceberg table's folder. */
  file: string;
  folder: string;
}

/** One cause, by the first failure that showed it. */
export interface ReaderFinding extends ReaderFailure {
  /** Whether the baseline has it. */
  isKnown: boolean;
  /** Whether it fails the run. */
  fails: boolean;
  /** Further failures that seem to have the same cause, each with a folder inside this one's. */
  related: ReaderFailure[];
}

/** What a reader does alike in every layout, and so may be its type system, its semantics or its adapter. */
export interface ReaderDifference {
  format: TestedFormat;
  type: string;
  message: string;
}

/** `differs` is a difference without a finding. `skipped` was never read. */
export type Support = "passed" | "differs" | "skipped" | FindingKind;

export interface SupportEntry {
  format: TestedFormat;
  axis: "type" | "layout";
  name: string;
  support: Support;
  /** The ids of its findings. */
  findings: string[];
}

export interface ReaderReport {
  reader: { name: string; version: string };
  passed: boolean;
  seed: string;
  cases: number;
  /** Requests to the reader, with those for controls and for shrinking. */
  reads: number;
  findings: ReaderFinding[];
  differences: ReaderDifference[];
  matrix: SupportEntry[];
}
