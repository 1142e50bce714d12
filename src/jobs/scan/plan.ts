import { readFileSync } from "node:fs";
import { Workspace } from "../../batch/workspace.ts";
import type { ReadOptions } from "../../formats/reader.ts";
import type { InputFormat } from "../../formats/readers.ts";
import { LakeproofError } from "../../schema/error.ts";
import type { Field } from "../../schema/types.ts";
import type { WorkerPool } from "../pool/pool.ts";
import type { ListedFile } from "./list-files.ts";
import { checkOneFormat, mergeSchemas } from "./merge-schemas.ts";
import { fileError } from "./open-file.ts";
import type { InputOptions, ScanOptions } from "./options.ts";
import { partitionFieldsOf, pruneFolders, withConstants } from "./partitions.ts";
import { planQuery } from "./query.ts";
import type { ScanPlan } from "./scan.ts";
import { type FileSchema, schemaOfFile, surveyFiles } from "./survey.ts";

const CSV_FLAGS = { delimiter: "--delimiter", header: "--no-header", nullText: "--null-text" };

export function textOptionsOf({ delimiter, header, nullText }: InputOptions): ReadOptions {
  return { delimiter, header, nullText };
}

export function checkTextOptions(options: InputOptions, name: string, format: InputFormat): void {
  const given = Object.entries(CSV_FLAGS).find(([key]) => options[key as keyof InputOptions] !== undefined);
  if (!given || format === "csv") return;
  throw new LakeproofError(`${given[1]} is for CSV, and ${name} is ${format}. Leave it out.`);
}

function parseFile<T>(path: string, parse: (text: string) => T): T {
  try {
    return parse(readFileSync(path, "utf8"));
  } catch (error) {
    throw fileError(path, error);
  }
}

async function loadStated({ schema, nameMapping }: ScanOptions) {
  if (schema === undefined) {
    if (nameMapping === undefined) return undefined;
    throw new LakeproofError("--name-mapping leads to the ids of a schema. Give --schema too.");
  }
  const { parseIcebergSchema, parseNameMapping } = await import("../../schema/iceberg-schema.ts");
  return {
    fields: parseFile(schema, parseIcebergSchema),
    nameMapping: nameMapping === undefined ? undefined : parseFile(nameMapping, parseNameMapping),
  };
}

/** The first file's. A filter may yet rule out a file that cannot be read, so with one the next file will do. */
async function sampleSchema(
  workspace: Workspace,
  files: ListedFile[],
  text: ReadOptions,
  where?: string,
): Promise<FileSchema> {
  let firstError: unknown;
  for (const file of files) {
    try {
      return await schemaOfFile(workspace, file, text);
    } catch (error) {
      firstError ??= error;
      if (where === undefined || file.folders.length === 0) break;
    }
  }
  throw firstError;
}

function lacks(fields: Field[], { name }: Field): boolean {
  return !fields.some((field) => field.name === name);
}

/** Settles the columns of a file or a folder, and which of its files can hold a wanted row. */
export async function planFiles(
  pool: WorkerPool,
  listed: ListedFile[],
  options: ScanOptions,
): Promise<ScanPlan> {
  const { where } = options;
  const stated = await loadStated(options);
  const text = { ...textOptionsOf(options), fields: stated?.fields };
  const partitions = partitionFieldsOf(listed);
  const partitionsAmong = (fields: Field[]) => fields.filter((field) => !lacks(partitions, field));
  // A partition column that the files hold too is read from them, since only they know its exact type.
  const partitionsBeside = (stored: Field[]) => partitions.filter((field) => lacks(stored, field));

  const known = stated?.fields ?? partitions;
  let kept = await pruneFolders(listed, partitionsAmong(known), known, where);
  const sample = await sampleSchema(
    new Workspace(pool.kernels),
    kept.length > 0 ? kept : listed,
    text,
    where,
  );
  checkTextOptions(options, sample.name, sample.format);
  if (!stated) {
    // A filter that names stored columns too can be understood only now.
    const added = partitionsBeside(sample.fields);
    kept = await pruneFolders(listed, added, [...sample.fields, ...added], where);
  }

  const others = kept.filter(({ name }) => name !== sample.name);
  const schemas = [sample, ...(await surveyFiles(pool, others, text))];
  checkOneFormat(schemas);
  const stored = stated ? [] : mergeSchemas(schemas);
  const table = stated?.fields ?? [...stored, ...partitionsBeside(stored)];
  const constant = partitionsAmong(table).filter((field) =>
    schemas.some(({ fields }) => lacks(fields, field)),
  );
  const query = await planQuery(table, options);
  return {
    scan: { ...query, trustsIds: stated !== undefined, nameMapping: stated?.nameMapping, text },
    files: withConstants(kept, constant).map((file) => ({ ...file, format: sample.format })),
  };
}
