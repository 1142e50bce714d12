import { harmless, TextTable } from "../../base/text-table.ts";
import { countOf } from "../../base/units.ts";
import type { FindingKind, ReaderFinding, ReaderReport } from "../types.ts";

type Described = Omit<ReaderFinding, "isKnown" | "fails">;

const NOUNS: Record<FindingKind, string> = { wrong: "wrong result", crash: "crash", refusal: "refusal" };
const MOST_CHARACTERS = 160;

function cut(text: string): string {
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
}

/** What it takes to meet a finding. */
export function triggerOf({ format, type, layout, filter, columns }: Described): string {
  const parts = [`${format} ${type}`, ...layout];
  if (columns) parts.push(`only ${columns.join(" and ")}`);
  if (filter) parts.push(`where ${cut(filter)}`);
  return parts.join(", ");
}

export function headlineOf(finding: Described): string {
  return harmless(`${triggerOf(finding)}: ${finding.message}`);
}

export function findingLines(finding: ReaderFinding): string[] {
  const { kind, isKnown, rowCount, missingRows, unexpectedRows, folder } = finding;
  return [
    `${kind.toUpperCase()}${isKnown ? " (known)" : ""}  ${headlineOf(finding)}`,
    ...missingRows.map((row) => `  missing     ${cut(row)}`),
    ...unexpectedRows.map((row) => `  unexpected  ${cut(row)}`),
    `  ${countOf(rowCount, "row")} in ${folder}`,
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

/** What follows the findings, which are printed as they come. */
export function formatSummary(report: ReaderReport): string {
  const { reader, passed, cases, reads } = report;
  const differences = groupedDifferences(report).map((cells) => cells.map(cut));
  const headings = ["Format", "Types", "Not counted, since it may be by design"].map((name) => ({ name }));
  const table = differences.length > 0 ? `${new TextTable(headings).format(differences)}\n` : "";
  const run = `${reader.name} ${reader.version}, ${countOf(cases, "case")}, ${countOf(reads, "read")}`;
  return `${table}${passed ? "PASSED" : "FAILED"}  ${harmless(run)}: ${countsOf(report)}`;
}
