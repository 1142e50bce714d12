import { basename, resolve } from "node:path";
import { badInput } from "../base/error.ts";
import { HEADER_DOUBT } from "../formats/csv/read/doubts.ts";
import type { ListedFile } from "../scan/files/list-files.ts";
import { planFiles } from "../scan/files/plan.ts";
import { surveyFiles } from "../scan/files/survey.ts";
import { type ScanOptions, textOptionsOf } from "../scan/options.ts";
import type { ScanPlan } from "../scan/scan.ts";
import type { Field } from "../schema/types.ts";
import type { WorkerPool } from "../threads/pool.ts";
import { columnsWithoutData, headerError } from "./data-keys.ts";
import { type DraftTable, fileNameOf } from "./draft.ts";
import { makeGenerable } from "./nearest.ts";

const EXTENSIONS = /(\.(snappy|zstd|gz))?\.[a-z_]+(\.gz|\.zst)?$/i;
/** What tells one part of a table from the next: a partition's value, a number, a date or a UUID. */
const PART_MARKS = /=.*|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d+/gi;

export interface TableFiles {
  name: string;
  files: ListedFile[];
}

export function tableNameOf(place: string): string {
  return fileNameOf(place === "-" ? "" : basename(resolve(place)).replace(EXTENSIONS, ""));
}

/** Its columns hold every row, and include those of a folder's partitions. */
export async function planData(
  pool: WorkerPool,
  files: ListedFile[],
  source: string,
  options: ScanOptions,
): Promise<ScanPlan> {
  const plan = await planFiles(pool, files, {
    ...options,
    needsAllRows: () => true,
    typeColumns: (columns) => columnsWithoutData(columns, source, options.header !== undefined),
  });
  // A first row that was taken for names would put its values into the spec.
  const doubt = plan.notes?.find(({ text }) => text === HEADER_DOUBT);
  if (doubt) throw headerError(`${doubt.file} could be data`);
  return plan;
}

export function tableOfFields(name: string, fields: Field[], source: string): DraftTable {
  if (fields.length === 0) throw badInput(`${source} has no columns, and a spec needs at least one.`);
  const columns = structuredClone(fields);
  makeGenerable(columns);
  return { name, columns };
}

function shareMostColumns(first: Field[], second: Field[]): boolean {
  const names = new Set([...first, ...second].map(({ name }) => name));
  return first.length + second.length - names.size > Math.min(first.length, second.length) * 0.75;
}

/**
 * The tables of a folder whose files and subfolders have unlike names and columns. Gives nothing where they are the
 * parts of one table.
 */
export async function tablesInFolder(
  pool: WorkerPool,
  files: ListedFile[],
  options: ScanOptions,
): Promise<TableFiles[] | undefined> {
  const entries = new Map<string, TableFiles>();
  for (const file of files) {
    const [entry = basename(file.name), ...folders] = file.folders;
    const kind = entry.replace(PART_MARKS, "");
    if (!entries.has(kind)) entries.set(kind, { name: tableNameOf(entry), files: [] });
    entries.get(kind)!.files.push({ ...file, folders });
  }
  if (entries.size === 1) return undefined;
  const tables = [...entries.values()];
  const firstFiles = tables.map((table) => table.files[0]!);
  const [first, ...others] = await surveyFiles(pool, firstFiles, textOptionsOf(options));
  return others.every(({ fields }) => shareMostColumns(first!.fields, fields)) ? undefined : tables;
}
