import { type ExpectedPlan, rowNumberOf } from "../expected/expected.ts";
import type { Finder } from "../match/compare-rows.ts";
import type { Digests, MatchResult } from "../match/match.ts";
import { compareCells, type Subject } from "../match/passes.ts";
import { type ColumnOutcome, explainColumns, type Recheck } from "./explain.ts";
import type { RowFinding, RowsReport, TableReport, Verdict } from "./report.ts";

export const MIXED_UP = "Every column has the right values, but some lie in the wrong rows.";

/** The part of a report that follows from matching the rows. `columns` has an entry for each pair. */
export interface Summary extends Pick<TableReport, "matchedBy" | "key" | "rows" | "causes" | "problems"> {
  columns: ColumnOutcome[];
  notes?: string[];
}

export function bareOutcome(verdict: Verdict): ColumnOutcome {
  const differenceCount = verdict === "same" ? 0 : undefined;
  return { verdict, differenceCount, examples: [], causes: [], accepted: [] };
}

/** All that counts alone can tell: at least so many rows are lost, or extra. */
export function countedRows(expected: number, found: number): RowsReport {
  const finding = (count: number) => ({ count: Math.max(count, 0), examples: [] });
  return {
    expected,
    found,
    lost: finding(expected - found),
    doubled: finding(0),
    extra: finding(found - expected),
  };
}

function summarizeDigests({ expected, found }: Digests, { isFiltered }: ExpectedPlan): Summary {
  const isCountRight = expected.rowCount === found.rowCount;
  const verdicts = expected.columns.map((sum, column): Verdict => {
    if (!isCountRight) return "unchecked";
    return sum === found.columns[column] ? "same" : "different";
  });
  const isMixedUp = verdicts.every((verdict) => verdict === "same") && expected.rows !== found.rows;
  return {
    matchedBy: "digest",
    rows: {
      ...countedRows(expected.rowCount, found.rowCount),
      ...(isFiltered && { unfiltered: { count: 0, examples: [] } }),
    },
    columns: verdicts.map(bareOutcome),
    problems: isMixedUp ? [MIXED_UP] : [],
  };
}

/** Matches the rows as `finder` did, and reads only the columns in question and the key. */
function recheckOf(subject: Subject, finder: Finder): Recheck {
  return async (advice) => {
    const pairs = advice.map(({ column, losses }) => {
      const pair = subject.pairs[column]!;
      return { ...pair, accepted: [...pair.accepted, ...losses] };
    });
    if (finder.by !== "key") return (await compareCells({ ...subject, pairs }, finder)).findings.columns;
    const place = advice.findIndex(({ column }) => column === finder.column);
    const column = place < 0 ? pairs.push(subject.pairs[finder.column]!) - 1 : place;
    return (await compareCells({ ...subject, pairs }, { by: "key", column })).findings.columns;
  };
}

export async function summarize(subject: Subject, outcome: MatchResult): Promise<Summary> {
  const { rows, pairs, expectedCount: expected } = subject;
  if (!("finder" in outcome)) return summarizeDigests(outcome, rows);
  const { finder, foundCount, findings, lost, doubled } = outcome;
  const numbered = ({ count, examples }: RowFinding<number>) => ({
    count,
    examples: examples.map((ordinal) => rowNumberOf(rows, ordinal)),
  });
  const columns =
    lost.count < expected
      ? await explainColumns(subject, findings, recheckOf(subject, finder))
      : pairs.map(() => bareOutcome("unchecked"));
  const extra = { count: findings.extraCount, examples: findings.extraRows };
  return {
    matchedBy: finder.by,
    key: finder.by === "key" ? pairs[finder.column]!.expected.name : undefined,
    rows: {
      expected,
      found: foundCount,
      lost: numbered(lost),
      doubled: numbered(doubled),
      extra,
      ...(rows.isFiltered && { unfiltered: findings.unfiltered }),
    },
    columns,
    problems: [],
  };
}
