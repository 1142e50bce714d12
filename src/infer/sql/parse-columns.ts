import type { Cursor } from "./cursor.ts";
import { OPTION_CLUES } from "./dialects.ts";
import { type Expression, UNKNOWN } from "./expression.ts";
import { addCheck, addConstraint, atConstraint, readReference } from "./parse-constraints.ts";
import { readExpressions } from "./parse-expression.ts";
import { parseSqlType } from "./parse-type.ts";
import { findTable, type Script, type SqlColumn, type SqlTable, type SqlType, UNTYPED } from "./script.ts";
import { checkNotAtColumn, checkNotAtConstraint, OPTION_WORDS } from "./slips.ts";
import type { Token } from "./tokens.ts";
import { isSerial } from "./type-names.ts";

export const IDENTITY = { isCounter: true, isRequired: true };
const IDENTITY_WORDS = ["AS IDENTITY", "IDENTITY", "AUTO_INCREMENT", "AUTOINCREMENT"];
/** What follows these is a name, which may be spelt like an option. */
const NAMING_WORDS = ["COLLATE", "CHARACTER SET", "CHARSET", "ENCODE"];
/** What may stand where a column has no type. */
const TYPELESS_WORDS = ["NOT NULL", "NULL", "PRIMARY KEY", "UNIQUE", "DEFAULT", "REFERENCES", "CONSTRAINT"];

/** Redshift shows an identity as a call of "identity". */
function atCounterDefault(cursor: Cursor): boolean {
  const isIdentity =
    cursor.at("DEFAULT") && cursor.peek(1).kind === "quoted" && cursor.peek(1).text === "identity";
  return isIdentity || cursor.at("DEFAULT NEXTVAL", "DEFAULT ( NEXTVAL");
}

/** ClickHouse writes no brackets, and nothing marks where its expression ends. */
function readComputation(cursor: Cursor): Expression {
  return (cursor.take().key === "AS" && readExpressions(cursor)[0]) || UNKNOWN;
}

/** A column's constraints. Defaults and comments are passed over unread. */
export function readOptions(cursor: Cursor, table: SqlTable, column: SqlColumn, token: Token): void {
  let name: string | undefined;
  while (!cursor.atEndOfEntry && !cursor.at("FIRST", "AFTER")) {
    checkNotAtColumn(cursor);
    cursor.noteClues(OPTION_CLUES);
    if (atCounterDefault(cursor)) column.isCounter = true;
    if (cursor.skip("CONSTRAINT")) name = cursor.name().text;
    else if (cursor.at("AS (", "MATERIALIZED", "ALIAS")) column.computed = readComputation(cursor);
    else if (cursor.skip("NOT NULL")) column.isRequired = true;
    else if (cursor.at("CHECK (", "CHECK NOT") && cursor.skip("CHECK")) addCheck(cursor, table, name);
    else if (cursor.skip(...IDENTITY_WORDS)) Object.assign(column, IDENTITY);
    else if (cursor.skip("PRIMARY KEY")) table.keys.push({ name, columns: [token], isPrimary: true });
    else if (cursor.skip("UNIQUE KEY", "UNIQUE"))
      table.keys.push({ name, columns: [token], isPrimary: false, countsNulls: cursor.at("NULLS NOT") });
    else if (cursor.skip("REFERENCES")) readReference(cursor, table, [token], name);
    else if (cursor.skip(...NAMING_WORDS)) cursor.pass();
    else if (cursor.skip("NULL")) column.isNullable ||= cursor.peek(-2).key !== "DEFAULT";
    else if (!cursor.skip("IS NOT NULL", "FOREIGN KEY")) {
      checkNotAtConstraint(cursor);
      cursor.pass();
    }
  }
}

/** SQLite takes any words as a type, or none. */
function readColumnType(cursor: Cursor, name: Token): SqlType {
  const isComputed = cursor.at("AS", "GENERATED ALWAYS");
  if (isComputed || cursor.atEndOfEntry || cursor.at(...TYPELESS_WORDS)) {
    if (!isComputed) cursor.refuseUnlessSqlite(`The column "${name.text}" has no type. Add one.`, name);
    return { name: UNTYPED, sizes: [], token: name };
  }
  const type = parseSqlType(cursor);
  while (!cursor.atEndOfEntry && !cursor.at(...OPTION_WORDS)) {
    if (cursor.peek().kind !== "word" || cursor.startsLine) throw cursor.unexpected('"," or a constraint');
    checkNotAtConstraint(cursor);
    cursor.refuseUnlessSqlite(`There is "${cursor.peek().text}" where "," or a constraint is needed.`);
    const { name: word, sizes } = parseSqlType(cursor);
    Object.assign(type, { name: `${type.name} ${word}`, sizes });
  }
  return type;
}

export function readColumn(cursor: Cursor, table: SqlTable, name: Token): SqlColumn {
  const type = readColumnType(cursor, name);
  const column: SqlColumn = { name: name.text, type, ...(isSerial(type.name) && IDENTITY) };
  if (type.name === UNTYPED && cursor.at("AS", "GENERATED ALWAYS")) {
    table.untyped.push(name.text);
    cursor.passEntry();
  }
  readOptions(cursor, table, column, name);
  return column;
}

export function addColumn(cursor: Cursor, table: SqlTable): void {
  const name = cursor.name("a column's name");
  if (table.columns.some((column) => column.name === name.text)) {
    throw cursor.fail(`The table has two columns named "${name.text}". Rename one.`, name);
  }
  table.columns.push(readColumn(cursor, table, name));
}

/** A copy of an earlier table, for LIKE and INHERITS. */
export function borrowTable(cursor: Cursor, script: Script): SqlTable {
  const token = cursor.peek();
  const name = cursor.tableName();
  const table = findTable(script, name);
  if (table) return structuredClone(table);
  throw cursor.fail(
    `This takes its columns from ${name.join(".")}. Put that table's statement before it.`,
    token,
  );
}

export function readElements(cursor: Cursor, script: Script, table: SqlTable): void {
  cursor.list("(", ")", () => {
    if (atConstraint(cursor)) return addConstraint(cursor, table);
    if (!cursor.skip("LIKE")) return addColumn(cursor, table);
    const { columns, checks, keys } = borrowTable(cursor, script);
    table.columns.push(...columns);
    for (; !cursor.atEndOfEntry; cursor.pass()) {
      if (cursor.at("INCLUDING ALL", "INCLUDING CONSTRAINTS")) table.checks.push(...checks);
      if (cursor.at("INCLUDING ALL", "INCLUDING INDEXES")) table.keys.push(...keys);
    }
  });
}
