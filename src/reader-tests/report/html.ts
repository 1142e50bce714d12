import { html, type Markup } from "../../base/html.ts";
import { pageStart, renderOfflinePage } from "../../base/html-page.ts";
import { countOf } from "../../base/units.ts";
import { markDifferences } from "../../verify/report/html/marks.ts";
import { badge, card, NOTHING, paragraphs, shown } from "../../verify/report/html/parts.ts";
import { STYLE } from "../../verify/report/html/style.ts";
import {
  type ReaderFinding,
  type ReaderReport,
  type Support,
  type SupportEntry,
  TESTED_FORMATS,
} from "../types.ts";
import { countsOf, groupedDifferences, headlineOf, triggerOf } from "./text.ts";

export const PAGE_START = pageStart("test-reader report");

const WORDS: Record<Support, string> = {
  passed: "passed",
  differs: "differs",
  skipped: "not read",
  wrong: "wrong",
  crash: "crash",
  refusal: "refused",
};

const OWN_STYLE = `
.matrices { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); gap: 0 12px; align-items: start; }
.matrices .card { overflow-x: auto; }
td.support { border-left: 2px solid #fff; white-space: nowrap; print-color-adjust: exact; }
td.support a { color: inherit; }
td.passed { background: #e4f5e9; }
td.differs, td.refusal { background: #fff3d1; }
td.wrong, td.crash { background: #ffd9db; font-weight: 600; }
td.skipped { color: #66707d; }
.finding h3 .badge { margin-right: .5em; }
.finding .examples { margin-top: 8px; }
.finding .examples th:first-child { width: 50%; }
.finding:target { border-color: #0b57d0; }`;

function titleOf({ reader }: ReaderReport): string {
  return `${reader.name} ${reader.version}`;
}

function cell(entry: SupportEntry | undefined, report: ReaderReport, place: number): Markup {
  if (!entry) return html`<td class="support"></td>`;
  const word = WORDS[entry.support];
  const worst = report.findings.find(({ id, kind }) => kind === entry.support && entry.findings.includes(id));
  const content = worst ? html`<a href="#finding-${String(place)}-${worst.id}">${word}</a>` : word;
  return html`<td class="support ${entry.support}">${content}</td>`;
}

function matrix(reports: ReaderReport[], format: string, axis: SupportEntry["axis"]): Markup {
  const columns = reports
    .map((report, place) => ({
      report,
      place,
      entries: report.matrix.filter((each) => each.format === format && each.axis === axis),
    }))
    .filter(({ entries }) => entries.length > 0);
  const names = new Set(columns.flatMap(({ entries }) => entries.map(({ name }) => name)));
  const rows = Array.from(names, (name) => {
    const cells = columns.map(({ report, place, entries }) =>
      cell(
        entries.find((each) => each.name === name),
        report,
        place,
      ),
    );
    return html`<tr><td><code>${shown(name)}</code></td>${cells}</tr>\n`;
  });
  const headings = columns.map(({ report }) => html`<th>${shown(titleOf(report))}</th>`);
  const table = html`<table><thead><tr><th></th>${headings}</tr></thead><tbody>${rows}</tbody></table>`;
  return card(`${axis === "type" ? "Types" : "Layouts"} in ${format}`, rows.length > 0 ? [table] : []);
}

function examples({ missingRows, unexpectedRows }: ReaderFinding): Markup {
  const rows = Array.from({ length: Math.max(missingRows.length, unexpectedRows.length) }, (_, index) => {
    const [missing, unexpected] = [missingRows[index], unexpectedRows[index]].map((row) =>
      row?.slice(0, 300),
    );
    const sides =
      missing && unexpected
        ? markDifferences(missing, unexpected)
        : [shown(missing ?? ""), shown(unexpected ?? "")];
    return html`<tr><td class="expected"><code>${sides[0]!}</code></td><td class="found"><code>${sides[1]!}</code></td></tr>`;
  });
  if (rows.length === 0) return NOTHING;
  return html`<table class="examples"><thead><tr><th>Missing</th><th>Unexpected</th></tr></thead><tbody>${rows}</tbody></table>`;
}

function findingCard(finding: ReaderFinding, place: number): Markup {
  const { id, kind, isKnown, fails, message, types, rowCount, folder, related } = finding;
  const label = `${kind.toUpperCase()}${isKnown ? ", KNOWN" : ""}`;
  const lines = [
    message,
    ...(types.length > 1 ? [`Seen with ${types.join(", ")}.`] : []),
    `${countOf(rowCount, "row")} in ${folder}`,
    ...related.map((failure) => `Related: ${headlineOf(failure)}`),
  ];
  return html`<div class="card finding" id="finding-${String(place)}-${id}">
<h3><span class="badge ${fails ? "bad" : ""}">${label}</span>${shown(triggerOf(finding))}</h3>
${paragraphs(lines)}${examples(finding)}</div>\n`;
}

function readerSection(report: ReaderReport, place: number): Markup {
  const findings = report.findings.toSorted(
    (first, second) => Number(first.kind === "refusal") - Number(second.kind === "refusal"),
  );
  const differences = groupedDifferences(report).map(
    ([format, types, message]) => `${format} ${types}: ${message}`,
  );
  return html`<section><h2>${shown(titleOf(report))}</h2>
${findings.map((finding) => findingCard(finding, place))}
${card("Not counted, since it may be by design", paragraphs(differences))}</section>\n`;
}

function page(title: string, body: Markup): string {
  return renderOfflinePage({ start: PAGE_START, title, style: STYLE + OWN_STYLE, body });
}

/** One page with the support matrix and the findings of one reader, or of several side by side. */
export function formatReaderReports(reports: ReaderReport[]): string {
  const verdicts = reports.map(
    (report) => html`<h2>${badge(report.passed)}${shown(titleOf(report))}</h2>
<p>${countOf(report.cases, "case")} with the seed ${report.seed}: ${countsOf(report)}</p>\n`,
  );
  const matrices = TESTED_FORMATS.map(
    (format) =>
      html`<div class="matrices">${matrix(reports, format, "type")}${matrix(reports, format, "layout")}</div>`,
  );
  const sections = reports.map((report, place) =>
    report.findings.length + report.differences.length > 0 ? readerSection(report, place) : NOTHING,
  );
  return page(
    `Reader test: ${reports.map(titleOf).join(", ")}`,
    html`<header><h1>Reader test</h1>${verdicts}</header>${matrices}${sections}`,
  );
}

export function formatReaderError({ message }: Error): string {
  return page(
    "Reader test: not run",
    html`<h1>The reader was not tested</h1>${card("Why", paragraphs(message.split("\n")))}`,
  );
}
