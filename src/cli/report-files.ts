import type { ReportFile } from "../storage/report-file.ts";

/** How a command's report becomes files. Each part is loaded only if its file is asked for. */
export interface ReportForms<Report> {
  command: string;
  junit(): Promise<(report: Report) => string>;
  page(): Promise<{ start: string; ofReport(report: Report): string; ofError(error: Error): string }>;
}

interface RenderedFile<Report> extends ReportFile {
  render(outcome: Report | Error): string;
}

async function junitFile<Report>(forms: ReportForms<Report>, path: string): Promise<RenderedFile<Report>> {
  const { junitOfError } = await import("./junit.ts");
  const junitOf = await forms.junit();
  return {
    optionName: "junit",
    path,
    start: "<?xml",
    overwrite: path.toLowerCase().endsWith(".xml"),
    remedy: "Give --junit another name.",
    render: (outcome) => (outcome instanceof Error ? junitOfError(forms.command, outcome) : junitOf(outcome)),
  };
}

async function pageFile<Report>(forms: ReportForms<Report>, path: string): Promise<RenderedFile<Report>> {
  const { start, ofReport, ofError } = await forms.page();
  return {
    optionName: "report",
    path,
    start,
    remedy: "Give --report another name.",
    render: (outcome) => (outcome instanceof Error ? ofError(outcome) : ofReport(outcome)),
  };
}

/**
 * Refuses at once a path that looks like a slip, such as the spec's or the target's. Gives a function that saves.
 * An error is saved too, so that an earlier run's file does not stand for this run.
 */
export async function openReportFiles<Report>(
  forms: ReportForms<Report>,
  junit?: string,
  page?: string,
): Promise<(outcome: Report | Error) => Promise<void>> {
  const files = [
    ...(junit === undefined ? [] : [await junitFile(forms, junit)]),
    ...(page === undefined ? [] : [await pageFile(forms, page)]),
  ];
  const { checkReportFile, saveReportFile } = await import("../storage/report-file.ts");
  for (const file of files) await checkReportFile(file);
  return async (outcome) => {
    for (const file of files) await saveReportFile(file, file.render(outcome));
  };
}
