import type { Check } from "../../scan/check.ts";
import type { DirtyKind } from "../../spec/dirty/kinds.ts";

/** One cell that differs. Values are written as JSON; long ones are shortened, and two that look alike get their types. */
export interface CellExample {
  /** The row's number in the spec, or from 0 in the expected table of `diff`. */
  row: number;
  /** In `diff` and under `asOf`: the row's key, as a JSON object. */
  key?: string;
  /** Down to the innermost value that differs, as in `orders[2].price`. */
  path: string;
  expected: string;
  found: string;
}

export interface Cause {
  description: string;
  /** The loss to accept, if it is to be lived with. It is given only if the losses of all the causes make the column pass. */
  loss?: string;
}

export interface AcceptedCount {
  loss: string;
  /** How many cells it excused. */
  count: number;
}

/** `accepted`: cells differ, but only by accepted losses. `unchecked`: no cell could be held against its row. */
export type Verdict = "same" | "accepted" | "different" | "missing" | "ignored" | "unchecked";

export interface ColumnReport {
  name: string;
  verdict: Verdict;
  /** How many cells differ without excuse. Absent where only a digest tells that some do. */
  differenceCount?: number;
  /** The most telling first. */
  examples: CellExample[];
  /** The likeliest first. */
  causes: Cause[];
  accepted: AcceptedCount[];
  /** How the storage differs from the spec's. */
  notes: string[];
}

export interface RowFinding<Example> {
  count: number;
  examples: Example[];
  /** In `diff` and under `asOf`, for each numbered row: its key as a JSON object, or without a key the start of the row. */
  keys?: string[];
}

export interface RowsReport {
  expected: number;
  found: number;
  /** With the numbers of some rows. */
  lost: RowFinding<number>;
  /** Counts every copy but the first. */
  doubled: RowFinding<number>;
  /** With the start of some rows, as JSON. */
  extra: RowFinding<string>;
  /** Under `where`: the rows that appear though they do not pass it, with the numbers of some. They are not `extra`. */
  unfiltered?: RowFinding<number>;
}

export type { Check };

/** How a found row was held against an expected one. With `digest`, only sums over all rows were. */
export type Matching = "key" | "order" | "content" | "digest";

/** Where a pipeline puts a row of a table that has dirty ones. */
export type Outcome = "clean" | "rejected";

export interface DirtyKindReport {
  kind: DirtyKind;
  /** How many rows of this kind were generated. */
  rowCount: number;
  /** Those that the clean table holds, or that the quarantine lacks, with the numbers of some. */
  slipped: RowFinding<number>;
}

/** A row that holds the values of one event of a feed. An event is given by its `_seq` and the batch that brings it. */
export interface MergeExample {
  row: number;
  /** As a JSON object. */
  key: string;
  found: { sequence: number; batch: number };
  /** Set if the row should hold another event's values. */
  expected?: { sequence: number; batch: number };
}

/** What went wrong in merging a feed into a table. */
export interface MergeCause {
  kind: "missed-update" | "older-version" | "deleted-row" | "duplicate" | "other-batch";
  description: string;
  /** How many rows show it. Absent for `other-batch`. */
  count?: number;
  /** For `other-batch`: the batch after which the table would be right. */
  batch?: number;
  examples: MergeExample[];
}

export interface TableReport {
  name: string;
  target: string;
  passed: boolean;
  matchedBy: Matching;
  /** The column by which rows were matched, or several with commas between them. */
  key?: string;
  rows: RowsReport;
  /** Under `asOf`: why the rows differ, the commonest cause first. */
  causes?: MergeCause[];
  columns: ColumnReport[];
  checks: Check[];
  /** Under `expect`: for a quarantine, and for a clean table that has a key and rows that it should not have. */
  dirtyKinds?: DirtyKindReport[];
  /** Failures that belong to no row or column. */
  problems: string[];
  notes: string[];
  /** The flags to check, if the differences look like those of other flags than `generate` had. */
  hint?: string;
}

export interface VerifyReport {
  passed: boolean;
  tables: TableReport[];
}

export const MOST_EXAMPLES = 5;

export function isPassing({ verdict }: ColumnReport): boolean {
  return verdict === "same" || verdict === "accepted" || verdict === "ignored";
}
