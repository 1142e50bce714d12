import { formatOfName, recogniseFormat } from "../../formats/readers.ts";
import { isTextFormat } from "../../formats/registry.ts";
import { listFiles } from "../../scan/files/list-files.ts";
import { type InputOptions, textOptionsOf } from "../../scan/options.ts";
import { type PlanOptions, readingOf, type ScanRegistries } from "../../scan/reading.ts";
import type { InputFormat } from "../../schema/writer-options.ts";
import { openInput } from "../../storage/open.ts";
import type { Spool } from "../../storage/spool.ts";
import type { DiffOptions } from "./options.ts";
import type { BySide } from "./side.ts";

/** What the name of a file, or of a folder's first file, tells of its format. */
type Naming = "text" | "binary" | "stream" | "nothing";

interface Clues {
  naming: Naming;
  /** By that name, or else by the first bytes. */
  format?: InputFormat;
}

export interface SideOptions extends BySide<PlanOptions> {
  /** The expected side is text, and is read in the target's types. */
  borrowsTypes: boolean;
}

/** The options for input go to the side that needs them most, or to both if they are alike. */
const NEEDS_TEXT_OPTIONS: Naming[] = ["text", "stream", "nothing", "binary"];
const NEEDS_FORMAT: Naming[] = ["stream", "nothing", "text", "binary"];

async function cluesOf(registries: ScanRegistries, place: string, options: PlanOptions): Promise<Clues> {
  if (!(await readingOf(registries, place, options)).isPlainFiles) return { naming: "nothing" };
  const file = (await listFiles(place, options)).files[0]!;
  const named = formatOfName(file.name);
  if (named) return { naming: isTextFormat(named) ? "text" : "binary", format: named };
  const input = await openInput(file.path, file.name, file);
  // An option may yet tell the format. Otherwise the scan says that nothing does.
  const format = await recogniseFormat(input)
    .catch(() => undefined)
    .finally(input.close);
  return { naming: options.spool ? "stream" : "nothing", format };
}

function inputOptionsOf(own: Clues, other: Clues, options: DiffOptions): InputOptions {
  const isNeedier = (order: Naming[]) => order.indexOf(own.naming) <= order.indexOf(other.naming);
  return {
    ...(isNeedier(NEEDS_TEXT_OPTIONS) && textOptionsOf(options)),
    inputFormat: isNeedier(NEEDS_FORMAT) ? options.inputFormat : undefined,
  };
}

/** CSV tells nothing of its values' types, and JSON only their kinds. */
function typeKnowledgeOf(format: InputFormat | undefined): number {
  return format === "csv" ? 0 : format === "jsonl" ? 1 : 2;
}

export async function sideOptionsOf(
  registries: ScanRegistries,
  places: BySide<string>,
  spools: Partial<BySide<Spool>>,
  options: DiffOptions,
): Promise<SideOptions> {
  const { threads, signal, where, catalog, warehouse, snapshot, expectedSnapshot } = options;
  const ours = { threads, signal, where, snapshot: expectedSnapshot, spool: spools.expected };
  const theirs = { threads, signal, catalog, warehouse, snapshot, audits: true, spool: spools.found };
  const ourClues = await cluesOf(registries, places.expected, ours);
  const theirClues = await cluesOf(registries, places.found, theirs);
  const expected = { ...ours, ...inputOptionsOf(ourClues, theirClues, options) };
  const found = { ...theirs, ...inputOptionsOf(theirClues, ourClues, options) };
  const borrowsTypes =
    typeKnowledgeOf(expected.inputFormat ?? ourClues.format) <
    typeKnowledgeOf(found.inputFormat ?? theirClues.format);
  return { expected, found, borrowsTypes };
}
