import { sumBy } from "../../../base/sum.ts";
import { type Extremes, mergeExtremes, summarize, type ValueSummary } from "../../../batch/extremes.ts";
import { allocateFixed, type LeafVector, spanOf } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { type Order, orderOf, widthOf } from "../../../schema/layout.ts";
import { isText } from "../../../schema/types.ts";
import { lowerBound, upperBound } from "../../truncate-bounds.ts";
import type { LeafColumn } from "./columns.ts";
import { toPhysical } from "./physical.ts";
import type { ThriftWriter } from "./thrift.ts";

const TRUNCATED_BYTES = 64;
/** Longer bounds would bloat the footer, so they are left out. */
const LONGEST_BOUND = 4096;

/** Bounds in the physical type's plain form. */
interface Bounds extends Extremes {
  isMinExact: boolean;
  isMaxExact: boolean;
}

export interface Statistics {
  bounds?: Bounds;
  nullCount: number;
  nanCount: number;
}

export interface PageSummary extends ValueSummary {
  nullCount: number;
}

function sortOrderOf(column: LeafColumn): Order | undefined {
  const hasBounds = column.physicalType !== "INT96" && (column.fixedLength ?? 0) <= LONGEST_BOUND;
  return hasBounds ? orderOf(column.type) : undefined;
}

export function summarizePage(
  workspace: Workspace,
  column: LeafColumn,
  values: LeafVector,
  nullCount: number,
): PageSummary {
  const order = sortOrderOf(column);
  // One byte more shows that a value is too long to be a bound, and spares copying all of it.
  const summary = order && summarize(workspace, values, order, LONGEST_BOUND + 1);
  return { extremes: summary?.extremes, nanCount: summary?.nanCount ?? 0, nullCount };
}

function physicalExtremes(workspace: Workspace, column: LeafColumn, extremes: Extremes): Extremes {
  const { kind } = column.type;
  if (kind !== "decimal" && kind !== "time" && kind !== "timestamp") return extremes;
  return workspace.scratch.scoped(() => {
    const logical = allocateFixed(workspace, extremes.min.length, 2);
    workspace.bytes.set(extremes.min, logical.values);
    workspace.bytes.set(extremes.max, logical.values + logical.width);
    const pair = toPhysical(workspace, column, logical);
    if (pair === logical) return extremes;
    return {
      min: workspace.copyOut(spanOf(workspace, pair, 0, 1)),
      max: workspace.copyOut(spanOf(workspace, pair, 1, 1)),
    };
  });
}

function boundsOf(workspace: Workspace, column: LeafColumn, extremes: Extremes): Bounds | undefined {
  const exact = physicalExtremes(workspace, column, extremes);
  // A bound must be a valid value, which a piece of JSON, BSON or a fixed-width value is not.
  const mayTruncate = column.type.kind === "string" || column.type.kind === "binary";
  const limit = mayTruncate ? (column.options.statisticsTruncateLength ?? TRUNCATED_BYTES) : Infinity;
  const min = lowerBound(exact.min, isText(column.type), limit);
  const max = upperBound(exact.max, isText(column.type), limit);
  if (Math.max(min.length, max.length) > LONGEST_BOUND) return undefined;
  return { min, max, isMinExact: min === exact.min, isMaxExact: max === exact.max };
}

export function mergeSummaries(workspace: Workspace, column: LeafColumn, pages: PageSummary[]): PageSummary {
  if (pages.length === 1) return pages[0]!;
  const order = sortOrderOf(column);
  const parts = pages.flatMap((page) => page.extremes ?? []);
  return {
    extremes: order && mergeExtremes(workspace, parts, widthOf(column.type), order),
    nullCount: sumBy(pages, (page) => page.nullCount),
    nanCount: sumBy(pages, (page) => page.nanCount),
  };
}

/** The statistics of one page, or of all of a column chunk's. */
export function statisticsOf(workspace: Workspace, column: LeafColumn, pages: PageSummary[]): Statistics {
  const { extremes, nullCount, nanCount } = mergeSummaries(workspace, column, pages);
  return { bounds: extremes && boundsOf(workspace, column, extremes), nullCount, nanCount };
}

/** Whether neither bound of one page is above the same bound of another. Both have values. */
export function areInOrder(
  workspace: Workspace,
  column: LeafColumn,
  low: PageSummary,
  high: PageSummary,
): boolean {
  const { min, max } = mergeSummaries(workspace, column, [low, high]).extremes!;
  return Buffer.compare(min, low.extremes!.min) === 0 && Buffer.compare(max, high.extremes!.max) === 0;
}

export function writeStatistics(
  thrift: ThriftWriter,
  id: number,
  { type, physicalType, options }: LeafColumn,
  { bounds, nullCount, nanCount }: Statistics,
): void {
  const { boundFields, writeNullCounts = true, writeNanCounts = true } = options;
  // The deprecated pair is right only where signed comparison of the physical type is.
  const isSigned = !physicalType.endsWith("BYTE_ARRAY") && orderOf(type) !== "unsigned";
  const old = isSigned && boundFields !== "current" ? bounds : undefined;
  const current = boundFields === "deprecated" ? undefined : bounds;
  thrift.begin(id).binary(1, old?.max).binary(2, old?.min);
  thrift.i64(3, writeNullCounts ? nullCount : undefined);
  thrift.binary(5, current?.max).binary(6, current?.min);
  thrift.bool(7, current?.isMaxExact).bool(8, current?.isMinExact);
  thrift.i64(9, type.kind === "float" && writeNanCounts ? nanCount : undefined).end();
}
