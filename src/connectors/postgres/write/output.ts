import { refuse, ServiceError } from "../../../base/error.ts";
import { sumBy } from "../../../base/sum.ts";
import type { WrittenFile } from "../../../write/options.ts";
import type { Output, OutputRun, PendingOutput, Written } from "../../../write/output.ts";
import { parsePostgresAddress } from "../address.ts";
import { LostConnection, Session } from "../session.ts";
import { fillTables } from "./fill-table.ts";
import { advanceSequences } from "./sequences.ts";
import { openTargets, type TargetTable } from "./targets.ts";

async function writeTables(
  session: Session,
  groups: TargetTable[][],
  { pool, options }: OutputRun,
): Promise<Written<null>> {
  const targets = groups.flat();
  const replaced = options.overwrite ? targets.filter(({ isNew }) => !isNew) : [];
  // In one statement, since they may refer to each other. The server refuses if any other table refers to them.
  if (replaced.length > 0)
    await session.query(`TRUNCATE ${replaced.map(({ sqlName }) => sqlName).join(", ")}`);
  await session.query("SET CONSTRAINTS ALL DEFERRED");
  const progress = { rowsDone: 0, rowCount: sumBy(targets, ({ rows }) => rows.rowCount), bytesDone: 0 };
  options.onProgress?.({ ...progress });
  const files: WrittenFile[] = [];
  const byteLengths = new Map<TargetTable, number>();
  for (const group of groups) {
    const rowCounts = await fillTables(session, pool, group, (target, rows, bytes) => {
      progress.rowsDone += rows;
      progress.bytesDone += bytes;
      byteLengths.set(target, (byteLengths.get(target) ?? 0) + bytes);
      options.onProgress?.({ ...progress });
    });
    for (const [index, target] of group.entries()) {
      const rowCount = rowCounts[index]!;
      if (rowCount !== target.rows.rowCount)
        options.onNote?.(
          `${target.sqlName} took ${rowCount} of ${target.rows.rowCount} rows. A trigger dropped or moved the others.`,
        );
      files.push({ path: target.sqlName, rowCount, byteLength: byteLengths.get(target) ?? 0 });
    }
  }
  const database = parsePostgresAddress(options.output!).name;
  const rowCount = sumBy(files, (file) => file.rowCount);
  return { result: { files, rowCount, byteLength: progress.bytesDone, database }, receipt: null };
}

async function commit(session: Session, targets: TargetTable[]) {
  // A rollback does not move a sequence back, so they move only once every check has passed.
  await session.query("SET CONSTRAINTS ALL IMMEDIATE");
  for (const target of targets) if (!target.isNew) await advanceSequences(session, target);
  session.ignoreSignal();
  await session.query("COMMIT").catch((error) => {
    if (!(error instanceof LostConnection)) throw error;
    throw new ServiceError(
      `${error.message} That was during the commit, so the tables hold all new rows or none.`,
    );
  });
  return {};
}

/** All of a run is one transaction on one connection. */
async function prepare(run: OutputRun): Promise<PendingOutput<null>> {
  const { dataset, options } = run;
  const address = parsePostgresAddress(options.output!);
  const session = await Session.open(address, options.signal);
  try {
    await session.query("BEGIN ISOLATION LEVEL READ COMMITTED");
    const groups = await openTargets(session, address.table, dataset.tables, options);
    return {
      write: () => writeTables(session, groups, run),
      commit: () => commit(session, groups.flat()),
      release: async () => session.close(),
    };
  } catch (error) {
    session.close();
    throw error;
  }
}

export const DATABASE_OUTPUT: Output<null> = {
  prepare,
  writeShard: () => refuse("A database is filled in one transaction, which mappers cannot share."),
  tableOf(rows, { output }) {
    if (parsePostgresAddress(output!).table === undefined)
      refuse("Say which table to write: add ?table=name to the address.");
    return rows;
  },
};
