import { formatOfName } from "../../formats/readers.ts";
import { isTextFormat } from "../../formats/registry.ts";
import { listFiles } from "../../scan/files/list-files.ts";
import { type InputOptions, textOptionsOf } from "../../scan/options.ts";
import { type PlanOptions, readingOf, type ScanRegistries } from "../../scan/reading.ts";
import type { InputFormat } from "../../schema/writer-options.ts";
import { isStream } from "../../storage/spool.ts";
import type { DiffOptions } from "./options.ts";
import type { BySide } from "./side.ts";

/** What the name of a file, or of a folder's first file, tells of its format. */
type Naming = InputFormat | "stream" | "nothing";
type Kind = "text" | "binary" | "stream" | "nothing";

/** The options for input go to the side that needs them most, or to both if they are alike. */
const NEEDS_TEXT_OPTIONS: Kind[] = ["text", "stream", "nothing", "binary"];
const NEEDS_FORMAT: Kind[] = ["stream", "nothing", "text", "binary"];

async function namingOf(registries: ScanRegistries, place: string, options: PlanOptions): Promise<Naming> {
  if (!(await readingOf(registries, place, options)).isPlainFiles) return "nothing";
  if (isStream(place)) return "stream";
  return formatOfName(place) ?? formatOfName((await listFiles(place, options)).files[0]!.name) ?? "nothing";
}

function kindOf(naming: Naming): Kind {
  if (naming === "stream" || naming === "nothing") return naming;
  return isTextFormat(naming) ? "text" : "binary";
}

function inputOptionsOf(own: Naming, other: Naming, options: DiffOptions): InputOptions {
  const isNeedier = (order: Kind[]) => order.indexOf(kindOf(own)) <= order.indexOf(kindOf(other));
  return {
    ...(isNeedier(NEEDS_TEXT_OPTIONS) && textOptionsOf(options)),
    inputFormat: isNeedier(NEEDS_FORMAT) ? options.inputFormat : undefined,
  };
}

/** CSV tells nothing of its values' types, and JSON only their kinds. */
function typeKnowledgeOf(naming: Naming, { inputFormat }: InputOptions): number {
  const format = inputFormat ?? naming;
  return format === "csv" ? 0 : format === "jsonl" ? 1 : 2;
}

/** The options with which each side is opened, and whether the expected one is text that takes the target's types. */
export async function sideOptionsOf(
  registries: ScanRegistries,
  places: BySide<string>,
  options: DiffOptions,
): Promise<BySide<PlanOptions> & { borrowsTypes: boolean }> {
  const { threads, signal, where, catalog, warehouse, snapshot, expectedSnapshot } = options;
  const ours = { threads, signal, where, snapshot: expectedSnapshot };
  const theirs = { threads, signal, catalog, warehouse, snapshot, audits: true };
  const ourNaming = await namingOf(registries, places.expected, ours);
  const theirNaming = await namingOf(registries, places.found, theirs);
  const expected = { ...ours, ...inputOptionsOf(ourNaming, theirNaming, options) };
  const found = { ...theirs, ...inputOptionsOf(theirNaming, ourNaming, options) };
  // Borrowed types may turn out not to fit, and then both sides are opened again.
  const canReopen = ourNaming !== "stream" && theirNaming !== "stream";
  return {
    expected,
    found,
    borrowsTypes: canReopen && typeKnowledgeOf(ourNaming, expected) < typeKnowledgeOf(theirNaming, found),
  };
}
