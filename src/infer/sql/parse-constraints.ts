import type { Cursor } from "./cursor.ts";
import { type Expression, isCall, partsOf } from "./expression.ts";
import { expressionsOf, readCheck } from "./parse-expression.ts";
import type { SqlTable } from "./script.ts";
import { checkNotAtColumn, OPTION_WORDS } from "./slips.ts";
import type { Token } from "./tokens.ts";
import { isTypeName, NESTED_NAMES, WRAPPER_NAMES } from "./type-names.ts";

const KINDS = ["PRIMARY KEY", "FOREIGN KEY", "UNIQUE", "CHECK", "NOT NULL", "EXCLUDE"];
const DISTINCT_FUNCTIONS = ["LOWER", "UPPER", "TRIM", "COALESCE", "MD5"];
const CONSTRAINT_STARTS = [
  ...["CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "NOT NULL", "CHECK (", "CHECK NOT FOR", "DEFAULT ("],
  ...["EXCLUDE (", "EXCLUDE USING", "PERIOD FOR", "SUPPLEMENTAL LOG"],
];
/** Each may also be a column's name. */
const INDEX_WORDS = ["UNIQUE", "KEY", "INDEX", "FULLTEXT", "SPATIAL", "PROJECTION"];
const TYPES_WITH_WORDS = [...NESTED_NAMES, ...WRAPPER_NAMES, "geometry", "geography"];

/** Tells `KEY date (date)` from `key varchar(9)` and `key mood NOT NULL`. */
function atIndex(cursor: Cursor): boolean {
  if (!cursor.at(...INDEX_WORDS)) return false;
  const [second, third, fourth] = [cursor.peek(1), cursor.peek(2), cursor.peek(3)];
  if (cursor.at("UNIQUE") || ["(", "KEY", "INDEX"].includes(second.key) || third.key === "USING") return true;
  if (!isTypeName(second.text.toLowerCase())) {
    return ![",", ")", ".", "[", ...OPTION_WORDS].includes(third.key) && ![",", ")"].includes(second.key);
  }
  const isColumnList = fourth.kind !== "string" && !/^(\d+|MAX|\*)$/.test(fourth.key);
  return third.key === "(" && isColumnList && !TYPES_WITH_WORDS.includes(second.key.toLowerCase());
}

export function atConstraint(cursor: Cursor): boolean {
  const isColumn = cursor.at("CONSTRAINT") && [",", ")"].includes(cursor.peek(2).key);
  return (cursor.at(...CONSTRAINT_STARTS) && !isColumn) || atIndex(cursor);
}

function readNames(cursor: Cursor): Token[] {
  return cursor.list("(", ")", () => {
    const name = cursor.name("a column's name");
    cursor.passEntry();
    return name;
  });
}

/** The column whose distinct values give an expression distinct ones, if letter case and nulls are kept out. */
function columnBehind(expression: Expression | undefined): string | undefined {
  if (expression?.kind === "column") return expression.name;
  return isCall(expression, ...DISTINCT_FUNCTIONS) ? columnBehind(expression.operands[0]) : undefined;
}

function readKeyPart(cursor: Cursor): { column?: Token; expression?: Expression } {
  const first = cursor.peek();
  // MySQL indexes the start of a text by `name(10)`.
  const hasOperands = cursor.peek(1).key === "(" && !/^\d+$/.test(cursor.peek(2).key);
  if ((cursor.atName || first.kind === "string") && !hasOperands && cursor.peek(1).key !== ".")
    return { column: first };
  const tokens = [...(hasOperands && cursor.atName ? [cursor.take()] : []), ...cursor.takeGroup()];
  const [expression] = expressionsOf(cursor, tokens);
  const text = columnBehind(expression);
  return text === undefined ? {} : { column: { ...first, text }, expression };
}

/** The list of a key or a unique index. Where some of its parts are distinct, all are, so others may be left out. */
export function readKey(cursor: Cursor, table: SqlTable, isPrimary: boolean, name?: string): void {
  const followsNullsNotDistinct = cursor.peek(-2).key === "NOT" && cursor.peek(-1).key === "DISTINCT";
  const parts = cursor.list("(", ")", () => {
    const part = readKeyPart(cursor);
    cursor.passEntry();
    return part;
  });
  const columns = parts.flatMap(({ column }) => column ?? []);
  const calls = parts.flatMap(({ expression }) => (expression ? partsOf(expression) : []));
  const ignoresCase = calls.some((part) => isCall(part, "LOWER", "UPPER", "TRIM"));
  const countsNulls =
    followsNullsNotDistinct || cursor.at("NULLS NOT") || calls.some((part) => isCall(part, "COALESCE"));
  if (columns.length > 0) table.keys.push({ name, columns, isPrimary, ignoresCase, countsNulls });
  else table.unfollowed.push("Its values may break its unique indexes on expressions.");
}

/** Rows never conflict if they differ in the columns that are compared by `=`. */
function readExclusion(cursor: Cursor, table: SqlTable, name?: string): void {
  if (cursor.skip("USING")) cursor.take();
  const parts = cursor.list("(", ")", () => {
    const column = cursor.peek(1).key === "WITH" && cursor.peek(2).key === "=" ? [cursor.peek()] : [];
    cursor.passEntry();
    return column;
  });
  if (parts.flat().length > 0) table.keys.push({ name, columns: parts.flat(), isPrimary: false });
  else table.unfollowed.push("Its values may break its EXCLUDE constraints.");
}

/** What follows REFERENCES. */
export function readReference(cursor: Cursor, table: SqlTable, columns: Token[], name?: string): void {
  const parent = cursor.tableName();
  table.foreignKeys.push({ name, columns, parent, parentColumns: cursor.at("(") ? readNames(cursor) : [] });
}

/** What follows CHECK. ClickHouse writes no brackets. */
export function addCheck(cursor: Cursor, table: SqlTable, name?: string): void {
  cursor.skip("NOT FOR REPLICATION");
  table.checks.push({ name, ...readCheck(cursor) });
}

/** Passes an index's name and kind, and gives the name. */
function passIndexName(cursor: Cursor): string | undefined {
  cursor.skip("KEY", "INDEX", "NULLS DISTINCT", "NULLS NOT DISTINCT");
  if (cursor.skip("CLUSTERED", "NONCLUSTERED")) cursor.clues.set("CLUSTERED", ["sqlserver"]);
  const name = cursor.atName && !cursor.at("USING") ? cursor.take().text : undefined;
  cursor.skip("USING BTREE", "USING HASH");
  return name;
}

/** An entry that is no column. Indexes that allow repeats say nothing of the values. */
export function addConstraint(cursor: Cursor, table: SqlTable): void {
  const name = cursor.skip("CONSTRAINT") && !cursor.at(...KINDS) ? cursor.name().text : undefined;
  if (cursor.at("KEY", "UNIQUE KEY", "FULLTEXT")) cursor.clues.set("KEY", ["mysql"]);
  const kind = cursor.skip(...KINDS);
  if (kind === "CHECK") {
    addCheck(cursor, table, name);
  } else if (kind === "EXCLUDE") {
    readExclusion(cursor, table, name);
  } else if (kind === "NOT NULL") {
    const { text } = cursor.name("a column's name");
    for (const column of table.columns) column.isRequired ||= column.name === text;
  } else if (kind === "FOREIGN KEY") {
    passIndexName(cursor);
    const columns = readNames(cursor);
    cursor.expect("REFERENCES");
    readReference(cursor, table, columns, name);
  } else if (kind) {
    const indexName = passIndexName(cursor);
    if (cursor.at("(")) readKey(cursor, table, kind === "PRIMARY KEY", name ?? indexName);
  } else {
    cursor.passEntry();
  }
  while (!cursor.atEndOfEntry) {
    checkNotAtColumn(cursor);
    cursor.pass();
  }
}
