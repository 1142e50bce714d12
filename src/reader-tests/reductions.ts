import type { Field, Literal } from "../schema/types.ts";
import { compareLiterals, VALUE_COLUMN } from "./cases/condition.ts";
import type { Query } from "./cases/sample.ts";
import { type Comparison, compareRows, type Mismatch } from "./compare.ts";
import type { FoundRows } from "./readers/reader.ts";
import { project, resultFields } from "./readers/request.ts";
import { CHANGES_ROWS, type Failure } from "./verdict.ts";

// Aggregates and limits reduce the rows that pass a filter. Readers answer them from statistics, or by skipping.

/** Statistics state a least value of 0 as -0, and either is a minimum. */
function unsignedZero(cell: Literal): Literal {
  return cell === 0 ? 0 : cell;
}

/** What SQL gives. A limit may keep any rows, and the file's order is the example. */
export function reduced(passing: Literal[][], query: Query): Literal[][] {
  const { aggregate, columns, slice } = query;
  if (slice) return passing.slice(slice.offset, slice.offset + slice.limit).map((row) => project(row, query));
  const cells = passing.map((row) => row[VALUE_COLUMN]!).filter((cell) => cell !== null);
  if (aggregate === "count") return [[BigInt(columns ? cells.length : passing.length)]];
  return [[unsignedZero(cells.sort(compareLiterals).at(aggregate === "min" ? 0 : -1) ?? null)]];
}

function failureOf(
  symptom: string,
  expected: Literal[][],
  found: FoundRows,
  comparison: Comparison | Mismatch,
): Failure | undefined {
  if ("mismatch" in comparison || comparison.missing.length + comparison.unexpected.length === 0)
    return undefined;
  return { kind: "wrong", symptoms: [symptom], expected, found, comparison };
}

export function aggregateFailure(
  fields: Field[],
  expected: Literal[][],
  query: Query,
  answer: FoundRows,
): Failure | undefined {
  const found = { ...answer, columns: answer.columns.map((cells) => cells.map(unsignedZero)) };
  const rows = expected.map((row) => row.map(unsignedZero));
  const symptom = query.aggregate === "count" ? "gives another count" : "gives another value";
  return failureOf(symptom, rows, answer, compareRows(resultFields(fields, query), rows, found));
}

/** Holds an answer against the rows that pass the query's filter. */
export function reductionFailure(
  fields: Field[],
  passing: Literal[][],
  query: Query,
  answer: FoundRows,
): Failure | undefined {
  const expected = reduced(passing, query);
  if (query.aggregate) return aggregateFailure(fields, expected, query, answer);
  const against = (rows: Literal[][]) => compareRows(resultFields(fields, query), rows, answer);
  if (answer.rowCount !== expected.length)
    return failureOf("gives another number of rows", expected, answer, against(expected));
  const ofAll = against(passing.map((row) => project(row, query)));
  if ("mismatch" in ofAll || ofAll.unexpected.length === 0) return undefined;
  return failureOf(CHANGES_ROWS, expected, answer, against(expected));
}
