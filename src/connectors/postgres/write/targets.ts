import { badSpec, conflict, refuse } from "../../../base/error.ts";
import { option } from "../../../base/options.ts";
import { suggest } from "../../../base/suggest.ts";
import { typeName } from "../../../schema/type-syntax.ts";
import { type Field, isText } from "../../../schema/types.ts";
import type { GenerateOptions } from "../../../write/options.ts";
import { type RowPlan, selectColumns } from "../../../write/row-plan.ts";
import {
  checkedName,
  columnsOf,
  findRelation,
  findTable,
  type Relation,
  type TableColumn,
  tableName,
} from "../catalog.ts";
import type { Session } from "../session.ts";
import { columnTypeOf } from "./column-types.ts";
import { columnEncoderOf } from "./encode-column.ts";

const TEXT = { oid: 25, name: "text", modifier: -1 };
const NUMERIC = { oid: 1700, name: "numeric", modifier: -1 };
const MONEY_SCALE = 2;

export interface TargetColumn extends TableColumn {
  /** Set where the values are sent as another type for the server to cast: the type in which they are sent. */
  sentAs?: string;
}

/** A table, and the rows that go into it. */
export interface TargetTable extends Relation {
  rows: RowPlan;
  /** One for each field of `rows`. */
  columns: TargetColumn[];
  isNew: boolean;
}

async function createTable(session: Session, name: string, fields: Field[]): Promise<Relation> {
  const columns = fields.map(
    ({ name, type, nullable }) => `${checkedName(name)} ${columnTypeOf(type)}${nullable ? "" : " NOT NULL"}`,
  );
  await session.query(`CREATE TABLE ${name} (${columns.join(", ")})`);
  return (await findRelation(session, name))!;
}

function fitColumn({ name, type }: Field, column: TableColumn, table: string): TargetColumn {
  if (columnEncoderOf(type, column)) return column;
  if (isText(type)) return { ...column, base: TEXT, elementOid: null, sentAs: "text" };
  if (type.kind === "decimal" && type.scale <= MONEY_SCALE && column.base.name === "money")
    return { ...column, base: NUMERIC, sentAs: "numeric" };
  if (type.kind === "list" && isText(type.element.type) && column.elementOid !== null)
    return { ...column, base: TEXT, elementOid: TEXT.oid, sentAs: "text[]" };
  throw badSpec(
    `Column ${name} is ${typeName(type)}, which the type ${column.declared} in ${table} cannot hold unchanged. Change one of them; ${columnTypeOf(type)} would do.`,
    { column: name },
  );
}

function findColumn({ name }: Field, columns: TableColumn[], table: string): TableColumn {
  const column = [name, name.toLowerCase()].flatMap((wanted) =>
    columns.filter((each) => each.name === wanted),
  )[0];
  if (column) return column;
  const names = columns.map((each) => each.name);
  throw badSpec(`${table} has no column ${JSON.stringify(name)}. ${suggest(name, names)}`, { column: name });
}

async function refuseRows(session: Session, { sqlName, kind }: Relation): Promise<void> {
  // Other writers wait from here on, so the table stays empty. A foreign table cannot be locked.
  if (kind !== "f") await session.query(`LOCK TABLE ${sqlName} IN SHARE ROW EXCLUSIVE MODE`);
  if ((await session.query(`SELECT FROM ${sqlName} LIMIT 1`)).length === 0) return;
  throw conflict(
    `${sqlName} holds rows. Add ${option("append")} to keep them, or ${option("overwrite")} to replace them.`,
  );
}

async function openTarget(
  session: Session,
  stated: string | undefined,
  rows: RowPlan,
  { append, overwrite, onNote }: GenerateOptions,
): Promise<TargetTable> {
  const found = await findTable(session, stated, rows.name);
  if (found && !append && !overwrite) await refuseRows(session, found);
  const relation =
    found ?? (await createTable(session, await tableName(session, stated, rows.name), rows.fields));
  const { sqlName } = relation;
  const all = await columnsOf(session, relation);
  const named = rows.fields.map((field) => findColumn(field, all, sqlName));
  for (const { name } of named.filter(({ isGenerated }) => isGenerated))
    onNote?.(`Column ${name} is not written, since ${sqlName} computes it.`);
  const kept = [...named.keys()].filter((index) => !named[index]!.isGenerated);
  const columns = kept.map((index) => fitColumn(rows.fields[index]!, named[index]!, sqlName));
  return { ...relation, rows: selectColumns(rows, kept), columns, isNew: !found };
}

/** Parents first. Tables whose keys lead in a circle, and cannot be deferred, form one group. */
async function inKeyOrder(session: Session, targets: TargetTable[]): Promise<TargetTable[][]> {
  const keys = await session.query<{ child: number; parent: number }>(
    `SELECT coalesce(pg_partition_root(conrelid)::oid, conrelid) AS child,
      coalesce(pg_partition_root(confrelid)::oid, confrelid) AS parent
    FROM pg_constraint WHERE contype = 'f' AND NOT condeferrable`,
  );
  const byOid = new Map(targets.map((target) => [target.oid, target]));
  const parentsOf = new Map(
    targets.map((target) => [
      target,
      keys.flatMap(({ child, parent }) => (child === target.oid && byOid.get(parent)) || []),
    ]),
  );
  function ancestorsOf(target: TargetTable): Set<TargetTable> {
    const found = new Set([target]);
    for (const each of found) for (const parent of parentsOf.get(each)!) found.add(parent);
    return found;
  }
  const waiting = new Set(targets);
  function withParents(target: TargetTable): TargetTable[][] {
    if (!waiting.has(target)) return [];
    const group = [...ancestorsOf(target)].filter(
      (each) => waiting.has(each) && ancestorsOf(each).has(target),
    );
    for (const member of group) waiting.delete(member);
    return [...group.flatMap((member) => parentsOf.get(member)!).flatMap(withParents), group];
  }
  return targets.flatMap(withParents);
}

/** Within the session's transaction, makes the tables that are missing and checks the others. In the order to fill them. */
export async function openTargets(
  session: Session,
  stated: string | undefined,
  tables: RowPlan[],
  options: GenerateOptions,
): Promise<TargetTable[][]> {
  if (stated !== undefined && tables.length > 1)
    refuse("The address names one table, and the spec has several. Leave out ?table=.");
  const targets: TargetTable[] = [];
  for (const rows of tables) {
    const target = await openTarget(session, stated, rows, options);
    if (targets.some(({ oid }) => oid === target.oid))
      throw badSpec(`Two of the spec's tables would go into ${target.sqlName}. Rename one.`);
    targets.push(target);
  }
  return inKeyOrder(session, targets);
}
