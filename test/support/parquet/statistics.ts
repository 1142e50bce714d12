import { isUtf8 } from "node:buffer";
import { expect } from "vitest";
import { isText, type Literal } from "../../../src/schema/types.ts";
import type { StoredLeaf, WrittenFile } from "./written-file.ts";

/** What a reader reports of a column chunk or a page. Null is unset; text may be given as its bytes. */
export interface Statistics {
  nullCount: number | null;
  min: Literal;
  max: Literal;
  /** Where the reader tells. */
  isMinExact?: boolean | null;
  isMaxExact?: boolean | null;
}

export interface ColumnChunk extends Statistics {
  codec: string;
  valueCount: number;
}

export interface RowGroup<Chunk = ColumnChunk> {
  rowCount: number;
  chunks: Chunk[];
}

/** Values up to this long have exact bounds; longer ones may be cut. */
const UNCUT_BYTES = 16;
const LONGEST_BOUND = 4096;

function comparable(value: Literal): Literal {
  return typeof value === "string" || value instanceof Uint8Array ? Buffer.from(value) : value;
}

/** Parquet's order: numbers by value, and text and bytes by unsigned bytes. */
export function compareValues(left: Literal, right: Literal): number {
  if (left instanceof Uint8Array) return Buffer.compare(left, right as Uint8Array);
  return left! < right! ? -1 : Number(left! > right!);
}

export function isOrdered({ type, physicalType }: StoredLeaf): boolean {
  return physicalType !== "INT96" && type.kind !== "geometry" && type.kind !== "geography";
}

/** Nothing shorter lies above a long run of the greatest byte, and the run itself would bloat the footer. */
export function hasNoShortBound(value: Literal): boolean {
  return value instanceof Uint8Array && value.length > LONGEST_BOUND && value.every((byte) => byte === 0xff);
}

/** `side` is -1 for a lower bound and 1 for an upper one. */
function expectBound(
  leaf: StoredLeaf,
  values: Literal[],
  side: number,
  statistics: Statistics,
  label: string,
): void {
  const bound = comparable(side < 0 ? statistics.min : statistics.max);
  const isExact = side < 0 ? statistics.isMinExact : statistics.isMaxExact;
  const extreme = values.reduce((best, value) => (side * compareValues(value, best) > 0 ? value : best));
  const mayBeCut = extreme instanceof Uint8Array && extreme.length > UNCUT_BYTES && !isExact;
  if (!mayBeCut) {
    // A lower bound of zero is written as -0 and an upper one as +0, whichever zeros there are.
    expect(bound, label).toEqual(extreme === 0 ? side * 0 : extreme);
    return;
  }
  expect(bound, label).toBeInstanceOf(Uint8Array);
  const bytes = bound as Uint8Array;
  expect(side * compareValues(bytes, extreme), `${label} holds every value`).toBeGreaterThanOrEqual(0);
  if (isText(leaf.type)) expect(isUtf8(bytes), `${label} is UTF-8`).toBe(true);
}

/** Recomputes the statistics of the rows from `start` up to `end`. */
export function expectStatistics(leaf: StoredLeaf, start: number, end: number, statistics: Statistics): void {
  const label = `${leaf.name}, rows ${start} to ${end}`;
  const slots = leaf.slots.slice(start, end).flat();
  const present = slots.filter((value) => value !== null);
  expect(statistics.nullCount, `null count of ${label}`).toBe(slots.length - present.length);

  const values = present.filter((value) => !Number.isNaN(value)).map(comparable);
  const hasNaN = values.length < present.length;
  const mayLackBounds = hasNaN || values.some(hasNoShortBound);
  if (values.length === 0 || !isOrdered(leaf) || (mayLackBounds && statistics.min === null)) {
    expect([statistics.min, statistics.max], `bounds of ${label}`).toEqual([null, null]);
    return;
  }
  expectBound(leaf, values, -1, statistics, `minimum of ${label}`);
  expectBound(leaf, values, 1, statistics, `maximum of ${label}`);
}

/** Each column chunk with its leaf and its rows. */
export function* chunksOf<Chunk>(file: WrittenFile, rowGroups: RowGroup<Chunk>[]) {
  let start = 0;
  for (const { rowCount, chunks } of rowGroups) {
    expect(chunks.length, "column chunks").toBe(file.leaves.length);
    for (const [index, chunk] of chunks.entries()) {
      yield { chunk, leaf: file.leaves[index]!, start, end: start + rowCount };
    }
    start += rowCount;
  }
}

export function expectRowGroups(file: WrittenFile, rowGroups: RowGroup[]): void {
  const sizes = rowGroups.map((group) => group.rowCount);
  expect(
    sizes.reduce((sum, size) => sum + size, 0),
    "rows",
  ).toBe(file.rowCount);
  expect(sizes, "some readers refuse an empty row group").not.toContain(0);
  if (file.rowGroupSize) expect(sizes.slice(0, -1)).toEqual(sizes.slice(0, -1).fill(file.rowGroupSize));

  for (const { chunk, leaf, start, end } of chunksOf(file, rowGroups)) {
    const { compression, writeStatistics } = leaf.options;
    expect(chunk.codec, `codec of ${leaf.name}`).toBe(
      compression === "none" ? "UNCOMPRESSED" : compression.toUpperCase(),
    );
    expect(chunk.valueCount, `values of ${leaf.name}`).toBe(leaf.slots.slice(start, end).flat().length);
    if (writeStatistics) expectStatistics(leaf, start, end, chunk);
    else expect(chunk, `statistics of ${leaf.name}`).toMatchObject({ nullCount: null, min: null, max: null });
  }
}

/** A row whose value a reader is to filter a top-level column by: with <, = and >. */
export interface Pivot {
  column: number;
  row: number;
}

/** The least, the middle and the greatest value of each column that has an order, NaN apart. */
export function pivotsOf({ leaves, fields }: WrittenFile): Pivot[] {
  return leaves
    .filter((leaf) => leaf.path.length === 1 && isOrdered(leaf))
    .flatMap((leaf) => {
      const sorted = leaf.slots
        .map(([value], row) => ({ value: comparable(value!), row }))
        .filter(({ value }) => value !== null && !Number.isNaN(value))
        .sort((left, right) => compareValues(left.value, right.value));
      const picked = [sorted[0], sorted[sorted.length >> 1], sorted.at(-1)].filter(
        (each) => each !== undefined,
      );
      return [...new Set(picked)].map(({ row }) => ({ column: fields.indexOf(leaf.field), row }));
    });
}

/** What one filter matched, in brief, when the reader could prune and when it had to look at every row. */
export interface FilteredRead {
  filter: string;
  pruned: string | number;
  scanned: string | number;
}

export function expectPruningLosesNothing(reads: FilteredRead[]): void {
  expect(reads.filter(({ pruned, scanned }) => pruned !== scanned)).toEqual([]);
}
