import type { Workspace } from "../../../batch/workspace.ts";
import type { LeafColumn } from "./columns.ts";
import { areInOrder, type PageSummary, type Statistics } from "./statistics.ts";
import { ThriftWriter } from "./thrift.ts";

export interface IndexedPage {
  byteLength: number;
  rowCount: number;
  hasValues: boolean;
  statistics?: Statistics;
  summary?: PageSummary;
}

/** A column chunk's page index in little memory, since a file keeps them all until its footer. */
export interface PageIndex {
  /** Serialised. */
  columnIndex?: Uint8Array;
  byteLengths: number[];
  rowCounts: number[];
}

const BOUNDARY_ORDERS = { unordered: 0, ascending: 1, descending: 2 };
const NO_BOUND = new Uint8Array();

/** Not where a page has values without bounds, or a NaN, which bounds would hide from a filter. */
function hasColumnIndex(pages: IndexedPage[]): boolean {
  return pages.every(
    ({ statistics, hasValues }) => statistics?.nanCount === 0 && (statistics.bounds || !hasValues),
  );
}

function boundaryOrderOf(workspace: Workspace, column: LeafColumn, pages: IndexedPage[]): number {
  const filled = pages.filter((page) => page.hasValues);
  // Bounds that were cut short need not keep the order of the values.
  const areExact = filled.every(
    ({ statistics }) => statistics!.bounds!.isMinExact && statistics!.bounds!.isMaxExact,
  );
  if (!column.options.writeBoundaryOrder || !areExact) return BOUNDARY_ORDERS.unordered;
  const ascend = (list: IndexedPage[]): boolean =>
    list.slice(1).every((page, index) => areInOrder(workspace, column, list[index]!.summary!, page.summary!));
  if (ascend(filled)) return BOUNDARY_ORDERS.ascending;
  return ascend(filled.toReversed()) ? BOUNDARY_ORDERS.descending : BOUNDARY_ORDERS.unordered;
}

function serializeColumnIndex(workspace: Workspace, column: LeafColumn, pages: IndexedPage[]): Uint8Array {
  const thrift = new ThriftWriter();
  const nullPages = pages.map((page) => !page.hasValues);
  const mins = pages.map((page) => page.statistics!.bounds?.min ?? NO_BOUND);
  const maxes = pages.map((page) => page.statistics!.bounds?.max ?? NO_BOUND);
  const nullCounts = pages.map((page) => page.statistics!.nullCount);
  thrift.list(1, "bool", nullPages).list(2, "binary", mins).list(3, "binary", maxes);
  thrift.i32(4, boundaryOrderOf(workspace, column, pages));
  if (column.options.writeNullCounts !== false) thrift.list(5, "i64", nullCounts);
  return thrift.finish().slice();
}

export function pageIndexOf(workspace: Workspace, column: LeafColumn, pages: IndexedPage[]): PageIndex {
  return {
    columnIndex: hasColumnIndex(pages) ? serializeColumnIndex(workspace, column, pages) : undefined,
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
