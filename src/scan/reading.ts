import type { Field } from "../schema/types.ts";
import type { WriterOptions } from "../schema/writer-options.ts";
import type { Spool } from "../storage/spool.ts";
import type { WorkerPool } from "../threads/pool.ts";
import type { Openers } from "../threads/recipe.ts";
import type { FileDescription } from "./description.ts";
import type { ScanJobOptions, ScanOptions } from "./options.ts";
import type { ScanPlan, StoredFile } from "./scan.ts";

/** What a place is thought to hold, for places whose values do not state their own types. */
export interface Expectation {
  /** The table's name. */
  name: string;
  fields: Field[];
  /** A top-level column that is never null and has no value twice. */
  key?: string;
  /** The rows are what some changes have come to, so a place that logs changes is read by its keys. */
  hasChanges?: boolean;
  /** How the table is written as text, and whether its own format is `delimited`. */
  writerOptions?: WriterOptions;
  isDelimited?: boolean;
}

export interface PlanOptions extends ScanJobOptions, Pick<StoredFile, "meter"> {
  expected?: Expectation;
  /** Asks for a plan with an `audit` and with the files' `claims`, where the place has metadata. */
  audits?: boolean;
  /** The copy of a stream that is to be planned more than once. Whoever made it removes it. */
  spool?: Spool;
  /** That of an `OpenDatabase`, so that several of its tables are read as of one moment. */
  sharedSnapshot?: string;
}

/** A database that is held as it was at one moment, until it is closed. */
export interface OpenDatabase {
  /** Those of the wanted tables that it has. */
  names: string[];
  sharedSnapshot: string;
  close(): void;
}

/** A database's tables, as the statements that would create them. */
export interface StatedSql {
  name: string;
  text: string;
  dialect: "postgresql";
  /** What the text leaves out. */
  warnings: string[];
}

/** The reading half of a connector. */
export interface Reading {
  /** Its places are files and folders, so a folder may hold several tables. */
  isPlainFiles?: boolean;
  recognises(place: string, options: PlanOptions): boolean | Promise<boolean>;
  planScan(place: string, options: PlanOptions, pool: WorkerPool): Promise<ScanPlan>;
  /** What `inspect` prints. Without it, the place is described as files. */
  describe?(place: string, options: ScanJobOptions): AsyncIterable<FileDescription>;
  /** What `infer` makes a spec of. Without it, the place is read as files. */
  statedTable?(place: string, options: ScanOptions): Promise<{ name: string; fields: Field[] }>;
  /** The same for a database, which also states keys and constraints. */
  statedSql?(place: string, options: ScanOptions): Promise<StatedSql>;
  /** Gives nothing if the place names one table. Otherwise `planScan` reads the table that is expected. */
  openDatabase?(place: string, names: string[], options: ScanOptions): Promise<OpenDatabase | undefined>;
}

/** What a scan needs of the registries that the commands hand down. */
export interface ScanRegistries {
  openers: Openers;
  connectors: { reading: Reading }[];
}

/** The first connector that recognises a place reads it. */
export async function readingOf(
  { connectors }: ScanRegistries,
  place: string,
  options: PlanOptions,
): Promise<Reading> {
  for (const { reading } of connectors) if (await reading.recognises(place, options)) return reading;
  throw new Error(`No connector reads ${place}.`);
}
