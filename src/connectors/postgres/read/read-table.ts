import { ServiceError } from "../../../base/error.ts";
import { sumBy } from "../../../base/sum.ts";
import type { Address } from "../../../batch/arena.ts";
import type { Batch } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { OpenSource } from "../../../scan/scan.ts";
import type { Field } from "../../../schema/types.ts";
import type { ThreadContext } from "../../../threads/recipe.ts";
import type { PostgresAddress } from "../address.ts";
import type { Relation } from "../catalog.ts";
import { copyOut } from "../copy.ts";
import type { RowBlock } from "../copy-messages.ts";
import { Session } from "../session.ts";
import type { ReadColumn } from "./columns.ts";
import { decodeColumn } from "./decode.ts";
import { joinSnapshot } from "./snapshot.ts";

const STOP_CHECK_MILLISECONDS = 100;

export interface TableSource {
  address: PostgresAddress;
  relation: Relation;
  snapshot: string;
  columns: ReadColumn[];
  /** Conditions that divide the rows, in order. */
  splits: { condition: string; byteLength: number }[];
}

function joinPieces(workspace: Workspace, pieces: Buffer[]): Address {
  const length = sumBy(pieces, (piece) => piece.length);
  const address = workspace.scratch.allocate(length);
  const joined = workspace.viewOf({ address, length });
  let filled = 0;
  for (const piece of pieces) {
    joined.set(piece, filled);
    filled += piece.length;
  }
  return address;
}

function decodeBlock(
  workspace: Workspace,
  block: RowBlock,
  columns: ReadColumn[],
  projection: Field[],
): Batch {
  const { scratch, kernels } = workspace;
  const { pieces, start, end, rowCount: count } = block;
  const address = joinPieces(workspace, pieces) + start;
  const length = end - start;
  const cells = scratch.allocate(columns.length * count * 4);
  if (kernels.splitPostgresRows(address, length, columns.length, count, cells) !== address + length)
    throw new ServiceError("The server sent rows that are not in COPY's binary format.");
  const vectors = projection.map(({ name, type }, index) =>
    decodeColumn(workspace, columns[index]!, type, {
      column: name,
      address: cells + index * count * 4,
      count,
    }),
  );
  return { rowCount: count, columns: vectors };
}

/** Each thread has a connection of its own, in the plan's snapshot. It connects only once it is read. */
export function openSource({ workspace, throwIfStopped }: ThreadContext, source: TableSource): OpenSource {
  const { address, relation, snapshot, splits } = source;
  const closing = new AbortController();
  /** Between two splits it holds no lock, since the source may stay open long after the scan. */
  let idle: Session | undefined;

  /** The server may work for minutes before a batch comes by, after which the scan would look for a stop. */
  function closeIfStopped(): void {
    try {
      throwIfStopped();
    } catch (reason) {
      closing.abort(reason);
    }
  }

  async function* read(split: number, projection: Field[]): AsyncGenerator<Batch> {
    const columns = projection.map(({ name }) => source.columns.find(({ field }) => field.name === name)!);
    const selected = columns.map(({ expression }) => expression).join(", ");
    const query = `SELECT ${selected} FROM ${relation.sqlName} WHERE ${splits[split]!.condition}`;
    const watch = setInterval(closeIfStopped, STOP_CHECK_MILLISECONDS).unref();
    let session: Session | undefined;
    try {
      session = idle ?? (await Session.open(address, closing.signal));
      idle = undefined;
      await joinSnapshot(session, snapshot, relation);
      for await (const block of copyOut(session, `COPY (${query}) TO STDOUT (FORMAT binary)`))
        yield decodeBlock(workspace, block, columns, projection);
      await session.query("COMMIT");
      idle = session;
    } finally {
      if (idle !== session) session?.close();
      clearInterval(watch);
    }
  }

  const fields = source.columns.map(({ field }) => field);
  return { reader: { fields, splits, read }, close: () => closing.abort() };
}
