import { expect } from "vitest";
import { encodingSuits } from "../../../src/schema/parquet-storage.ts";
import { withDecodedBounds } from "../../support/parquet/plain-values.ts";
import {
  type ColumnChunk,
  compareValues,
  expectStatistics,
  hasNoShortBound,
  isOrdered,
  type Statistics,
} from "../../support/parquet/statistics.ts";
import type { StoredLeaf } from "../../support/parquet/written-file.ts";

interface Placed {
  offset: number;
  byteLength: number;
}

/** A column chunk with its page headers and its page index. */
export interface PagedChunk extends ColumnChunk {
  encodings: string[];
  pages: (Placed & { type: string; encoding: string; hasChecksum: boolean })[];
  offsetIndex: (Placed & { firstRow: number })[] | null;
  columnIndex: Statistics[] | null;
  boundaryOrder: "UNORDERED" | "ASCENDING" | "DESCENDING" | null;
}

const DIRECTIONS = { UNORDERED: 0, ASCENDING: 1, DESCENDING: -1 };

function dataPagesOf({ pages }: PagedChunk): PagedChunk["pages"] {
  return pages[0]?.type === "DICTIONARY_PAGE" ? pages.slice(1) : pages;
}

function allowedEncodings({ options: { encoding, useDictionary }, physicalType }: StoredLeaf): string[] {
  const asked = encoding && encodingSuits(encoding, physicalType) ? encoding : undefined;
  if (asked && asked !== "dictionary") return [asked.toUpperCase()];
  // A dictionary that grows too large gives way to plain pages.
  return useDictionary ? ["RLE_DICTIONARY", "PLAIN"] : ["PLAIN"];
}

export function expectPages(leaf: StoredLeaf, chunk: PagedChunk, hasValues: boolean): void {
  const { dataPageVersion, writePageChecksums, encoding } = leaf.options;
  for (const page of chunk.pages) {
    expect(page.hasChecksum, `checksum in ${leaf.name}`).toBe(writePageChecksums);
    expect(chunk.encodings, `encodings listed for ${leaf.name}`).toContain(page.encoding);
  }
  for (const page of dataPagesOf(chunk)) {
    expect(page.type, `page of ${leaf.name}`).toBe(dataPageVersion === 1 ? "DATA_PAGE" : "DATA_PAGE_V2");
    expect(allowedEncodings(leaf), `encoding of ${leaf.name}`).toContain(page.encoding);
  }
  if (hasValues && encoding === "dictionary" && encodingSuits(encoding, leaf.physicalType)) {
    expect(chunk.pages[0]!.type, `first page of ${leaf.name}`).toBe("DICTIONARY_PAGE");
  }
}

function expectBoundaryOrder(leaf: StoredLeaf, pages: Statistics[], direction: number): void {
  for (const side of ["min", "max"] as const) {
    const bounds = pages.map((page) => page[side]).filter((bound) => bound !== null);
    const isOutOfOrder = bounds
      .slice(1)
      .some((bound, index) => direction * compareValues(bound, bounds[index]!) < 0);
    expect(isOutOfOrder, `pages of ${leaf.name} break their stated order`).toBe(false);
  }
}

export function expectPageIndex(leaf: StoredLeaf, chunk: PagedChunk, start: number, end: number): void {
  const { offsetIndex, columnIndex, boundaryOrder } = chunk;
  if (!leaf.options.writePageIndex) {
    expect([offsetIndex, columnIndex], `page index of ${leaf.name}`).toEqual([null, null]);
    return;
  }
  const placed = dataPagesOf(chunk).map(({ offset, byteLength }) => ({ offset, byteLength }));
  expect(offsetIndex, `offset index of ${leaf.name}`).toMatchObject(placed);
  if (!columnIndex) {
    const values = leaf.slots.slice(start, end).flat();
    const mayLackBounds = values.some((value) => Number.isNaN(value) || hasNoShortBound(value));
    const isDue = leaf.options.writeStatistics && isOrdered(leaf) && !mayLackBounds;
    expect(isDue, `${leaf.name} lacks its column index`).toBe(false);
    return;
  }
  const pages = columnIndex.map((page) => withDecodedBounds(leaf, page));
  expect(pages.length, `column index of ${leaf.name}`).toBe(placed.length);
  const rows = [...offsetIndex!.map((page) => start + page.firstRow), end];
  expect(rows[0], `first row of ${leaf.name}`).toBe(start);
  for (const [index, page] of pages.entries()) {
    const [first, next] = [rows[index]!, rows[index + 1]!];
    expectStatistics(leaf, first, next, page);
    const isAllNull = leaf.slots
      .slice(first, next)
      .flat()
      .every((value) => value === null);
    expect(page.min === null, `${leaf.name} marks the page at row ${first} as null`).toBe(isAllNull);
  }
  expectBoundaryOrder(leaf, pages, DIRECTIONS[boundaryOrder!]);
}
