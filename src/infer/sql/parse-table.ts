import type { Cursor } from "./cursor.ts";
import { allBut, CLAUSE_CLUES } from "./dialects.ts";
import { addColumn, borrowTable, readElements } from "./parse-columns.ts";
import { readPartitioning, readPartitionOf } from "./partitions.ts";
import { emptyTable, type Script, type SqlTable } from "./script.ts";

/** SQLite's own tables, which its dumps list. */
const INTERNAL_TABLE = /^sqlite_(sequence|stat\d)$/;
/** PostgreSQL too has WITH, for tuning. */
const POSTGRESQL_PROPERTY = /^(AUTOVACUUM|TOAST|PARALLEL)/;

function noteClause(cursor: Cursor): void {
  if (cursor.at("WITH (") && POSTGRESQL_PROPERTY.test(cursor.peek(2).key)) return;
  cursor.noteClues(CLAUSE_CLUES);
}

/** An entry with a type adds a column. One without names a column, or a transform of one. */
function readPartitions(cursor: Cursor, table: SqlTable): void {
  cursor.list("(", ")", () => {
    const hasType = cursor.peek(1).kind === "word" || cursor.peek(1).kind === "quoted";
    if (hasType) addColumn(cursor, table);
    else cursor.passEntry();
  });
}

/** A column that the table states again keeps the parent's place. */
function inherit(cursor: Cursor, script: Script, table: SqlTable): void {
  const parents = cursor.list("(", ")", () => borrowTable(cursor, script));
  const inherited = parents.flatMap(({ columns }) => columns);
  table.checks.push(...parents.flatMap(({ checks }) => checks));
  const byName = new Map([...inherited, ...table.columns].map((column) => [column.name, column]));
  table.columns = [...byName.values()];
}

/** The rest of a name would be passed over as a clause, and the columns with it. */
function checkNameHasEnded(cursor: Cursor): void {
  const isClause = cursor.at("AS", "WITH", "OPTIONS", "TBLPROPERTIES");
  if (cursor.at("-") || (cursor.atName && !isClause && cursor.peek(1).key === "("))
    throw cursor.fail("The table's name has ended before this. Put one with spaces or hyphens in quotes.");
}

/** `(a, b) … AS SELECT`, as Snowflake dumps a dynamic table, names columns without their types. */
function atNamesOfQuery(cursor: Cursor): boolean {
  if (!cursor.at("(")) return false;
  let ahead = 2;
  while (cursor.peek(ahead).key === ",") ahead += 2;
  if (cursor.peek(ahead).key !== ")") return false;
  while (cursor.peek(ahead).kind !== "end" && ![";", "CREATE", "AS"].includes(cursor.peek(ahead).key))
    ahead++;
  return cursor.peek(ahead).key === "AS";
}

/** What follows CREATE TABLE. */
export function readCreateTable(cursor: Cursor, script: Script): void {
  if (cursor.skip("IF NOT EXISTS")) cursor.clues.set("IF NOT EXISTS", allBut("sqlserver"));
  const name = cursor.tableName();
  if (INTERNAL_TABLE.test(name.at(-1)!)) return;
  // ClickHouse and Snowflake have clauses before the columns.
  while (cursor.at("ON CLUSTER", "UUID", "CLUSTER BY", "COPY GRANTS")) {
    noteClause(cursor);
    if (cursor.skip("COPY GRANTS")) continue;
    cursor.skip("ON CLUSTER", "UUID", "CLUSTER BY LINEAR", "CLUSTER BY");
    cursor.pass();
  }
  checkNameHasEnded(cursor);
  if (name.length > 2)
    cursor.clues.set("catalog", allBut("postgresql", "hive", "mysql", "oracle", "sqlite", "clickhouse"));
  const table = emptyTable(name);
  if (cursor.skip("PARTITION OF")) readPartitionOf(cursor, script, table);
  else if (cursor.skip("LIKE")) table.columns = borrowTable(cursor, script).columns;
  else if (atNamesOfQuery(cursor)) cursor.pass();
  else if (cursor.at("(")) readElements(cursor, script, table);
  const hasColumns = table.columns.length > 0;
  while (!cursor.atEndOfStatement && !cursor.at("AS SELECT", "AS WITH", "AS (")) {
    noteClause(cursor);
    if (hasColumns && cursor.at("PARTITIONED BY (") && cursor.skip("PARTITIONED BY"))
      readPartitions(cursor, table);
    else if (cursor.skip("PARTITION BY")) readPartitioning(cursor, table);
    else if (cursor.skip("INHERITS")) inherit(cursor, script, table);
    else if (cursor.at(")"))
      throw cursor.fail("The list of columns has closed before this. Check the brackets.");
    else cursor.pass();
  }
  script.tables = script.tables.filter((earlier) => earlier.name.join(".") !== name.join("."));
  if (table.columns.length > 0) script.tables.push(table);
  else script.leftOut.push(name.join("."));
}
