import { type Expression, namesIn } from "./expression.ts";
import type { Token } from "./tokens.ts";

// What a script declares, as it is written. What the types mean is settled once the dialect is known.

/** The name of the type of a column that states none. */
export const UNTYPED = "";

export interface SqlType {
  /** In small letters, such as `double precision` or `timestamp with time zone`. */
  name: string;
  /** The whole numbers in its brackets. */
  sizes: number[];
  /** Of an array, a map, a struct or a union. */
  members?: SqlColumn[];
  /** Whether its name has a schema before it. */
  isQualified?: boolean;
  isUnsigned?: boolean;
  /** Set where the source states no type, so that it tells nothing of the dialect. */
  isGuessed?: boolean;
  /** Set by ClickHouse's Nullable, without which its types take no null. */
  isNullable?: boolean;
  /** Of an enum. */
  symbols?: string[];
  token: Token;
}

export interface SqlColumn {
  name: string;
  type: SqlType;
  isRequired?: boolean;
  /** Whether it is declared NULL. */
  isNullable?: boolean;
  /** An identity or serial column. */
  isCounter?: boolean;
  /** Of a domain, whose checks know no other column. */
  checks?: SqlCheck[];
  /** What the database computes it from. */
  computed?: Expression;
  unfollowed?: string[];
}

interface SqlKey {
  name?: string;
  columns: Token[];
  isPrimary: boolean;
  /** Whether it takes `a` and `A` for the same, as an index on `lower(name)` does. */
  ignoresCase?: boolean;
  /** Whether two nulls count as the same value. */
  countsNulls?: boolean;
}

interface SqlForeignKey {
  name?: string;
  columns: Token[];
  parent: string[];
  /** Without them, the parent's primary key. */
  parentColumns: Token[];
}

export interface SqlCheck {
  name?: string;
  /** What a message calls it. */
  title: string;
  expression: Expression;
}

/** Without any of these, a partition takes every row. */
export interface PartitionBound {
  from?: Expression;
  /** The first value past its end. */
  to?: Expression;
  values?: Expression[];
}

export interface SqlTable {
  /** With its qualifiers. */
  name: string[];
  columns: SqlColumn[];
  keys: SqlKey[];
  foreignKeys: SqlForeignKey[];
  checks: SqlCheck[];
  partitionKey?: Expression;
  partitions: { table: SqlTable; bound: PartitionBound }[];
  /** The names of computed columns that state no type. */
  untyped: string[];
  /** Sentences on what no spec can follow. */
  unfollowed: string[];
}

export interface Script {
  tables: SqlTable[];
  /** From CREATE TYPE and CREATE DOMAIN, by name in small letters. */
  types: Map<string, Omit<SqlColumn, "name">>;
  /** The names of the tables that state no columns. */
  leftOut: string[];
}

export function emptyTable(name: string[] = []): SqlTable {
  return {
    name,
    columns: [],
    keys: [],
    foreignKeys: [],
    checks: [],
    partitions: [],
    untyped: [],
    unfollowed: [],
  };
}

export function isSameName(first: string, second: string): boolean {
  return first.toLowerCase() === second.toLowerCase();
}

/** The entry of this name; or else, since SQL ignores case outside quotes, one that differs only in case. */
export function findNamed<T>(entries: T[], name: string, nameOf: (entry: T) => string): T | undefined {
  return (
    entries.find((entry) => nameOf(entry) === name) ??
    entries.find((entry) => isSameName(nameOf(entry), name))
  );
}

/** With the constraints that need it. */
export function removeColumn(script: Script, table: SqlTable, name: string): void {
  const removed = findColumn(table, name);
  const names = (tokens: Token[]): boolean => tokens.some(({ text }) => isSameName(text, name));
  table.columns = table.columns.filter((column) => column !== removed);
  table.keys = table.keys.filter(({ columns }) => !names(columns));
  table.foreignKeys = table.foreignKeys.filter(({ columns }) => !names(columns));
  table.checks = table.checks.filter(
    ({ expression }) => !namesIn(expression).some((column) => isSameName(column, name)),
  );
  for (const child of script.tables) {
    child.foreignKeys = child.foreignKeys.filter(
      ({ parent, parentColumns }) => !names(parentColumns) || findTable(script, parent) !== table,
    );
  }
}

/** Either side may leave out qualifiers. */
export function findTable({ tables }: Script, name: string[]): SqlTable | undefined {
  const endOf = (parts: string[], count: number): string => parts.slice(-count).join(".");
  return (
    findNamed(tables, name.join("."), (table) => table.name.join(".")) ??
    tables.find((table) => {
      const count = Math.min(table.name.length, name.length);
      return endOf(table.name, count).toLowerCase() === endOf(name, count).toLowerCase();
    })
  );
}

export function findColumn(table: SqlTable | undefined, name = ""): SqlColumn | undefined {
  return table && findNamed(table.columns, name, (column) => column.name);
}

/** An end of a foreign key that states no type takes the other's. */
export function typeForeignKeys(script: Script): void {
  for (const table of script.tables) {
    for (const { columns, parent, parentColumns } of table.foreignKeys) {
      const parentTable = findTable(script, parent);
      const keys =
        parentColumns.length > 0 ? parentColumns : parentTable?.keys.find((key) => key.isPrimary)?.columns;
      const [child, key] = [findColumn(table, columns[0]?.text), findColumn(parentTable, keys?.[0]?.text)];
      if (key && child?.type.name === UNTYPED) child.type = key.type;
      else if (child && key?.type.name === UNTYPED) key.type = child.type;
    }
  }
}
