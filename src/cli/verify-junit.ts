import { countOf } from "../base/units.ts";
import type { ColumnReport, TableReport, VerifyReport } from "../verify/options.ts";
import { causeLines, checkLine, columnLines, remarksOn, rowLines } from "../verify/report/text.ts";
import { junitOfSuites, type TestCase } from "./junit.ts";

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

/** A suite for each table, with a case for its rows, for each column and for each check. */
export function junitOf({ tables }: VerifyReport): string {
  return junitOfSuites(
    "verify",
    tables.map((table) => ({ name: table.name, cases: casesOf(table) })),
  );
}
