import { constants } from "node:buffer";
import { badOption, unsupported } from "../base/error.ts";
import { refuseAny, refuseOption } from "../base/options.ts";
import { decodeText } from "../base/user-text.ts";
import { fileError } from "../formats/file-error.ts";
import { type ListedFile, listFiles } from "../scan/files/list-files.ts";
import type { Note } from "../scan/notes.ts";
import { readStart } from "../scan/open-file.ts";
import {
  checkTextOptions,
  type InputFormat,
  type ScanJobOptions,
  type ScanOptions,
  TEXT_OPTIONS,
  textOptionsOf,
} from "../scan/options.ts";
import { type Reading, readingOf, type ScanRegistries } from "../scan/reading.ts";
import type { ScanPlan } from "../scan/scan.ts";
import type { WorkerPool } from "../threads/pool.ts";
import { planData, tableNameOf, tableOfFields, tablesInFolder } from "./data-tables.ts";
import { type Draft, type DraftTable, fileNameOf } from "./draft.ts";
import type { InferOptions } from "./options.ts";
import type { TableProfile } from "./profile/measure.ts";
import { SCHEMA_READERS } from "./schema-formats.ts";
import { dbtProjectAt, draftOfDbtProject } from "./schemas/dbt-project.ts";
import { recogniseKind, type SourceKind, statedKind } from "./source-kind.ts";
import { draftOfSql } from "./sql/draft-sql.ts";

const TOO_LARGE = "The file is too large for a schema. Leave out the rows, as pg_dump --schema-only does.";

/** What the sources of one spec share. Reading adds to `notes` and, if it is asked for, to `profiles`. */
export interface Inference {
  registries: ScanRegistries;
  pool: WorkerPool;
  options: InferOptions;
  notes: Note[];
  profiles: Map<DraftTable, TableProfile>;
}

export interface Source {
  name: string;
  draft: Draft;
  /** A schema or a database states its own keys. Data does not. */
  isData: boolean;
}

async function readText(file: ListedFile): Promise<string> {
  try {
    if (file.byteLength > constants.MAX_STRING_LENGTH) throw unsupported(TOO_LARGE);
    return decodeText(await readStart(file));
  } catch (error) {
    throw fileError(file.name, error);
  }
}

function checkOptions(
  kind: SourceKind,
  source: string,
  options: InferOptions,
  scanOptions: ScanOptions,
): void {
  const reader = kind === "data" ? undefined : SCHEMA_READERS[kind];
  if (!reader?.hasDialects && options.dialect !== undefined) {
    refuseOption("dialect", `is for SQL, and ${source} is ${reader?.title ?? "data"}. Leave it out.`);
  }
  if (!reader) return;
  refuseAny(["profile"], options, `${source} is ${reader.title}, which has no rows`);
  checkTextOptions(scanOptions, source, reader.title as InputFormat);
}

/** Reads the rows if they are to be profiled, and then releases the plan. */
async function finishPlan(
  inference: Inference,
  plan: ScanPlan,
  tableOf: () => DraftTable,
): Promise<DraftTable> {
  const { pool, options, notes, profiles } = inference;
  try {
    const table = tableOf();
    plan.notes ??= [];
    if (options.profile) {
      const { measureTable } = await import("./profile/measure.ts");
      profiles.set(table, await measureTable(pool, plan, options as ScanJobOptions));
    }
    for (const note of plan.notes) notes.push(note);
    return table;
  } finally {
    plan.release?.();
  }
}

async function readDatabase(inference: Inference, reading: Reading, place: string): Promise<Source> {
  const options = inference.options as InferOptions & ScanJobOptions;
  refuseAny(
    [...TEXT_OPTIONS, "inputFormat", "dialect", "catalog", "snapshot"],
    options,
    "the source is a database",
  );
  const { name, text, dialect, warnings } = await reading.statedSql!(place, options);
  const draft = draftOfSql({ text, file: place }, dialect);
  draft.warnings = [...(draft.warnings ?? []), ...warnings];
  const tables = options.profile ? draft.tables : [];
  const names = tables.map((table) => table.name);
  const database = options.profile ? await reading.openDatabase?.(place, names, options) : undefined;
  try {
    for (const table of tables) {
      const expected = { name: table.name, fields: table.columns };
      const planOptions = { ...options, expected, sharedSnapshot: database?.sharedSnapshot };
      await finishPlan(inference, await reading.planScan(place, planOptions, inference.pool), () => table);
    }
  } finally {
    database?.close();
  }
  return { name: fileNameOf(name), draft, isData: false };
}

async function readTable(inference: Inference, reading: Reading, place: string): Promise<Source> {
  const options = inference.options as InferOptions & ScanJobOptions;
  checkOptions("data", place, options, {});
  const stated = await reading.statedTable!(place, options);
  const name = fileNameOf(stated.name);
  if (!options.profile)
    return { name, draft: { tables: [tableOfFields(name, stated.fields, place)] }, isData: true };
  const plan = await reading.planScan(place, options, inference.pool);
  const table = await finishPlan(inference, plan, () => tableOfFields(name, plan.scan.fields, place));
  return { name, draft: { tables: [table] }, isData: true };
}

async function readFiles(inference: Inference, place: string): Promise<Source> {
  const { pool, options } = inference;
  const stated = statedKind(options);
  const inputFormat = stated === "data" ? (options.inputFormat as InputFormat) : undefined;
  const scanOptions = { inputFormat, ...textOptionsOf(options), signal: options.signal };
  const { files, notes, release } = await listFiles(place, scanOptions);
  try {
    for (const note of notes) inference.notes.push(note);
    const first = files[0]!;
    const kind = stated ?? (await recogniseKind(first, options));
    const shownName = files.length === 1 ? first.name : place;
    if (kind !== "data" && files.length > 1) {
      throw badOption(
        `${first.name} is ${SCHEMA_READERS[kind].title}, which is read from one file. Give its path.`,
      );
    }
    checkOptions(kind, shownName, options, scanOptions);
    const name = tableNameOf(place);
    if (kind !== "data") {
      const schema = { text: await readText(first), file: first.name };
      return { name, draft: await SCHEMA_READERS[kind].draft(schema, name, options.dialect), isData: false };
    }
    const several = options.profile ? await tablesInFolder(pool, files, scanOptions) : undefined;
    const tables: DraftTable[] = [];
    for (const table of several ?? [{ name, files }]) {
      const shown = several ? table.files[0]!.name : shownName;
      const plan = await planData(pool, table.files, shown, scanOptions);
      tables.push(
        await finishPlan(inference, plan, () => tableOfFields(table.name, plan.scan.fields, shown)),
      );
    }
    return { name, draft: { tables }, isData: true };
  } finally {
    release();
  }
}

async function readDbtProject({ options }: Inference, folder: string): Promise<Source> {
  checkOptions("dbt", folder, options, textOptionsOf(options));
  return {
    name: tableNameOf(folder),
    draft: await draftOfDbtProject(folder, options.dialect),
    isData: false,
  };
}

/** The tables at a place, with what it declares of them. */
export async function readSource(inference: Inference, place: string): Promise<Source> {
  const project = (statedKind(inference.options) ?? "dbt") === "dbt" ? dbtProjectAt(place) : undefined;
  if (project !== undefined) return readDbtProject(inference, project);
  const reading = await readingOf(inference.registries, place, inference.options as ScanOptions);
  if (reading.statedSql) return readDatabase(inference, reading, place);
  return reading.statedTable ? readTable(inference, reading, place) : readFiles(inference, place);
}
