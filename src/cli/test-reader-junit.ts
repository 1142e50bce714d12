import { findingLines, headlineOf } from "../reader-tests/report/text.ts";
import type { ReaderFinding, ReaderReport, SupportEntry } from "../reader-tests/types.ts";
import { junitOfSuites, type TestCase } from "./junit.ts";

function caseOf({ axis, name, support }: SupportEntry, findings: ReaderFinding[]): TestCase {
  const failing = findings.filter(({ fails }) => fails);
  return {
    name: `${axis} ${name}`,
    failure:
      failing.length > 0 ? [headlineOf(failing[0]!), ...failing.flatMap((each) => findingLines(each))] : [],
    remarks: findings.filter(({ fails }) => !fails).flatMap((each) => findingLines(each)),
    isSkipped: failing.length === 0 && support !== "passed",
  };
}

/** A suite for each format, with a case for each type and layout. */
export function junitOf({ matrix, findings }: ReaderReport): string {
  const suites = Array.from(new Set(matrix.map(({ format }) => format)), (name) => ({
    name,
    cases: matrix
      .filter(({ format }) => format === name)
      .map((entry) =>
        caseOf(
          entry,
          findings.filter(({ id }) => entry.findings.includes(id)),
        ),
      ),
  }));
  return junitOfSuites("test-reader", suites);
}
