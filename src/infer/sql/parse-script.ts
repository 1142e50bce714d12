import type { Cursor } from "./cursor.ts";
import { SCRIPT_CLUES } from "./dialects.ts";
import { readAlterTable } from "./parse-alter.ts";
import { readColumn, readElements } from "./parse-columns.ts";
import { addConstraint, readKey } from "./parse-constraints.ts";
import { readCreateTable } from "./parse-table.ts";
import { arrayOf, parseSqlType, readSymbols } from "./parse-type.ts";
import { foldPartitions } from "./partitions.ts";
import { emptyTable, findTable, removeColumn, type Script, type SqlType, typeForeignKeys } from "./script.ts";
import { checkNotAtMisspeltTable, isTableAhead } from "./slips.ts";
import { isTypeName } from "./type-names.ts";

const MODIFIERS = [
  ...["OR REPLACE", "OR REFRESH", "OR ALTER", "GLOBAL", "LOCAL", "TEMPORARY", "TEMP", "UNLOGGED", "FOREIGN"],
  ...["EXTERNAL", "MANAGED", "TRANSACTIONAL", "STREAMING", "LIVE", "VIRTUAL"],
  ...["TRANSIENT", "VOLATILE", "HYBRID", "ICEBERG", "DYNAMIC", "EDITIONABLE"],
];
const UNIQUE_INDEXES = ["UNIQUE INDEX", "UNIQUE CLUSTERED INDEX", "UNIQUE NONCLUSTERED INDEX"];
const VARRAYS = ["AS", "IS"].flatMap((word) => [`${word} VARRAY`, `${word} VARYING ARRAY`]);
const ROUTINES = ["PROCEDURE", "PROC", "FUNCTION", "TRIGGER", "PACKAGE", "EVENT", "DEFINER"];

function readDomain(cursor: Cursor, script: Script, name: string): void {
  const constraints = emptyTable();
  const column = readColumn(cursor, constraints, cursor.peek());
  script.types.set(name, { ...column, checks: constraints.checks });
}

/** DuckDB's `CREATE TYPE name AS STRUCT(…)`. Enums and Oracle's objects are types of their own. */
function isTypeAhead(cursor: Cursor): boolean {
  return !cursor.at("AS ENUM", "AS OBJECT") && isTypeName(cursor.peek(1).key.toLowerCase());
}

function readCreateType(cursor: Cursor, script: Script): void {
  const token = cursor.peek();
  const name = cursor.qualifiedName("a type's name").at(-1)!.toLowerCase();
  const type: SqlType = { name: "struct", sizes: [], token };
  if (cursor.at("AS ENUM", "AS (")) cursor.clues.set("TYPE", ["postgresql", "duckdb"]);
  if (cursor.skip("FROM") || (cursor.at("AS") && isTypeAhead(cursor) && cursor.skip("AS"))) {
    readDomain(cursor, script, name);
    return;
  }
  if (
    cursor.skip(...VARRAYS) ||
    (cursor.at("AS TABLE OF", "IS TABLE OF") && cursor.skip("AS TABLE", "IS TABLE"))
  ) {
    cursor.clues.set("OF", ["oracle"]);
    const sizes = cursor.at("(") ? cursor.list("(", ")", () => Number(cursor.take().key)) : [];
    cursor.expect("OF");
    Object.assign(type, arrayOf(parseSqlType(cursor), sizes));
  } else if (cursor.skip("AS ENUM")) {
    type.symbols = readSymbols(cursor);
  } else if (cursor.skip("AS OBJECT") || (cursor.at("AS (") && cursor.skip("AS"))) {
    const composite = emptyTable();
    readElements(cursor, script, composite);
    type.members = composite.columns;
  } else {
    return;
  }
  script.types.set(name, { type });
}

function readCreateDomain(cursor: Cursor, script: Script): void {
  const name = cursor.qualifiedName("a domain's name").at(-1)!.toLowerCase();
  cursor.skip("AS");
  cursor.clues.set("DOMAIN", ["postgresql"]);
  readDomain(cursor, script, name);
}

/** pg_dump adds a domain's checks apart if they are not validated. */
function readAlterDomain(cursor: Cursor, script: Script): void {
  const domain = script.types.get(cursor.qualifiedName("a domain's name").at(-1)!.toLowerCase());
  if (domain?.checks && cursor.skip("ADD")) addConstraint(cursor, { ...emptyTable(), checks: domain.checks });
}

function readUniqueIndex(cursor: Cursor, script: Script): void {
  while (!cursor.atEndOfStatement && !cursor.at("ON")) cursor.pass();
  if (!cursor.skip("ON ONLY", "ON")) return;
  const table = findTable(script, cursor.tableName());
  if (cursor.skip("USING")) cursor.take();
  if (table) readKey(cursor, table, false);
}

function readCreate(cursor: Cursor, script: Script): void {
  while (cursor.skip(...MODIFIERS));
  if (cursor.at(...ROUTINES)) cursor.passBatch();
  // SQL Server's temporary tables.
  if (cursor.at("TABLE #")) return;
  const kind = cursor.skip("TABLE", "TYPE", "DOMAIN", ...UNIQUE_INDEXES);
  if (!kind && cursor.peek().kind === "word" && cursor.peek(1).key === "TABLE" && isTableAhead(cursor, 2))
    throw cursor.unexpected("TABLE");
  // Trino's shell prints "Create Table" above the statement.
  if (kind === "TABLE" && !cursor.at("CREATE TABLE")) readCreateTable(cursor, script);
  if (kind === "TYPE") readCreateType(cursor, script);
  if (kind === "DOMAIN") readCreateDomain(cursor, script);
  if (kind?.startsWith("UNIQUE")) readUniqueIndex(cursor, script);
}

/** Finds the statements that describe tables. All else, such as a shell's prompts and headings, is passed over. */
export function parseScript(cursor: Cursor): Script {
  const script: Script = { tables: [], types: new Map(), leftOut: [] };
  while (!cursor.atEnd) {
    cursor.noteClues(SCRIPT_CLUES);
    if (cursor.peek().endsBatch && /^\s*GO/i.test(cursor.source.text.slice(cursor.peek().offset))) {
      cursor.clues.set("GO", ["sqlserver"]);
    }
    checkNotAtMisspeltTable(cursor);
    if (cursor.skip("CREATE")) readCreate(cursor, script);
    else if (cursor.skip("ALTER TABLE")) readAlterTable(cursor, script);
    else if (cursor.skip("ALTER DOMAIN")) readAlterDomain(cursor, script);
    else if (!cursor.skip("SHOW CREATE", "GRANT CREATE", "REVOKE CREATE")) cursor.take();
  }
  foldPartitions(script);
  for (const table of script.tables) for (const name of table.untyped) removeColumn(script, table, name);
  for (const { name, columns } of script.tables)
    if (columns.length === 0) script.leftOut.push(name.join("."));
  script.tables = script.tables.filter(({ columns }) => columns.length > 0);
  typeForeignKeys(script);
  return script;
}
