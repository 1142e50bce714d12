import type { Command } from "commander";
import type { ScanJobOptions } from "../scan/options.ts";
import type { VerifyReport } from "../verify/options.ts";
import { withProgressBar } from "./progress.ts";
import { openReportFiles, type ReportForms } from "./report-files.ts";

export const EXIT_DIFFERENT = 1;

const VERIFY_FORMS: ReportForms<VerifyReport> = {
  command: "verify",
  junit: async () => (await import("./verify-junit.ts")).junitOf,
  async page() {
    const { formatHtmlError, formatHtmlReport, PAGE_START } = await import("../verify/report/html/page.ts");
    return { start: PAGE_START, ofReport: formatHtmlReport, ofError: formatHtmlError };
  },
};

export interface ReportFlags {
  json?: boolean;
  junit?: string;
  report?: string;
}

export function addReportFlags(command: Command): Command {
  return command
    .option("--json", "print the report as JSON")
    .option("--junit <file>", "also write the report as JUnit XML")
    .option("--report <file>", "also write the report as one HTML page");
}

/** Runs a comparison with the other flags, puts out its report, and sets the exit status. */
export async function printReport<Flags extends ReportFlags>(
  { json, junit, report: page, ...flags }: Flags,
  compare: (
    flags: Omit<Flags, keyof ReportFlags>,
    onProgress: ScanJobOptions["onProgress"],
  ) => Promise<VerifyReport>,
): Promise<void> {
  const save = await openReportFiles(VERIFY_FORMS, junit, page);
  const report = await withProgressBar(false, (onProgress) => compare(flags, onProgress)).catch(
    async (error: Error) => {
      await save(error);
      throw error;
    },
  );
  if (!report.passed) process.exitCode = EXIT_DIFFERENT;
  const { formatReport } = await import("../verify/report/text.ts");
  console.log(json ? JSON.stringify(report, null, 2) : formatReport(report));
  await save(report);
}
