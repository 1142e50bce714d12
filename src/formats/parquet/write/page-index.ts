import type { IndexedPage } from "./column-chunk.ts";
import { i32, i64, list, type Struct, struct } from "./thrift.ts";

const UNORDERED = 0;
const NO_BOUND = new Uint8Array();

/** Missing where a page has values without bounds, or a NaN, which bounds would hide from a filter. */
export function columnIndexOf(pages: IndexedPage[]): Struct | undefined {
  const isDescribed = ({ statistics, hasValues }: IndexedPage): boolean =>
    statistics?.nanCount === 0 && (statistics.bounds !== undefined || !hasValues);
  if (!pages.every(isDescribed)) return undefined;
  return struct(
    list(
      1,
      pages.map((page) => !page.hasValues),
    ),
    list(
      2,
      pages.map((page) => page.statistics!.bounds?.min ?? NO_BOUND),
    ),
    list(
      3,
      pages.map((page) => page.statistics!.bounds?.max ?? NO_BOUND),
    ),
    i32(4, UNORDERED),
    list(
      5,
      pages.map((page) => BigInt(page.statistics!.nullCount)),
    ),
  );
}

export function offsetIndexOf(pages: IndexedPage[], firstPageOffset: number): Struct {
  let offset = firstPageOffset;
  let firstRow = 0;
  const locations = pages.map(({ byteLength, rowCount }) => {
    const location = struct(i64(1, offset), i32(2, byteLength), i64(3, firstRow));
    offset += byteLength;
    firstRow += rowCount;
    return location;
  });
  return struct(list(1, locations));
}
