import { literalAt } from "../batch/literals.ts";
import type { Workspace } from "../batch/workspace.ts";
import { positionRange } from "../generate/positions.ts";
import { likelyCauses } from "./causes.ts";
import type { ColumnPair } from "./columns.ts";
import { excusesFor, innermostDifference, type Pair } from "./excuse.ts";
import { ExpectedReader, type ExpectedRows } from "./expected.ts";
import type { ColumnFindings, Findings, Sample } from "./findings.ts";
import { type Cause, type ColumnReport, MOST_EXAMPLES } from "./report.ts";
import { showDifference } from "./show.ts";

/** Each column that differs is held against each other one, which takes too long for more. */
const MOST_SWAP_CANDIDATES = 200;

/** What a comparison says of one column. */
export type ColumnOutcome = Omit<ColumnReport, "name" | "notes">;

/** Holds the found value of a sample against what a column expects in that row. */
type PairWith = (column: number, sample: Sample) => Pair;

function createPairer(workspace: Workspace, rows: ExpectedRows, pairs: ColumnPair[]): PairWith {
  const reader = new ExpectedReader(workspace, rows);
  return (column, { table, row, found }) => {
    const { name, type } = pairs[column]!.expected;
    const literal = workspace.scratch.scoped(() =>
      literalAt(workspace, type, reader.read(table, positionRange(row, 1), [name]).columns[0]!, 0),
    );
    return { expected: { type, literal }, found, path: [], label: name };
  };
}

/** Two columns are swapped if each holds the other's value wherever it differs. */
function swapOf(column: number, { columns }: Findings, pairs: ColumnPair[], pairWith: PairWith): Cause[] {
  const holds = (holder: number, owner: number) =>
    columns[holder]!.samples.every((sample) => excusesFor(pairWith(owner, sample), []));
  const other = columns.findIndex(
    ({ samples }, index) => index !== column && samples.length > 0 && holds(column, index),
  );
  if (other < 0) return [];
  const { name } = pairs[other]!.expected;
  return [
    {
      description: holds(other, column)
        ? `swapped with column ${name}`
        : `holds the values of column ${name}`,
    },
  ];
}

function verdictOf({ differenceCount, excused }: ColumnFindings): ColumnOutcome["verdict"] {
  if (differenceCount > 0) return "different";
  return excused.size > 0 ? "accepted" : "same";
}

/** Turns each column's findings into its verdict, examples and likely causes. */
export function explainColumns(
  workspace: Workspace,
  rows: ExpectedRows,
  pairs: ColumnPair[],
  findings: Findings,
): ColumnOutcome[] {
  const pairWith = createPairer(workspace, rows, pairs);
  const seeksSwaps =
    findings.columns.filter(({ samples }) => samples.length > 0).length <= MOST_SWAP_CANDIDATES;
  return findings.columns.map((found, column) => {
    const { accepted } = pairs[column]!;
    const samples = found.samples.toSorted((first, second) => first.row - second.row);
    const differences = samples.map((sample) => innermostDifference(pairWith(column, sample), accepted));
    const swap = seeksSwaps && samples.length > 0 ? swapOf(column, findings, pairs, pairWith) : [];
    return {
      verdict: verdictOf(found),
      differenceCount: found.differenceCount,
      examples: differences.slice(0, MOST_EXAMPLES).map((pair, index) => ({
        row: samples[index]!.row,
        path: pair.label,
        ...showDifference(pair.expected, pair.found),
      })),
      causes: swap.length > 0 ? swap : likelyCauses(differences, accepted),
      accepted: Array.from(found.excused, ([loss, count]) => ({ loss, count })),
    };
  });
}
