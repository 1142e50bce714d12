import { isAbsolute, relative } from "node:path";
import { harmless, TextTable } from "../../base/text-table.ts";
import { countOf } from "../../base/units.ts";
import type { FindingKind, ReaderFailure, ReaderFinding, ReaderReport } from "../types.ts";

const NOUNS: Record<FindingKind, string> = { wrong: "wrong result", crash: "crash", refusal: "refusal" };
const MOST_CHARACTERS = 160;
const MOST_OF_TYPES = 40;

function cut(text: string, most = MOST_CHARACTERS): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** What it takes to meet a finding. */
export function triggerOf({ format, type, layout, filter, columns, reduction }: ReaderFailure): string {
  const parts = [`${format} ${type}`, ...layout];
  if (columns) parts.push(`only ${columns.join(" and ")}`);
  if (filter) parts.push(`where ${cut(filter)}`);
  if (reduction) parts.push(reduction);
  return parts.join(", ");
}

export function headlineOf(finding: ReaderFailure): string {
  return harmless(`${triggerOf(finding)}: ${finding.message}`);
}

/** The folder is named from here, unless `output` was given in full. */
export function findingLines(finding: ReaderFinding, output = "."): string[] {
  const { kind, isKnown, rowCount, missingRows, unexpectedRows, folder } = finding;
  return [
    `${kind.toUpperCase()}${isKnown ? " (known)" : ""}  ${headlineOf(finding)}`,
    ...missingRows.map((row) => `  missing     ${cut(row)}`),
    ...unexpectedRows.map((row) => `  unexpected  ${cut(row)}`),
    `  ${countOf(rowCount, "row")} in ${isAbsolute(output) ? folder : relative(".", folder)}`,
  ].map(harmless);
}

export function countsOf({ findings }: ReaderReport): string {
  const counts = Object.entries(NOUNS).map(([kind, noun]) =>
    countOf(findings.filter((finding) => finding.kind === kind).length, noun).replace("crashs", "crashes"),
  );
  const known = findings.filter(({ isKnown }) => isKnown).length;
  return counts.join(", ") + (known > 0 ? `; ${known} of these in the baseline` : "");
}

/** The differences, each with all the types that show it. */
export function groupedDifferences({ differences }: ReaderReport): string[][] {
  const groups = new Map<string, typeof differences>();
  for (const each of differences) {
    const key = `${each.format} ${each.message.split(": ")[0]}`;
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  return Array.from(groups.values(), (group) => [
    group[0]!.format,
    group.map(({ type }) => type).join(" "),
    group[0]!.message,
  ]);
}

/** These are met after their finding has been printed. */
function relatedLines({ findings }: ReaderReport): string[] {
  return findings
    .filter(({ related }) => related.length > 0)
    .flatMap((finding) => [
      `Related to ${harmless(triggerOf(finding))}:`,
      ...finding.related.map((failure) => `  ${cut(headlineOf(failure))}`),
      "",
    ]);
}

/** What follows the findings, which are printed as they come. */
export function formatSummary(report: ReaderReport): string {
  const { reader, passed, cases, reads } = report;
  const differences = groupedDifferences(report).map(([format, types, message]) => [
    format!,
    cut(types!, MOST_OF_TYPES),
    cut(message!),
  ]);
  const headings = ["Format", "Types", "Not counted, since it may be by design"].map((name) => ({ name }));
  const table = differences.length > 0 ? `${new TextTable(headings).format(differences)}\n` : "";
  const run = `${reader.name} ${reader.version}, ${countOf(cases, "case")}, ${countOf(reads, "read")}`;
  const verdict = `${passed ? "PASSED" : "FAILED"}  ${harmless(run)}: ${countsOf(report)}`;
  return [...relatedLines(report), table + verdict].join("\n");
}
