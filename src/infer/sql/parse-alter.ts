import type { Cursor } from "./cursor.ts";
import { type Expression, renamed } from "./expression.ts";
import { addColumn, IDENTITY, readColumn, readElements, readOptions } from "./parse-columns.ts";
import { addConstraint, atConstraint } from "./parse-constraints.ts";
import { parseSqlType } from "./parse-type.ts";
import { attachPartition, partitionsWithin } from "./partitions.ts";
import {
  findColumn,
  findTable,
  isSameName,
  removeColumn,
  type Script,
  type SqlColumn,
  type SqlTable,
} from "./script.ts";
import { OPTION_WORDS } from "./slips.ts";
import { isTypeName } from "./type-names.ts";

const CONSTRAINT_WORDS = ["CONSTRAINT", "FOREIGN KEY", "INDEX", "KEY", "CHECK"];
/** What ALTER TABLE may name besides columns, and that has no bearing on the values. */
const STORAGE_WORDS = [
  "PARTITION",
  "IF EXISTS PARTITION",
  "IF NOT EXISTS PARTITION",
  "CLUSTERING KEY",
  "PROJECTION",
];

function readColumnName(cursor: Cursor, table: SqlTable): SqlColumn {
  const token = cursor.name("a column's name");
  const column = findColumn(table, token.text);
  if (column) return column;
  throw cursor.fail(`The table ${table.name.join(".")} has no column "${token.text}" here.`, token);
}

function renameColumn(script: Script, table: SqlTable, column: SqlColumn, name: string): void {
  const references = script.tables
    .flatMap(({ foreignKeys }) => foreignKeys)
    .filter(({ parent }) => findTable(script, parent) === table);
  const tokens = [
    ...[...table.keys, ...table.foreignKeys].flatMap(({ columns }) => columns),
    ...references.flatMap(({ parentColumns }) => parentColumns),
  ];
  for (const token of tokens) if (isSameName(token.text, column.name)) token.text = name;
  const rename = (expression: Expression): Expression =>
    renamed(expression, (old) => (isSameName(old, column.name) ? name : old));
  for (const check of table.checks) check.expression = rename(check.expression);
  for (const each of table.columns) each.computed &&= rename(each.computed);
  table.partitionKey &&= rename(table.partitionKey);
  column.name = name;
}

/** MySQL's FIRST and AFTER. */
function readPosition(cursor: Cursor, table: SqlTable, column: SqlColumn): void {
  const word = cursor.skip("FIRST", "AFTER");
  if (!word) return;
  table.columns = table.columns.filter((other) => other !== column);
  const index = word === "FIRST" ? 0 : table.columns.indexOf(readColumnName(cursor, table)) + 1;
  table.columns.splice(index, 0, column);
}

function readAlterColumn(cursor: Cursor, table: SqlTable): void {
  const { text } = cursor.name("a column's name");
  const column = findColumn(table, text);
  if (!column) return;
  if (cursor.skip("TYPE", "SET DATA TYPE")) {
    column.type = parseSqlType(cursor);
  } else if (!cursor.at("SET") && isTypeName(cursor.peek().text.toLowerCase())) {
    // SQL Server states the type and the nullability anew.
    column.type = parseSqlType(cursor);
    if (cursor.skip("COLLATE")) cursor.take();
    column.isRequired = cursor.at("NOT NULL");
  }
  if (cursor.at("SET NOT NULL", "DROP NOT NULL")) column.isRequired = cursor.at("SET");
  if (cursor.at("ADD GENERATED")) Object.assign(column, IDENTITY);
  column.isCounter ||= cursor.at("SET DEFAULT NEXTVAL");
}

/** MySQL states the whole column anew, and Oracle only what changes. A NOT NULL that stays suits both. */
function readModification(cursor: Cursor, script: Script, table: SqlTable, isRenaming: boolean): void {
  const token = cursor.peek();
  const column = readColumnName(cursor, table);
  if (isRenaming) renameColumn(script, table, column, cursor.name("a column's name").text);
  const name = { ...token, text: column.name };
  column.isNullable = false;
  if (cursor.at(...OPTION_WORDS) && !cursor.at("BINARY")) readOptions(cursor, table, column, name);
  else Object.assign(column, readColumn(cursor, table, name));
  if (column.isNullable) column.isRequired = false;
  readPosition(cursor, table, column);
}

function readAddition(cursor: Cursor, script: Script, table: SqlTable): void {
  if (atConstraint(cursor)) {
    addConstraint(cursor, table);
    return;
  }
  if (cursor.at(...STORAGE_WORDS, "DEFAULT")) return;
  cursor.skip("COLUMN", "COLUMNS");
  const isOptional = cursor.skip("IF NOT EXISTS");
  if (isOptional && findColumn(table, cursor.peek().text)) return;
  if (cursor.at("(")) {
    readElements(cursor, script, table);
    return;
  }
  addColumn(cursor, table);
  readPosition(cursor, table, table.columns.at(-1)!);
}

/** The name that a database made up for a constraint is not in the script, so such a constraint stays. */
function dropConstraint(table: SqlTable, dropped: string): void {
  const stays = ({ name = "" }: { name?: string }): boolean => !isSameName(name, dropped);
  table.keys = table.keys.filter(stays);
  table.foreignKeys = table.foreignKeys.filter(stays);
  table.checks = table.checks.filter(stays);
}

function readDrop(cursor: Cursor, script: Script, table: SqlTable): void {
  if (cursor.skip("PRIMARY KEY")) {
    table.keys = table.keys.filter(({ isPrimary }) => !isPrimary);
    return;
  }
  const isConstraint = cursor.skip(...CONSTRAINT_WORDS);
  cursor.skip("COLUMN", "COLUMNS");
  const isOptional = cursor.skip("IF EXISTS");
  function drop(): void {
    if (isConstraint) dropConstraint(table, cursor.name().text);
    else removeColumn(script, table, isOptional ? cursor.name().text : readColumnName(cursor, table).name);
  }
  if (cursor.at("(")) {
    cursor.list("(", ")", drop);
    return;
  }
  drop();
  // SQL Server and Snowflake list further names without a verb.
  while (cursor.at(",") && ([",", ";"].includes(cursor.peek(2).key) || cursor.peek(2).kind === "end")) {
    cursor.take();
    drop();
  }
}

function readRename(cursor: Cursor, script: Script, table: SqlTable): void {
  if (cursor.at("CONSTRAINT", "INDEX", "KEY")) return;
  if (cursor.skip("COLUMN") || cursor.peek(1).key === "TO") {
    const column = readColumnName(cursor, table);
    cursor.expect("TO");
    renameColumn(script, table, column, cursor.name("a column's name").text);
    return;
  }
  cursor.skip("TO", "AS");
  const stated = cursor.tableName();
  const name = [...table.name.slice(0, -stated.length), ...stated];
  for (const foreignKey of script.tables.flatMap(({ foreignKeys }) => foreignKeys)) {
    if (findTable(script, foreignKey.parent) === table) foreignKey.parent = name;
  }
  // The table of that name has been dropped, as when SQLite rebuilds one.
  script.tables = script.tables.filter((other) => other === table || other.name.join(".") !== name.join("."));
  table.name = name;
}

function readAction(cursor: Cursor, script: Script, table: SqlTable): void {
  cursor.skip("WITH CHECK", "WITH NOCHECK");
  const verb = cursor.skip(
    "ADD",
    "ALTER",
    "DROP",
    "RENAME",
    "MODIFY",
    "CHANGE",
    "ATTACH PARTITION",
    "REPLACE COLUMNS",
  );
  if (verb === "ADD") {
    readAddition(cursor, script, table);
  } else if (verb === "ATTACH PARTITION") {
    const partition = findTable(script, cursor.tableName());
    if (partition && partition !== table && !partitionsWithin(partition).includes(table))
      attachPartition(cursor, table, partition);
  } else if (verb === "REPLACE COLUMNS") {
    throw cursor.fail(
      "infer does not follow REPLACE COLUMNS. Give the table as SHOW CREATE TABLE prints it.",
    );
  } else if (cursor.at(...STORAGE_WORDS)) {
    return;
  } else if (verb === "DROP") {
    readDrop(cursor, script, table);
  } else if (verb === "RENAME") {
    readRename(cursor, script, table);
  } else if (verb && !cursor.at("CONSTRAINT", "TTL", "SETTING", "ORDER BY")) {
    cursor.skip("COLUMN");
    const modify = () => readModification(cursor, script, table, verb === "CHANGE");
    if (verb === "ALTER") readAlterColumn(cursor, table);
    else if (cursor.at("(")) cursor.list("(", ")", modify);
    else modify();
  }
}

/** What follows ALTER TABLE, which is where dumps put keys, identities and partitions. */
export function readAlterTable(cursor: Cursor, script: Script): void {
  cursor.skip("IF EXISTS");
  cursor.skip("ONLY");
  const table = findTable(script, cursor.tableName());
  if (!table) return;
  let isAdding = false;
  do {
    // SQL Server says ADD once for a list.
    const continues: boolean =
      isAdding && (atConstraint(cursor) || isTypeName(cursor.peek(1).text.toLowerCase()));
    const hasVerb = cursor.at("ADD", "DROP", "ALTER", "MODIFY", "CHANGE", "RENAME");
    isAdding = cursor.at("ADD", "WITH CHECK ADD", "WITH NOCHECK ADD") || (continues && !hasVerb);
    if (continues && !hasVerb) readAddition(cursor, script, table);
    else readAction(cursor, script, table);
    cursor.passEntry();
  } while (cursor.skip(","));
}
