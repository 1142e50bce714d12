import { readFile } from "node:fs/promises";
import { parse as parsePath } from "node:path";
import type { FormatName } from "../schema/writer-options.ts";
import type { Dataset, Overrides } from "./dataset.ts";
import { documentOfObject, documentOfText, type SpecDocument } from "./document.ts";
import { historyOf } from "./iceberg/snapshots.ts";
import { isGiven } from "./keys.ts";
import { readOverrides } from "./overrides.ts";
import { Place, SpecError } from "./problems.ts";
import { readSpec } from "./spec.ts";

export { SpecError, type SpecProblem } from "./problems.ts";
export type { ColumnSpec, Spec } from "./spec-keys.ts";

const DEFAULT_NAME = "data";
const READ_FAILURES: Record<string, string> = {
  ENOENT: "There is no such file. Check the path.",
  EISDIR: "This is a folder. Name the spec file in it.",
  EACCES: "The file may not be read. Check its permissions.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "The file is not UTF-8 text. Save it as UTF-8.",
};

/** How one kind of file is read. */
interface FileKind {
  defaultFormat: FormatName;
  read: typeof readSpec;
}

const SPEC: FileKind = { defaultFormat: "parquet", read: readSpec };

function isControlFile(content: unknown): boolean {
  const hasAny = (...names: string[]): boolean => names.some((name) => isGiven(content, name));
  return hasAny("fields", "delimiter") && !hasAny("columns", "tables");
}

async function kindOf({ content }: SpecDocument): Promise<FileKind> {
  if (!isControlFile(content)) return SPEC;
  const { readControlFile } = await import("./control/file.ts");
  return { defaultFormat: "delimited", read: readControlFile };
}

function readDataset(
  kind: FileKind,
  document: SpecDocument,
  overrides: Overrides,
  fileName?: string,
): Dataset {
  const outsideSpec = new Place({ problems: document.problems, locate: () => ({}) });
  const checked = readOverrides(overrides, kind.defaultFormat, outsideSpec);
  const defaultName = parsePath(fileName ?? "").name || DEFAULT_NAME;
  const spec = kind.read(document.content, defaultName, checked, new Place(document));
  if (!spec || document.problems.length > 0) throw new SpecError(document.problems);
  const { format, partitionBy } = checked;
  if (format !== "iceberg") return { ...spec, format };
  const tables = spec.tables.map((table) => ({ ...table, iceberg: historyOf(table, partitionBy) }));
  return { ...spec, tables, format };
}

async function readText(file: string): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new SpecError([{ file, message: READ_FAILURES[code] ?? `The file cannot be read: ${message}` }]);
  }
}

/** Checks a spec's text. Throws a `SpecError` with every problem; `fileName` appears in them. */
export function parseDataset(text: string, overrides: Overrides = {}, fileName?: string): Dataset {
  return readDataset(SPEC, documentOfText(text, fileName), overrides, fileName);
}

/** Checks a spec or a control file, given as the path of its file or as an object. Rejects with a `SpecError`. */
export async function loadDataset(source: string | object, overrides: Overrides = {}): Promise<Dataset> {
  const fileName = typeof source === "string" ? source : undefined;
  const document =
    typeof source === "string" ? documentOfText(await readText(source), source) : documentOfObject(source);
  return readDataset(await kindOf(document), document, overrides, fileName);
}
