import { shellWord } from "../../base/options.ts";
import { harmless, TextTable } from "../../base/text-table.ts";
import { countOf, formatCount } from "../../base/units.ts";
import type { Check, ColumnReport, RowsReport, TableReport, VerifyReport } from "../options.ts";
import { acceptFlags, eventsOf, matchingOf } from "./phrases.ts";

function rowNumbers(count: number, examples: number[]): string {
  return examples.length === 0 ? "" : `: ${examples.join(", ")}${count > examples.length ? ", …" : ""}`;
}

function slippedLines(kinds: TableReport["dirtyKinds"] = []): string[] {
  const lines = kinds
    .filter(({ slipped }) => slipped.count > 0)
    .map(
      ({ kind, rowCount, slipped: { count, examples } }) =>
        `  ${kind}, ${formatCount(count)} of ${countOf(rowCount, "row")}${rowNumbers(count, examples)}`,
    );
  return lines.length > 0 ? ["Dirty rows slipped through:", ...lines] : [];
}

/** What is wrong with whole rows; nothing if all is well. */
export function rowLines({ rows, problems, dirtyKinds }: TableReport): string[] {
  const { lost, doubled, extra, unfiltered } = rows;
  const lines = [...slippedLines(dirtyKinds), ...problems];
  const fates = { lost, doubled, "should have been filtered out": unfiltered };
  for (const [fate, finding] of Object.entries(fates)) {
    if (!finding?.count) continue;
    const { count, examples, keys } = finding;
    const heading = `${countOf(count, "row")} ${fate}`;
    lines.push(
      ...(keys ? [heading, ...keys.map((key) => `  ${key}`)] : [heading + rowNumbers(count, examples)]),
    );
  }
  if (extra.count > 0)
    lines.push(`${countOf(extra.count, "extra row")}`, ...extra.examples.map((row) => `  ${row}`));
  return lines;
}

export function causeLines({ causes = [] }: TableReport): string[] {
  return causes.flatMap(({ description, examples }) => [
    `likely cause: ${description}`,
    ...examples.map((example) => `  ${eventsOf(example)}`),
  ]);
}

export function renameAdvice(from: string, to: string): string {
  return `column ${to} holds the values of ${from} (to follow it: --rename ${shellWord(`${from}=${to}`)})`;
}

export function columnLines(column: ColumnReport): string[] {
  const { examples, causes } = column;
  const flags = acceptFlags(column);
  // The column passes only with all of them, so they stand together.
  const remedy =
    flags.length > 0 ? ` (to let ${flags.length > 1 ? "these" : "it"} pass: ${flags.join(" ")})` : "";
  return [
    ...causes.map((cause) => `likely cause: ${cause.description}${cause === causes.at(-1) ? remedy : ""}`),
    ...examples.map(
      ({ row, key, path, expected, found }) =>
        `row ${key ?? row}, ${path}: expected ${expected}, found ${found}`,
    ),
  ];
}

export function remarksOn({ accepted, notes }: ColumnReport): string[] {
  return [...accepted.map(({ loss, count }) => `Accepted ${loss} in ${countOf(count, "cell")}.`), ...notes];
}

export function checkLine({ name, expected, found }: Check): string {
  return `${name}: expected ${expected}, found ${found}`;
}

function columnTable({ columns }: TableReport): string {
  const headings = [
    { name: "column" },
    { name: "verdict" },
    { name: "differences", isNumber: true },
    { name: "notes" },
  ];
  const rows = columns.map((column) => [
    column.name,
    column.verdict,
    column.differenceCount === undefined ? "" : formatCount(column.differenceCount),
    remarksOn(column).join(" "),
  ]);
  return new TextTable(headings).format(rows).trimEnd();
}

function countsOf({ expected, found }: RowsReport): string {
  return countOf(found, "row") + (found === expected ? "" : ` where ${formatCount(expected)} are expected`);
}

function textOfTable(table: TableReport): string {
  const { name, target, passed, rows, columns, checks, notes, hint } = table;
  const failedChecks = checks.filter((check) => !check.passed);
  const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
  const findings = [
    rowLines(table),
    ...columns.map((column) => {
      const lines = columnLines(column);
      return lines.length > 0 ? [column.name, ...indented(lines)] : [];
    }),
    checks.length > 0
      ? [
          `${formatCount(checks.length - failedChecks.length)} of ${countOf(checks.length, "check")} passed`,
          ...indented(failedChecks.map(checkLine)),
        ]
      : [],
    notes,
    causeLines(table),
    hint ? [hint] : [],
    [`${passed ? "PASSED" : "FAILED"} ${name} in ${target}: ${countsOf(rows)}, ${matchingOf(table)}`],
  ];
  const paragraphs = findings
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(harmless).join("\n"));
  return [columnTable(table), ...paragraphs].join("\n\n");
}

/** The text that `lakeproof verify` prints. */
export function formatReport({ tables }: VerifyReport): string {
  const failed = tables.filter(({ passed }) => !passed).map(({ name }) => harmless(name));
  const total =
    failed.length === 0
      ? `PASSED all ${tables.length} tables`
      : `FAILED ${failed.length} of ${tables.length} tables: ${failed.join(", ")}`;
  return [...tables.map(textOfTable), ...(tables.length > 1 ? [total] : [])].join("\n\n");
}
