import { sumBy } from "../base/sum.ts";
import type { Field } from "../schema/types.ts";
import type { Vector } from "./vector.ts";

/** A column's size in memory, from which batches, pages and chunks are sized before any row is made. */
export interface ColumnSize {
  /** Bytes a row on average. */
  typical: number;
  /** Bytes that no row exceeds, but for edge values: these come at fixed intervals, and count by their share. */
  largest: number;
  /** Set if some rows come twice in a row, as a feed's duplicates and repeated dirty rows do. */
  hasDoubledRows?: boolean;
}

export interface TableShape {
  fields: Field[];
  /** One for each of `fields`. */
  sizes: ColumnSize[];
}

/** Rows that a writer pulls, in any order and a column at a time, so that it encodes them while in cache. */
export interface RowSource {
  /** `count` rows of a top-level column from row `start` on, valid until the scratch arena is released. */
  read(column: number, start: number, count: number): Vector;
  /** As `read`, but a vector may keep its input file's dictionary, which can hold unused entries. */
  readCoded?(column: number, start: number, count: number): Vector;
}

export function typicalRowBytes(sizes: ColumnSize[]): number {
  return sumBy(sizes, (size) => size.typical);
}

const WORST_CASE_FACTOR = 64;

/** How many rows of these columns take about `byteBudget` bytes, and never many times as much. At least 1. */
export function rowsWithin(byteBudget: number, sizes: ColumnSize[]): number {
  const typical = typicalRowBytes(sizes);
  const largest = sumBy(sizes, (size) => size.largest);
  const worstCaseBudget = Math.max(byteBudget, Math.min(byteBudget * WORST_CASE_FACTOR, 2 ** 28));
  return Math.max(
    1,
    Math.floor(Math.min(byteBudget / Math.max(typical, 1), worstCaseBudget / Math.max(largest, 1))),
  );
}

/** A batch costs some microseconds for each column, which a column's share of it must outweigh. */
const LEAST_COLUMN_BYTES = 1 << 12;
const MOST_WIDENED_BYTES = 1 << 23;

/** A batch's budget, raised for a table so wide that its batches would hold only a few rows. */
export function widened(byteBudget: number, columnCount: number, columnBytes = LEAST_COLUMN_BYTES): number {
  return Math.max(byteBudget, Math.min(columnCount * columnBytes, MOST_WIDENED_BYTES));
}
