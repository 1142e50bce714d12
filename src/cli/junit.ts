import { XMLBuilder } from "fast-xml-parser";
import { harmless } from "../base/text-table.ts";

export interface TestCase {
  name: string;
  /** The first line is the message. Empty for a case that passed. */
  failure: string[];
  remarks?: string[];
  isSkipped?: boolean;
}

export interface TestSuite {
  name: string;
  cases: TestCase[];
}

/** XML 1.0 cannot hold control characters or these two, even escaped. */
function xmlText(...lines: string[]): string {
  return lines.map((line) => harmless(line).replace(/[\ufffe\uffff]/g, "\ufffd")).join("\n");
}

function totalsOf(cases: TestCase[]) {
  return {
    "@_tests": cases.length,
    "@_failures": cases.filter(({ failure }) => failure.length > 0).length,
    "@_skipped": cases.filter(({ isSkipped }) => isSkipped).length,
  };
}

function suiteOf({ name: suiteName, cases }: TestSuite) {
  const testcase = cases.map(({ name, failure, remarks = [], isSkipped }) => ({
    "@_name": xmlText(name),
    "@_classname": xmlText(suiteName),
    failure:
      failure.length > 0 ? { "@_message": xmlText(failure[0]!), "#text": xmlText(...failure) } : undefined,
    skipped: isSkipped ? "" : undefined,
    "system-out": remarks.length > 0 ? xmlText(...remarks) : undefined,
  }));
  return { "@_name": xmlText(suiteName), ...totalsOf(cases), testcase };
}

function documentOf(command: string, suites: object): string {
  const options = {
    ignoreAttributes: false,
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  };
  return new XMLBuilder(options).build({
    "?xml": { "@_version": "1.0", "@_encoding": "UTF-8" },
    testsuites: { "@_name": `lakeproof ${command}`, ...suites },
  });
}

export function junitOfSuites(command: string, suites: TestSuite[]): string {
  return documentOf(command, {
    ...totalsOf(suites.flatMap(({ cases }) => cases)),
    testsuite: suites.map(suiteOf),
  });
}

/** For a run that came to no verdict, so that an earlier run's file does not stand for it. */
export function junitOfError(command: string, { message }: Error): string {
  const totals = { "@_tests": 1, "@_errors": 1 };
  const testcase = { "@_name": command, error: { "@_message": xmlText(message) } };
  return documentOf(command, { ...totals, testsuite: { "@_name": command, ...totals, testcase } });
}
