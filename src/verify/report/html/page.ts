import { html, type Markup } from "../../../base/html.ts";
import { pageStart, renderOfflinePage } from "../../../base/html-page.ts";
import { harmless } from "../../../base/text-table.ts";
import { countOf, formatCount } from "../../../base/units.ts";
import { eventsOf, matchingOf } from "../phrases.ts";
import { isPassing, type RowFinding, type TableReport, type VerifyReport } from "../report.ts";
import { columnCards } from "./columns.ts";
import { badge, card, NOTHING, paragraphs, shown } from "./parts.ts";
import { STYLE } from "./style.ts";

export const PAGE_START = pageStart("report");

interface Figure {
  label: string;
  /** Undefined where it does not apply. */
  count: (table: TableReport) => number | undefined;
  /** Whether any count but 0 is a failure. */
  isFault?: boolean;
}

const FIGURES: Figure[] = [
  { label: "Rows expected", count: ({ rows }) => rows.expected },
  { label: "Rows found", count: ({ rows }) => rows.found },
  { label: "Lost", count: ({ rows }) => rows.lost.count, isFault: true },
  { label: "Doubled", count: ({ rows }) => rows.doubled.count, isFault: true },
  { label: "Not filtered out", count: ({ rows }) => rows.unfiltered?.count, isFault: true },
  { label: "Extra", count: ({ rows }) => rows.extra.count, isFault: true },
  {
    label: "Columns that fail",
    count: ({ columns }) => columns.filter((column) => !isPassing(column)).length,
    isFault: true,
  },
];

function figuresFor(tables: TableReport[]): Figure[] {
  return FIGURES.filter(({ count }) => tables.some((table) => count(table) !== undefined));
}

function figureOf({ count, isFault }: Figure, table: TableReport): Markup {
  const value = count(table);
  if (value === undefined) return NOTHING;
  const tone = value > 0 ? "fault" : "none";
  return html`<span class="${isFault ? tone : ""}">${formatCount(value)}</span>`;
}

function rowFinding(title: string, { count, examples, keys }: RowFinding<number | string>): Markup[] {
  const listed = keys ?? examples;
  if (listed.length === 0) return [];
  const items = listed.map(
    (example) =>
      html`<li><code>${shown(typeof example === "number" ? `row ${example}` : example)}</code></li>`,
  );
  const rest =
    count > listed.length
      ? html`<li class="rest">and ${formatCount(count - listed.length)} more</li>`
      : NOTHING;
  return [html`<div class="rows"><b>${title}</b><ul>${items}${rest}</ul></div>`];
}

function rowsCard({ rows }: TableReport): Markup {
  return card("Rows", [
    ...rowFinding("Lost", rows.lost),
    ...rowFinding("Doubled", rows.doubled),
    ...(rows.unfiltered ? rowFinding("Not filtered out", rows.unfiltered) : []),
    ...rowFinding("Extra", rows.extra),
  ]);
}

function dirtyKindsCard({ dirtyKinds }: TableReport): Markup {
  if (!dirtyKinds) return NOTHING;
  const rows = dirtyKinds.map(
    ({ kind, rowCount, slipped: { count, examples } }) =>
      html`<tr><td>${kind}</td><td class="number">${formatCount(rowCount)}</td>
<td class="number"><span class="${count > 0 ? "fault" : "none"}">${formatCount(count)}</span></td><td>${examples.join(", ")}</td></tr>`,
  );
  return card("Dirty rows", [
    html`<table><thead><tr><th>Kind</th><th class="number">Generated</th><th class="number">Slipped through</th><th>First rows</th></tr></thead>
<tbody>${rows}</tbody></table>`,
  ]);
}

function causeCards({ causes = [] }: TableReport): Markup[] {
  return causes.map(({ description, count = 0, examples }) => {
    const list = rowFinding("Rows", { count, examples: examples.map(eventsOf) });
    return html`<div class="card alert"><h3>Likely cause: ${description}</h3>${list}</div>\n`;
  });
}

function checksCard({ checks }: TableReport): Markup {
  if (checks.length === 0) return NOTHING;
  const failed = checks.filter(({ passed }) => !passed);
  const rows = failed.map(
    ({ name, expected, found }) =>
      html`<tr><td>${shown(name)}</td><td><code>${shown(expected)}</code></td><td><code>${shown(found)}</code></td></tr>`,
  );
  const table = html`<table><thead><tr><th>Check</th><th>Expected</th><th>Found</th></tr></thead><tbody>${rows}</tbody></table>`;
  const total = `${formatCount(checks.length - failed.length)} of ${countOf(checks.length, "check")} passed.`;
  return card("Checks", [...paragraphs([total]), failed.length > 0 ? table : NOTHING]);
}

function placeOf(table: TableReport): Markup {
  return html`<p>In <code>${shown(table.target)}</code>, ${shown(matchingOf(table))}</p>`;
}

function findingsOf(table: TableReport): Markup {
  const { problems, hint, notes } = table;
  const tiles = figuresFor([table]).map(
    (figure) => html`<div><dt>${figure.label}</dt><dd>${figureOf(figure, table)}</dd></div>`,
  );
  const alerts = [...problems, ...(hint ? [hint] : [])];
  return html`<dl class="card figures">${tiles}</dl>
${alerts.length > 0 ? html`<div class="card alert">${paragraphs(alerts)}</div>` : NOTHING}
${causeCards(table)}${dirtyKindsCard(table)}${rowsCard(table)}
${columnCards(table)}${checksCard(table)}${card("Notes", paragraphs(notes))}`;
}

/** A list of all tables, and then each one's findings, with those that fail first. */
function severalTables(tables: TableReport[]): Markup {
  const sorted = tables.toSorted((first, second) => Number(first.passed) - Number(second.passed));
  const figures = figuresFor(tables);
  const anchorOf = (index: number) => `table-${index + 1}`;
  const rows = sorted.map(
    (
      table,
      index,
    ) => html`<tr><td>${badge(table.passed)} <a href="#${anchorOf(index)}">${shown(table.name)}</a></td>
${figures.map((figure) => html`<td class="number">${figureOf(figure, table)}</td>`)}</tr>`,
  );
  const sections = sorted.map(
    (
      table,
      index,
    ) => html`<section id="${anchorOf(index)}"><h2>${badge(table.passed)} ${shown(table.name)}</h2>
${placeOf(table)}${findingsOf(table)}</section>\n`,
  );
  return html`<nav class="card"><table><thead><tr><th>Table</th>${figures.map(({ label }) => html`<th class="number">${label}</th>`)}</tr></thead>
<tbody>${rows}</tbody></table></nav>\n${sections}`;
}

function subjectOf({ tables }: VerifyReport): string {
  if (tables.length === 1) return tables[0]!.name;
  const failedCount = tables.filter(({ passed }) => !passed).length;
  return `${failedCount > 0 ? `${failedCount} of` : "all"} ${countOf(tables.length, "table")}`;
}

function render(title: string, content: Markup): string {
  const body = html`${content}<footer>Made by lakeproof</footer>`;
  return renderOfflinePage({ start: PAGE_START, title, style: STYLE, body });
}

/** The page that `--report` saves. It needs no other file, no network and no script. */
export function formatHtmlReport(report: VerifyReport): string {
  const { passed, tables } = report;
  const subject = subjectOf(report);
  const only = tables.length === 1 ? tables[0] : undefined;
  return render(
    `${passed ? "PASSED" : "FAILED"} ${harmless(subject)}`,
    html`<header><h1>${badge(passed)} ${shown(subject)}</h1>${only ? placeOf(only) : NOTHING}</header>
${only ? findingsOf(only) : severalTables(tables)}`,
  );
}

/** For a run that came to no verdict, so that an earlier run's page does not stand for it. */
export function formatHtmlError({ message }: Error): string {
  return render(
    "ERROR: no verdict",
    html`<header><h1><span class="badge">ERROR</span> no verdict</h1></header>
<div class="card alert">${paragraphs(message.split("\n"))}</div>`,
  );
}
