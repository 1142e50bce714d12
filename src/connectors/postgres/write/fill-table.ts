import { type RowRange, splitRows } from "../../../batch/row-range.ts";
import { rowsWithin, widened } from "../../../batch/row-source.ts";
import { releaseParcel } from "../../../threads/parcels.ts";
import type { WorkerPool } from "../../../threads/pool.ts";
import { copyIn } from "../copy.ts";
import { quoteName, type Session } from "../session.ts";
import type { TargetTable } from "./targets.ts";

/** Of values in memory. */
const CHUNK_BYTES = 1 << 19;
/** Up to this many chunks are not worth another thread. */
const INLINE_CHUNKS = 4;
const STAGING_TABLE = "pg_temp.lakeproof_staging";

type OnChunk = (target: TargetTable, rowCount: number, byteLength: number) => void;

function copyRows(session: Session, pool: WorkerPool, target: TargetTable, into: string, onChunk: OnChunk) {
  const { rows, columns } = target;
  const chunkRows = rowsWithin(widened(CHUNK_BYTES, columns.length), rows.sizes);
  const inline = rows.rowCount <= chunkRows * INLINE_CHUNKS;
  return copyIn(session, `COPY ${into} FROM STDIN (FORMAT binary)`, (send) => {
    async function receive({ count }: RowRange, parcel: Uint8Array): Promise<void> {
      await send(parcel);
      onChunk(target, count, parcel.length);
      releaseParcel(parcel);
    }
    function* assign() {
      for (const task of splitRows({ start: rows.firstRow, count: rows.rowCount }, chunkRows))
        yield { task, receive: (parcel: Uint8Array) => receive(task, parcel) };
    }
    return pool.run({ kind: "postgresRows", setup: { rows, columns }, results: "large", inline }, assign());
  });
}

function columnListOf({ sqlName, columns }: TargetTable): string {
  return `${sqlName} (${columns.map(({ name }) => quoteName(name)).join(", ")})`;
}

function insertionOf(target: TargetTable, staging: string): string {
  // A cast to bit(n) would cut and pad, where an assignment refuses.
  const values = target.columns.map(
    ({ name, declared }) => `${quoteName(name)}::${declared.replace(/^bit( varying)?\(\d+\)/, "varbit")}`,
  );
  return `INSERT INTO ${columnListOf(target)} OVERRIDING SYSTEM VALUE SELECT ${values.join(", ")} FROM ${staging}`;
}

/**
 * Gives the number of rows that COPY took for each table. Text for a column of another type goes through a temporary
 * table. So do tables that refer to each other, which one statement then fills: keys are checked at its end.
 */
export async function fillTables(
  session: Session,
  pool: WorkerPool,
  group: TargetTable[],
  onChunk: OnChunk,
): Promise<number[]> {
  const [first] = group as [TargetTable];
  if (group.length === 1 && first.columns.every(({ sentAs }) => !sentAs))
    return [await copyRows(session, pool, first, columnListOf(first), onChunk)];

  const stagings = group.map((_, index) => `${STAGING_TABLE}_${index}`);
  const rowCounts: number[] = [];
  for (const [index, target] of group.entries()) {
    const staged = target.columns.map(
      ({ name, declared, sentAs = declared }) => `${quoteName(name)} ${sentAs}`,
    );
    await session.query(`CREATE TABLE ${stagings[index]} (${staged.join(", ")})`);
    rowCounts.push(await copyRows(session, pool, target, stagings[index]!, onChunk));
  }
  const [last, ...others] = group.map((target, index) => insertionOf(target, stagings[index]!));
  const before = others.map(
    (insertion, index) => `${index === 0 ? "WITH" : ","} filled_${index} AS (${insertion})`,
  );
  await session.query(`${before.join("")} ${last}; DROP TABLE ${stagings.join(", ")}`);
  return rowCounts;
}
