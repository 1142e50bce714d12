import { XMLBuilder } from "fast-xml-parser";
import { harmless } from "../base/text-table.ts";
import { countOf } from "../base/units.ts";
import type { ColumnReport, TableReport, VerifyReport } from "../verify/options.ts";
import { causeLines, checkLine, columnLines, remarksOn, rowLines } from "../verify/report/text.ts";

interface TestCase {
  name: string;
  /** The first line is the message. Empty for a case that passed. */
  failure: string[];
  remarks?: string[];
  isSkipped?: boolean;
}

/** XML 1.0 cannot hold control characters or these two, even escaped. */
function xmlText(...lines: string[]): string {
  return lines.map((line) => harmless(line).replace(/[\ufffe\uffff]/g, "\ufffd")).join("\n");
}

function failureOf(column: ColumnReport): string[] {
  const { verdict, differenceCount } = column;
  if (verdict === "missing") return ["The column is missing.", ...columnLines(column)];
  if (verdict === "unchecked") return ["No row could be matched, so no cell was checked."];
  if (verdict !== "different") return [];
  const count = differenceCount === undefined ? "Its digest differs" : countOf(differenceCount, "difference");
  return [count, ...columnLines(column)];
}

function casesOf(table: TableReport): TestCase[] {
  return [
    { name: "rows", failure: [...causeLines(table), ...rowLines(table)], remarks: table.notes },
    ...table.columns.map((column) => ({
      name: `column ${column.name}`,
      failure: failureOf(column),
      remarks: remarksOn(column),
      isSkipped: column.verdict === "ignored",
    })),
    ...table.checks.map((check) => ({ name: check.name, failure: check.passed ? [] : [checkLine(check)] })),
  ];
}

function totalsOf(cases: TestCase[]) {
  return {
    "@_tests": cases.length,
    "@_failures": cases.filter(({ failure }) => failure.length > 0).length,
    "@_skipped": cases.filter(({ isSkipped }) => isSkipped).length,
  };
}

function suiteOf(table: TableReport) {
  const cases = casesOf(table);
  const testcase = cases.map(({ name, failure, remarks = [], isSkipped }) => ({
    "@_name": xmlText(name),
    "@_classname": xmlText(table.name),
    failure:
      failure.length > 0 ? { "@_message": xmlText(failure[0]!), "#text": xmlText(...failure) } : undefined,
    skipped: isSkipped ? "" : undefined,
    "system-out": remarks.length > 0 ? xmlText(...remarks) : undefined,
  }));
  return { "@_name": xmlText(table.name), ...totalsOf(cases), testcase };
}

function documentOf(suites: object): string {
  const options = {
    ignoreAttributes: false,
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  };
  return new XMLBuilder(options).build({
    "?xml": { "@_version": "1.0", "@_encoding": "UTF-8" },
    testsuites: { "@_name": "lakeproof verify", ...suites },
  });
}

/** A suite for each table, with a case for its rows, for each column and for each check. */
export function junitOf({ tables }: VerifyReport): string {
  return documentOf({ ...totalsOf(tables.flatMap(casesOf)), testsuite: tables.map(suiteOf) });
}

/** For a run that came to no verdict, so that an earlier run's file does not stand for it. */
export function junitOfError({ message }: Error): string {
  const totals = { "@_tests": 1, "@_errors": 1 };
  const testcase = { "@_name": "verify", error: { "@_message": xmlText(message) } };
  return documentOf({ ...totals, testsuite: { "@_name": "verify", ...totals, testcase } });
}
