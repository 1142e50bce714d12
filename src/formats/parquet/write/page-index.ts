import type { IndexedPage } from "./column-chunk.ts";
import type { ThriftWriter } from "./thrift.ts";

const UNORDERED = 0;
const NO_BOUND = new Uint8Array();

/** Not where a page has values without bounds, or a NaN, which bounds would hide from a filter. */
export function hasColumnIndex(pages: IndexedPage[]): boolean {
  return pages.every(
    ({ statistics, hasValues }) => statistics?.nanCount === 0 && (statistics.bounds || !hasValues),
  );
}

export function writeColumnIndex(thrift: ThriftWriter, pages: IndexedPage[]): void {
  const nullPages = pages.map((page) => !page.hasValues);
  const mins = pages.map((page) => page.statistics!.bounds?.min ?? NO_BOUND);
  const maxes = pages.map((page) => page.statistics!.bounds?.max ?? NO_BOUND);
  const nullCounts = pages.map((page) => page.statistics!.nullCount);
  thrift.list(1, "bool", nullPages).list(2, "binary", mins).list(3, "binary", maxes);
  thrift.i32(4, UNORDERED).list(5, "i64", nullCounts);
}

export function writeOffsetIndex(thrift: ThriftWriter, pages: IndexedPage[], firstPageOffset: number): void {
  let offset = firstPageOffset;
  let firstRow = 0;
  thrift.structs(1, pages, ({ byteLength, rowCount }) => {
    thrift.i64(1, offset).i32(2, byteLength).i64(3, firstRow);
    offset += byteLength;
    firstRow += rowCount;
  });
}
