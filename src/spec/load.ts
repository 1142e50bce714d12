import { parse as parsePath } from "node:path";
import type { FormatName } from "../schema/writer-options.ts";
import { isRecord } from "../schema/written.ts";
import { chooseViews } from "./changes/views.ts";
import type { Dataset, Overrides } from "./dataset.ts";
import { documentOfObject, documentOfText, type SpecDocument } from "./document.ts";
import { historyOf } from "./history/snapshots.ts";
import { isGiven } from "./keys.ts";
import { MOST_SPEC_BYTES } from "./limits.ts";
import { readOverrides } from "./overrides.ts";
import { Place, SpecError } from "./problems.ts";
import { readText } from "./read-text.ts";
import { readSpec } from "./spec.ts";
import { PIPED_SPEC, readPipedSpec } from "./standard-input.ts";

export { SpecError, type SpecProblem } from "./problems.ts";
export type { ColumnSpec, Spec } from "./spec-keys.ts";

const DEFAULT_NAME = "data";
const TOO_LARGE =
  'If it holds data, "lakeproof infer" makes a spec of it. Long lists of values go in a "file".';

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

async function kindOf({ content, locate }: SpecDocument): Promise<FileKind> {
  if (!isControlFile(content)) return SPEC;
  if (isRecord(content) && content.type === "record") {
    const message = 'This is an Avro schema. "lakeproof infer" makes a spec of it.';
    throw new SpecError([{ ...locate(["type"]), message }]);
  }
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
  const checked = readOverrides(overrides, overrides.envelope ? "jsonl" : kind.defaultFormat, outsideSpec);
  const defaultName = parsePath(fileName ?? "").name || DEFAULT_NAME;
  const spec = kind.read(document.content, defaultName, checked, new Place(document));
  if (!spec || document.problems.length > 0) throw new SpecError(document.problems);
  const { format, partitionBy } = checked;
  const views = chooseViews(spec.tables, checked);
  if (format !== "iceberg") return { ...spec, tables: views, format };
  const tables = views.map((table) => ({ ...table, history: historyOf(table, partitionBy) }));
  return { ...spec, tables, format };
}

async function readDocument(path: string, signal?: AbortSignal): Promise<SpecDocument> {
  const file = path === PIPED_SPEC ? "standard input" : path;
  let text: string;
  try {
    text =
      path === PIPED_SPEC
        ? await readPipedSpec(TOO_LARGE, signal)
        : readText(path, MOST_SPEC_BYTES, TOO_LARGE);
  } catch (error) {
    signal?.throwIfAborted();
    throw new SpecError([{ file, message: (error as Error).message }]);
  }
  return documentOfText(text, file);
}

/** Checks a spec's text. Throws a `SpecError` with every problem; `fileName` appears in them. */
export function parseDataset(text: string, overrides: Overrides = {}, fileName?: string): Dataset {
  return readDataset(SPEC, documentOfText(text, fileName), overrides, fileName);
}

/**
 * Checks a spec or a control file, given as the path of its file, as `-` for standard input, or as an object.
 * Rejects with a `SpecError`.
 */
export async function loadDataset(
  source: string | object,
  overrides: Overrides & { signal?: AbortSignal } = {},
): Promise<Dataset> {
  const fileName = typeof source === "string" && source !== PIPED_SPEC ? source : undefined;
  const document =
    typeof source === "string" ? await readDocument(source, overrides.signal) : documentOfObject(source);
  return readDataset(await kindOf(document), document, overrides, fileName);
}
