import { numberedRows } from "../../spec/changes/timeline.ts";
import { isFeed } from "../../spec/changes/views.ts";
import type { Column, Table } from "../../spec/dataset.ts";
import { MOST_SAMPLES } from "../match/findings.ts";
import { type ColumnReport, isPassing, MOST_EXAMPLES, type RowsReport } from "../report/report.ts";

/** Wrong flags change more than this share of the rows. */
const WIDE_SHARE = 0.01;
/** Under another seed, even booleans differ in more of the rows. */
const LONE_COLUMN_SHARE = 1 / 3;
/** Where so many nulls are due among the rows that differ, it is no chance if none has moved. */
const TELLING_NULL_COUNT = 8;
const OTHER_VALUES =
  "If the pipeline is not to blame, check that -f, -n, -s, --edges, --start-row and --scale are as they were for generate.";
const OTHER_RANGE =
  "If the pipeline is not to blame, check that -n, --start-row and --scale are as they were for generate.";

const NO_FEED =
  'The spec has "changes", so its events are expected. To verify the table after batch N, add --as-of N.';

function followsSeed({ values, nullRatio }: Column): boolean {
  if (["sequence", "runs", "cycle"].includes(values.kind)) return false;
  return nullRatio < 1 && (values.kind !== "set" || values.values.length > 1);
}

/** Other flags move a column's nulls too, and the examples would show that. */
function keepsNulls({ nullRatio }: Column, { differenceCount = 0, examples }: ColumnReport): boolean {
  const dueCount = Math.min(differenceCount, MOST_SAMPLES) * Math.min(nullRatio, 1 - nullRatio);
  return (
    dueCount >= TELLING_NULL_COUNT &&
    examples.every(({ expected, found }) => expected !== "null" && found !== "null")
  );
}

/** Another seed changes all the random columns at once, and leaves their types alone. */
function mayBeOtherValues(table: Table, rows: RowsReport, columns: ColumnReport[], many: number): boolean {
  const byName = new Map(table.columns.map((column) => [column.field.name, column]));
  const compared = (isWanted: (column: Column) => boolean) =>
    columns
      .filter(({ name }) => byName.has(name))
      .map((report) => ({ report, column: byName.get(report.name)! }))
      .filter(
        ({ report: { verdict }, column }) =>
          verdict !== "ignored" && verdict !== "missing" && isWanted(column),
      );
  // Edge values reach listed ones too.
  const random = compared(
    table.columns.some(followsSeed) ? followsSeed : ({ values }) => values.kind === "cycle",
  );
  const isAlone = random.length === 1;
  const least = isAlone ? Math.max(rows.found * LONE_COLUMN_SHARE, many) : many;
  const unexplained = random.filter(({ report, column }) => {
    const { verdict, causes, notes, differenceCount = Number.POSITIVE_INFINITY } = report;
    const isExplained = causes.length > 0 || keepsNulls(column, report) || (isAlone && notes.length > 0);
    return verdict === "different" && differenceCount > least && !isExplained;
  });
  return unexplained.length > random.length / 2;
}

/** Another range of rows leaves the cells alone, and loses only the first rows or the last. */
function mayBeOtherRange(tables: Table[], { lost, doubled, extra }: RowsReport, many: number): boolean {
  const { firstRow, rowCount } = tables.at(-1)!;
  const [firstLost] = lost.examples;
  const losesLast = firstLost === undefined || firstLost === firstRow + rowCount - lost.count;
  const losesFirst = extra.count > 0 && firstLost === tables[0]!.firstRow;
  return doubled.count === 0 && lost.count + extra.count > many && (losesLast || losesFirst);
}

/** A merged table lacks the events' own columns or, if it keeps them, has at most one event for each key. */
function mayBeMerged(table: Table, rows: RowsReport, columns: ColumnReport[]): boolean {
  if (!isFeed(table)) return false;
  if (columns.some(({ name, verdict }) => name === "_op" && verdict === "missing")) return true;
  const { batch, timeline } = table.changes;
  return batch === undefined && rows.found < rows.expected && rows.found <= numberedRows(timeline);
}

/** What to check if the differences look like those that other flags than `generate`'s would give. `columns` have the spec's names. */
export function flagsHint(tables: Table[], rows: RowsReport, columns: ColumnReport[]): string | undefined {
  if (rows.found === 0) return undefined;
  if (mayBeMerged(tables[0]!, rows, columns)) return NO_FEED;
  const many = Math.max(rows.found * WIDE_SHARE, MOST_EXAMPLES);
  const isUnmatched = columns.some(({ verdict }) => verdict === "unchecked");
  if (isUnmatched || mayBeOtherValues(tables.at(-1)!, rows, columns, many)) return OTHER_VALUES;
  return columns.every(isPassing) && mayBeOtherRange(tables, rows, many) ? OTHER_RANGE : undefined;
}
