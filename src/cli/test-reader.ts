import type { Command } from "commander";
import { refuseAny } from "../base/options.ts";
import {
  READER_NAMES,
  type ReaderReport,
  TESTED_FORMATS,
  type TestedFormat,
  type TestReaderOptions,
} from "../reader-tests/types.ts";
import { openCaseProgress } from "./progress.ts";
import { openReportFiles, type ReportForms } from "./report-files.ts";
import { addReportFlags, EXIT_DIFFERENT, type ReportFlags } from "./report-flags.ts";
import { choiceOf, parseCount, parseFactor, parseSeed } from "./values.ts";

interface Flags extends Omit<TestReaderOptions, "formats" | "spec">, ReportFlags {
  format?: TestedFormat[];
  config?: string;
  beside?: string[];
}

const EXAMPLES = `
Exit status: 0 if the reader passes, 1 for a wrong result or a crash, 2 if it cannot be tested.

Examples:
  lakeproof test-reader --reader duckdb --python .venv/bin/python
  lakeproof test-reader --reader parquet-java --class-path 'lib/*' --report reader.html
  lakeproof test-reader --command 'node my-adapter.mjs' --baseline known.json`;

function parseFormats(text: string, earlier: TestedFormat[] = []): TestedFormat[] {
  return [...earlier, ...text.split(",").map((name) => choiceOf("formats", TESTED_FORMATS)(name.trim()))];
}

function formsBeside(others: ReaderReport[]): ReportForms<ReaderReport> {
  return {
    command: "test-reader",
    junit: async () => (await import("./test-reader-junit.ts")).junitOf,
    async page() {
      const { formatReaderError, formatReaderReports, PAGE_START } = await import(
        "../reader-tests/report/html.ts"
      );
      return {
        start: PAGE_START,
        ofReport: (report) => formatReaderReports([report, ...others]),
        ofError: formatReaderError,
      };
    },
  };
}

async function run(flags: Flags, signal: AbortSignal): Promise<void> {
  const { json, junit, report: page, beside = [], format: formats, config: spec, ...options } = flags;
  if (page === undefined) refuseAny(["beside"], flags, "there is no --report");
  const { testReader } = await import("../commands/test-reader.ts");
  const { loadReport } = await import("../reader-tests/report/saved.ts");
  const { findingLines, formatSummary } = await import("../reader-tests/report/text.ts");
  const others = await Promise.all(beside.map((path) => loadReport(path, "beside")));
  const save = await openReportFiles(formsBeside(others), junit, page);
  const print = json ? console.error : console.log;
  const progress = await openCaseProgress();
  const report = await testReader({
    ...options,
    formats,
    spec,
    signal,
    onProgress: progress.show,
    onFinding(finding) {
      progress.clear();
      print(`${findingLines(finding, options.output).join("\n")}\n`);
    },
  })
    .finally(progress.clear)
    .catch(async (error: Error) => {
      await save(error);
      throw error;
    });
  if (!report.passed) process.exitCode = EXIT_DIFFERENT;
  console.log(json ? JSON.stringify(report, null, 2) : formatSummary(report));
  await save(report);
}

export function addTestReaderCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("test-reader")
    .description("search a Parquet, ORC, Avro or Iceberg reader for wrong results and crashes")
    .option("--reader <name>", READER_NAMES.join(", "), choiceOf("readers", READER_NAMES))
    .option("--python <path>", "the interpreter that has the reader installed (default: python3)")
    .option("--class-path <jars>", "the jars of a Java reader (default: CLASSPATH, or SPARK_HOME's)")
    .option("--command <command>", "a shell command that starts an adapter for any other reader")
    .option(
      "-f, --format <formats>",
      `some of ${TESTED_FORMATS.join(",")} (default: all that it reads)`,
      parseFormats,
    )
    .option("-c, --config <spec>", "test the columns of this spec, in place of the built-in types")
    .option(
      "--cases <n>",
      "how many files to try (default: the systematic ones and a tenth more)",
      parseCount,
    )
    .option("-s, --seed <seed>", "seed of the search (default: 42)", parseSeed)
    .option("-o, --output <folder>", "where each finding gets a folder (default: reader-findings)")
    .option("--timeout <seconds>", "after which a read counts as a hang (default: 20)", parseFactor)
    .option(
      "--threads <n>",
      "copies of the reader (default: one for each core up to 4, or one of a --command)",
      parseCount,
    )
    .option("--baseline <file>", "fail only on findings that this earlier --json report lacks")
    .option("--fail-on-refusal", "fail also where the reader gives an error in place of rows");
  addReportFlags(command)
    .option(
      "--beside <file>",
      "show this earlier --json report side by side in --report; may be repeated",
      (path: string, earlier: string[] = []) => [...earlier, path],
    )
    .addHelpText("after", EXAMPLES)
    .action((flags: Flags) => run(flags, signal));
}
