import { notFound, refuse } from "../../../base/error.ts";
import { refuseAny } from "../../../base/options.ts";
import { suggest } from "../../../base/suggest.ts";
import { sumBy } from "../../../base/sum.ts";
import { loosened } from "../../../scan/files/expected-types.ts";
import { TEXT_OPTIONS } from "../../../scan/options.ts";
import { planQuery } from "../../../scan/query.ts";
import type { PlanOptions } from "../../../scan/reading.ts";
import type { ScanPlan } from "../../../scan/scan.ts";
import type { WorkerPool } from "../../../threads/pool.ts";
import { recipeOf } from "../../../threads/recipe.ts";
import { parsePostgresAddress } from "../address.ts";
import { columnsOf, findTable, listTables, type Relation } from "../catalog.ts";
import type { Session } from "../session.ts";
import { planColumn, type ReadColumn } from "./columns.ts";
import type { TableSource } from "./read-table.ts";
import { joinSnapshot, startSession, takeSnapshot } from "./snapshot.ts";

const FILE_OPTIONS = [
  ...TEXT_OPTIONS,
  "inputFormat",
  "schema",
  "nameMapping",
  "catalog",
  "warehouse",
  "snapshot",
] as const;
const SPLIT_BYTES = 32 << 20;
/** An older server would read the whole table for each range of pages. */
const FIRST_VERSION_WITH_RANGE_SCANS = 140000;
/** For a partitioned table, the largest partition decides the ranges, and each range reads from all of them. */
const SIZES = `SELECT coalesce(max(size), 0)::float8 AS largest, coalesce(sum(size), 0)::float8 AS total,
    current_setting('block_size')::int AS "pageBytes",
    current_setting('server_version_num')::int >= $2 AND bool_and(relkind IN ('r', 'm', 'p'))
      AND NOT bool_or(relhassubclass AND relkind = 'r') AS "hasRanges"
  FROM pg_class, pg_relation_size(oid) AS size WHERE oid = $1 OR oid IN (SELECT relid FROM pg_partition_tree($1))`;

/** Ranges of pages. The sizes are taken after the snapshot, so they cover all its rows. */
async function splitsOf(session: Session, { oid }: Relation): Promise<TableSource["splits"]> {
  type Sizes = Record<"largest" | "total" | "pageBytes", number> & { hasRanges: boolean };
  const [sizes] = await session.query<Sizes>(SIZES, [oid, FIRST_VERSION_WITH_RANGE_SCANS]);
  const { largest, total, pageBytes, hasRanges } = sizes!;
  const count = Math.ceil(total / SPLIT_BYTES);
  if (!hasRanges || count <= 1) return [{ condition: "true", byteLength: total }];
  const pages = Math.ceil(largest / pageBytes / count);
  return Array.from({ length: count }, (_, index) => ({
    condition: `ctid >= '(${index * pages},0)' AND ctid < '(${(index + 1) * pages},0)'`,
    byteLength: Math.ceil(total / count),
  }));
}

/** The table that the address names, or else the one that is expected. */
export async function requireTable(session: Session, stated?: string, expected?: string): Promise<Relation> {
  const name = stated ?? expected ?? refuse("Say which table to read: add ?table=name to the address.");
  const relation = await findTable(session, stated, name);
  if (relation) return relation;
  const names = (await listTables(session)).map(({ sqlName }) => sqlName.replace(/^public\./, ""));
  throw notFound(`The database has no table ${name}. ${names.length > 0 ? suggest(name, names) : ""}`.trim());
}

/** The session that plans the scan holds its snapshot, until the plan is released. */
export async function planScan(place: string, options: PlanOptions, pool: WorkerPool): Promise<ScanPlan> {
  const { expected, sharedSnapshot, signal } = options;
  refuseAny(FILE_OPTIONS, options, "the input is a database");
  const address = parsePostgresAddress(place);
  return startSession(address, signal, async (session) => {
    const relation = await requireTable(session, address.table, expected?.name);
    if (sharedSnapshot) await joinSnapshot(session, sharedSnapshot, relation);
    const snapshot = sharedSnapshot ?? (await takeSnapshot(session, [relation]));
    const splits = await splitsOf(session, relation);
    if (splits.length > 1 && options.limit === undefined) pool.warmUp();
    const stated = loosened(expected?.fields ?? []);
    const columns: ReadColumn[] = [];
    for (const column of await columnsOf(session, relation)) {
      const wanted = stated.find(({ name }) => [name, name.toLowerCase()].includes(column.name));
      columns.push(await planColumn(session, relation, column, wanted?.type));
    }
    const file = {
      source: recipeOf("postgresSource", { address, relation, snapshot, columns, splits }),
      name: `${relation.sqlName} in ${address.name}`,
      byteLength: sumBy(splits, ({ byteLength }) => byteLength),
    };
    const query = await planQuery(
      columns.map(({ field }) => field),
      options,
    );
    const scan = { ...query, trustsIds: false, text: {} };
    return { scan, files: [file], holdsVariantsLike: "csv", release: session.close };
  });
}
