import { sumBy } from "../../base/sum.ts";
import type { Address } from "../../batch/arena.ts";
import { type RowRange, splitRows } from "../../batch/row-range.ts";
import { selectionOf } from "../../batch/select.ts";
import type { Batch, Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type Positions, positionList, positionRange, widen } from "../../generate/positions.ts";
import type { Inverse } from "../../generate/source.ts";
import type { Field } from "../../schema/types.ts";
import type { Changes } from "../../spec/changes/changes.ts";
import type { Recipe } from "../../threads/recipe.ts";

export interface ExpectedRows extends Positions {
  /** In a table with changes, a uint64 for each row: the version to read, in place of the right one. */
  versions?: Address;
}

/** One thread's means to make the rows that a target should hold. Whatever changes those rows wraps another. */
export interface Expected {
  /** Some columns of the rows of one segment that have these numbers, in the scratch arena. */
  read(segment: number, rows: ExpectedRows, names: string[]): Batch;
  /** A byte for each row: how often it should appear, 0 or 1. Without this function, every row should appear once. */
  presence?(segment: number, rows: Positions): Address;
  /** From a key's values back to their row numbers, where the way is known. */
  inverseOf(key: string): Inverse | undefined;
}

/** Rows with consecutive numbers, such as one append to a table. */
export interface Segment extends RowRange {
  /** The ordinal of its first row. Ordinals count the rows through all segments, absent ones included. */
  base: number;
  /** How many rows to make at a go. */
  batchRows: number;
}

export interface AcceptedLosses {
  /** The names that lead to a field. */
  path: string[];
  losses: readonly string[];
}

/** What is known of the expected rows before any is made. Plain data. */
export interface ExpectedPlan {
  name: string;
  fields: Field[];
  segments: Segment[];
  /** The top-level columns that are never null and have no value twice, the best first. */
  keys: string[];
  /** The losses that the spec accepts. */
  accepted: AcceptedLosses[];
  /** A filter has left out rows, so one that appears though it should not is reported as unfiltered. */
  isFiltered?: boolean;
  /** After a projection: the path that each column had before, with dots. */
  originalNames?: Map<string, string>;
  /** Set if the rows are those of a table after a batch of changes. There is one segment then. */
  state?: { seed: bigint; changes: Changes };
  recipe: Recipe<Expected>;
}

export function ordinalCountOf({ segments }: ExpectedPlan): number {
  return sumBy(segments, ({ count }) => count);
}

export function rowNumberOf({ segments }: ExpectedPlan, ordinal: number): number {
  const { start, base } = segments.findLast((segment) => segment.base <= ordinal)!;
  return start + ordinal - base;
}

/** A part of one segment. */
export interface Slice extends RowRange {
  segment: number;
  firstOrdinal: number;
}

/** Cuts all rows into slices of so many batches. */
export function* slicesOf({ segments }: ExpectedPlan, batchCount = 1): Generator<Slice> {
  for (const [segment, whole] of segments.entries()) {
    for (const range of splitRows(whole, whole.batchRows * batchCount))
      yield { ...range, segment, firstOrdinal: whole.base + range.start - whole.start };
  }
}

/** The numbers of those rows of a slice that should appear. */
export function presentRows(workspace: Workspace, expected: Expected, slice: Slice): Positions {
  const rows = positionRange(slice.start, slice.count);
  if (!expected.presence) return rows;
  const { indices, count } = selectionOf(workspace, expected.presence(slice.segment, rows), rows.count);
  return positionList(widen(workspace, indices, count, rows.first), count);
}

/** All the values of one column. Each vector lasts until the next is asked for. */
export function* expectedValues(
  workspace: Workspace,
  expected: Expected,
  plan: ExpectedPlan,
  name: string,
): Iterable<Vector> {
  const mark = workspace.scratch.mark();
  for (const slice of slicesOf(plan)) {
    const rows = presentRows(workspace, expected, slice);
    if (rows.count > 0) yield expected.read(slice.segment, rows, [name]).columns[0]!;
    workspace.scratch.release(mark);
  }
}
