import type { Statistics } from "./statistics.ts";
import { ThriftWriter } from "./thrift.ts";

export interface IndexedPage {
  byteLength: number;
  rowCount: number;
  hasValues: boolean;
  statistics?: Statistics;
}

/** A column chunk's page index in little memory, since a file keeps them all until its footer. */
export interface PageIndex {
  /** Serialised. */
  columnIndex?: Uint8Array;
  byteLengths: number[];
  rowCounts: number[];
}

const UNORDERED = 0;
const NO_BOUND = new Uint8Array();

/** Not where a page has values without bounds, or a NaN, which bounds would hide from a filter. */
function hasColumnIndex(pages: IndexedPage[]): boolean {
  return pages.every(
    ({ statistics, hasValues }) => statistics?.nanCount === 0 && (statistics.bounds || !hasValues),
  );
}

function serializeColumnIndex(pages: IndexedPage[]): Uint8Array {
  const thrift = new ThriftWriter();
  const nullPages = pages.map((page) => !page.hasValues);
  const mins = pages.map((page) => page.statistics!.bounds?.min ?? NO_BOUND);
  const maxes = pages.map((page) => page.statistics!.bounds?.max ?? NO_BOUND);
  const nullCounts = pages.map((page) => page.statistics!.nullCount);
  thrift.list(1, "bool", nullPages).list(2, "binary", mins).list(3, "binary", maxes);
  return thrift.i32(4, UNORDERED).list(5, "i64", nullCounts).finish().slice();
}

export function pageIndexOf(pages: IndexedPage[]): PageIndex {
  return {
    columnIndex: hasColumnIndex(pages) ? serializeColumnIndex(pages) : undefined,
    byteLengths: pages.map((page) => page.byteLength),
    rowCounts: pages.map((page) => page.rowCount),
  };
}

export function writeOffsetIndex(
  thrift: ThriftWriter,
  { byteLengths, rowCounts }: PageIndex,
  firstPageOffset: number,
): void {
  let offset = firstPageOffset;
  let firstRow = 0;
  thrift.structs(1, byteLengths, (byteLength, page) => {
    thrift.i64(1, offset).i32(2, byteLength).i64(3, firstRow);
    offset += byteLength;
    firstRow += rowCounts[page]!;
  });
}
