import type { RowRange } from "../../../batch/row-range.ts";
import type { Claim } from "../../../filter/audit/claim.ts";
import { TICKS_PER_SECOND } from "../../../schema/types.ts";
import { readRanges } from "../../read-ranges.ts";
import { OWN_WRITER, STREAMS } from "../enums.ts";
import { type ColumnStatistics, FOOTER, ROW_INDEX } from "../messages.ts";
import { isUtc } from "../time-zone.ts";
import { decompressMessage } from "./blocks.ts";
import { bloomFiltersOf } from "./bloom-filters.ts";
import type { Projected } from "./columns.ts";
import type { StoredColumn } from "./schema.ts";
import { areSound, type Bounds, boundsOf, safeStatistics } from "./statistics.ts";
import { type OpenFile, readStripeFooter } from "./stripe.ts";
import type { Tail } from "./tail.ts";

interface ReadColumn {
  column: StoredColumn;
  /** A union's branch reads as null wherever the value is of another. */
  isBranch: boolean;
}

interface Writing {
  tail: Tail;
  /** The writer's time zone. */
  zone: string | undefined;
}

function columnsBelow({ column: parent, children }: Projected): ReadColumn[] {
  const isBranch = parent.stored.kind === "union";
  return children.flatMap((child) => [{ column: child.column, isBranch }, ...columnsBelow(child)]);
}

/** Widens the bounds of timestamps by as much as other writers are off, and no more. */
function reliableBounds({ tail, zone }: Writing, column: StoredColumn, statistics: ColumnStatistics): Bounds {
  const [min, max] = boundsOf(tail, column, statistics);
  const { type } = column.field;
  if (type.kind !== "timestamp" || !statistics.timestamps || tail.footer.writer === OWN_WRITER)
    return [min, max];
  if (typeof min !== "bigint" || typeof max !== "bigint") return [];
  if (!type.utc && zone && !isUtc(zone)) {
    const safe = safeStatistics(tail, column, { min, max });
    return [safe.min, safe.max];
  }
  // They round to milliseconds in several ways, and are a second off before 1970.
  const second = TICKS_PER_SECOND[type.unit];
  const marginAt = (bound: bigint) => (bound < second ? second : second / TICKS_PER_SECOND.ms);
  return [min - marginAt(min), max + marginAt(max)];
}

function claimOf(
  writing: Writing,
  { column, isBranch }: ReadColumn,
  statistics: ColumnStatistics,
  source: string,
  rows?: RowRange,
): Claim {
  const { numberOfValues: valueCount, hasNull } = statistics;
  const [min, max] = valueCount ? reliableBounds(writing, column, statistics) : [];
  // Readers take a float's bounds to cover every value unless their sum is NaN.
  const nanCount = typeof min === "number" ? 0 : undefined;
  const hasNoNulls = hasNull === false && !isBranch;
  return { source, path: column.path, rows, min, max, valueCount, nanCount, hasNoNulls };
}

function claimsOf(
  writing: Writing,
  columns: ReadColumn[],
  byId: ColumnStatistics[],
  source: string,
): Claim[] {
  return columns.flatMap((read) => {
    const statistics = byId[read.column.id];
    return statistics ? claimOf(writing, read, statistics, source) : [];
  });
}

/** What the footer's statistics state about the projected columns, nested ones included. */
export async function claimsOfFile(open: OpenFile, root: Projected): Promise<Claim[]> {
  const { tail } = open;
  const { statistics = [] } = FOOTER.decode(tail.encodedFooter, "footer");
  if (!areSound(tail, tail.stripes[0], statistics)) return [];
  const columns = columnsBelow(root);
  const stripe = columns.some(({ column }) => column.stored.kind === "timestamp") && tail.stripes[0];
  const zone = stripe ? (await readStripeFooter(open, stripe)).footer.writerTimezone : undefined;
  return claimsOf({ tail, zone }, columns, statistics, "the footer");
}

/** The same for a stripe's statistics, its row index and its Bloom filters. */
export async function claimsOfStripe(
  open: OpenFile,
  root: Projected,
  split: number,
  statistics: ColumnStatistics[],
): Promise<Claim[]> {
  const { workspace, file, tail } = open;
  const stripe = tail.stripes[split]!;
  if (!areSound(tail, stripe, statistics) || stripe.numberOfRows === 0) return [];
  const { footer, indexStreams } = await readStripeFooter(open, stripe);
  const writing = { tail, zone: footer.writerTimezone };
  const columns = columnsBelow(root);
  const claims = claimsOf(writing, columns, statistics, `stripe ${split}`);

  const stride = tail.footer.rowIndexStride ?? 0;
  const byId = new Map(columns.map((read) => [read.column.id, read]));
  const ranges = indexStreams.filter(({ column }) => stride > 0 && byId.has(column));
  const contents = await readRanges(file, ranges);
  const rowsOf = (index: number) => ({ start: index * stride, count: stride });
  for (const range of ranges) {
    const encoded = decompressMessage(workspace, tail.compression, contents.get(range)!);
    if (range.kind === STREAMS.bloomFilterUtf8) {
      const { column } = byId.get(range.column)!;
      for (const [index, bloomFilter] of bloomFiltersOf(open, column, encoded).entries()) {
        const source = `Bloom filter ${index} of stripe ${split}`;
        claims.push({ source, path: column.path, rows: rowsOf(index), bloomFilter });
      }
      continue;
    }
    for (const [index, entry] of (ROW_INDEX.decode(encoded, "row index").entries ?? []).entries()) {
      if (!entry.statistics) continue;
      const source = `entry ${index} of the row index of stripe ${split}`;

      claims.push(claimOf(writing, byId.get(range.column)!, entry.statistics, source, rowsOf(index)));
    }
  }
  return claims;
}
