import type { Cursor } from "./cursor.ts";
import { call, type Expression, isCall, isSame, UNKNOWN, value } from "./expression.ts";
import { readExpressions } from "./parse-expression.ts";
import { emptyTable, findTable, type PartitionBound, type Script, type SqlTable } from "./script.ts";

// A row that lies in no partition is refused, so the bounds together are one more CHECK.

const ANY_ROW = value("true");

function isOpen(end: Expression | undefined): boolean {
  return end === undefined || (end.kind === "column" && /^M(IN|AX)VALUE$/i.test(end.name));
}

/** Oracle writes a date as a call of TO_DATE. */
function readEnd(cursor: Cursor): Expression | undefined {
  if (!cursor.at("(")) return undefined;
  const [end = UNKNOWN] = readExpressions(cursor);
  const [text] = isCall(end, "TO_DATE", "TO_TIMESTAMP") ? end.operands : [];
  if (text?.kind === "value") return value(text.text.trim());
  return isOpen(end) ? undefined : end;
}

/** What follows VALUES. A key of several columns goes by its first. */
function readBound(cursor: Cursor): PartitionBound {
  if (cursor.skip("LESS THAN")) return { to: readEnd(cursor) };
  if (cursor.skip("FROM"))
    return { from: readEnd(cursor), to: cursor.skip("TO") ? readEnd(cursor) : UNKNOWN };
  cursor.skip("IN");
  if (!cursor.at("(") || cursor.at("( DEFAULT")) return {};
  return { values: readExpressions(cursor).filter((each) => !isCall(each, "NULL")) };
}

/** PostgreSQL's FOR VALUES or DEFAULT. The partitions of a hash are taken to be complete. */
export function attachPartition(cursor: Cursor, parent: SqlTable, table: SqlTable): void {
  parent.partitions.push({ table, bound: cursor.skip("FOR VALUES") ? readBound(cursor) : {} });
}

/** What follows PARTITION OF. */
export function readPartitionOf(cursor: Cursor, script: Script, table: SqlTable): void {
  const parent = findTable(script, cursor.tableName());
  if (cursor.at("(")) cursor.pass();
  table.columns = parent?.columns.map((column) => ({ ...column })) ?? [];
  if (parent) attachPartition(cursor, parent, table);
}

/** What follows PARTITION BY. MySQL and Oracle list the partitions here. */
export function readPartitioning(cursor: Cursor, table: SqlTable): void {
  if (!cursor.skip("RANGE COLUMNS", "LIST COLUMNS", "RANGE", "LIST") || !cursor.at("(")) return;
  const [key = UNKNOWN] = readExpressions(cursor);
  // Oracle adds partitions as they are needed.
  if (cursor.at("INTERVAL", "AUTOMATIC")) return;
  table.partitionKey = key;
  while (!cursor.atEndOfStatement && !cursor.at("( PARTITION", ")")) cursor.pass();
  if (!cursor.at("( PARTITION")) return;
  cursor.list("(", ")", () => {
    while (!cursor.atEndOfEntry && !cursor.at("VALUES")) cursor.pass();
    table.partitions.push({ table: emptyTable(), bound: cursor.skip("VALUES") ? readBound(cursor) : {} });
    cursor.passEntry();
  });
}

function withNeighboursJoined(ranges: PartitionBound[]): PartitionBound[] {
  const meet = ({ to }: PartitionBound, { from }: PartitionBound) => to && from && isSame(to, from);
  const firsts = ranges.filter((range) => !ranges.some((other) => meet(other, range)));
  const joined = firsts.map((first) => {
    let last = first;
    for (const _ of ranges) last = ranges.find((next) => meet(last, next)) ?? last;
    return { from: first.from, to: last.to };
  });
  // Of those that only state an upper end, the last takes the most.
  return joined.reverse();
}

function testOf(key: Expression, { from, to, values }: PartitionBound): Expression {
  if (!from && !to && !values) return ANY_ROW;
  const ends = [
    from && call(">=", key, from),
    to && call("<", key, to),
    values && call("IN", key, ...values),
  ];
  return call("AND", call("NOT", call("IS NULL", key)), ...ends.filter((end) => end !== undefined));
}

function placementOf({ partitionKey: key, partitions }: SqlTable): Expression {
  if (!key) return ANY_ROW;
  const plain = partitions.filter(({ table }) => !table.partitionKey).map(({ bound }) => bound);
  const values = plain.flatMap((bound) => bound.values ?? []);
  const bounds = withNeighboursJoined(plain.filter((bound) => !bound.values));
  const divided = partitions.filter(({ table }) => table.partitionKey);
  return call(
    "OR",
    ...[...bounds, ...(values.length > 0 ? [{ values }] : [])].map((bound) => testOf(key, bound)),
    ...divided.map(({ table, bound }) => call("AND", testOf(key, bound), placementOf(table))),
  );
}

export function partitionsWithin({ partitions }: SqlTable): SqlTable[] {
  return partitions.flatMap(({ table }) => [table, ...partitionsWithin(table)]);
}

/** A partition's rows are its parent's, which takes over its keys and foreign keys. */
export function foldPartitions(script: Script): void {
  const partitions = new Set(script.tables.flatMap(partitionsWithin));
  script.tables = script.tables.filter((table) => !partitions.has(table));
  for (const table of script.tables) {
    for (const { keys, foreignKeys } of partitionsWithin(table)) {
      table.keys.push(...keys);
      table.foreignKeys.push(...foreignKeys);
    }
    if (!table.partitionKey) continue;
    if (table.partitions.length === 0)
      table.unfollowed.push("It has no partitions yet, so it takes no rows.");
    else table.checks.unshift({ title: "the bounds of its partitions", expression: placementOf(table) });
  }
}
