import { suggest } from "../../base/suggest.ts";
import { walkFields } from "../../schema/traverse.ts";
import { SpecError } from "../../spec/problems.ts";
import { applyConstraints } from "../constraints/apply.ts";
import type { CheckedTable } from "../constraints/checks.ts";
import type { Key, Link } from "../constraints/keys.ts";
import { withSetsInLikes } from "../constraints/patterns.ts";
import {
  addUnfollowed,
  type Draft,
  type DraftField,
  type DraftTable,
  fileNameOf,
  freeName,
  isCountable,
} from "../draft.ts";
import { makeGenerable } from "../nearest.ts";
import { type DialectEvidence, dialectRemarks, likeliestDialects } from "./choose-dialect.ts";
import { Cursor } from "./cursor.ts";
import { BACKSLASH_ESCAPES, DIALECTS, type Dialect } from "./dialects.ts";
import { renamed } from "./expression.ts";
import { fieldsOfColumns, type ParsedScript } from "./fields.ts";
import { parseScript } from "./parse-script.ts";
import { findNamed, findTable, type Script, type SqlCheck, type SqlTable } from "./script.ts";
import { type SqlText, sqlError, type Token, tokenize } from "./tokens.ts";

type Drafts = Map<SqlTable, DraftTable>;

/** Text that escapes its quotes with backslashes cannot be read without them, and so tells its dialect. */
function openCursor(source: SqlText, dialect?: Dialect): Cursor {
  if (dialect) return new Cursor(source, tokenize(source, BACKSLASH_ESCAPES.includes(dialect)));
  try {
    return new Cursor(source, tokenize(source, false));
  } catch {
    const cursor = new Cursor(source, tokenize(source, true));
    cursor.clues.set("\\", BACKSLASH_ESCAPES);
    return cursor;
  }
}

/** A table keeps its qualifiers only where another has the same name. */
function draftTables(reading: ParsedScript): Drafts {
  const { tables } = reading.script;
  const shortName = ({ name }: SqlTable): string => name.at(-1)!.toLowerCase();
  const taken = new Set<string>();
  return new Map(
    tables.map((table) => {
      const isShared = tables.some((other) => other !== table && shortName(other) === shortName(table));
      const wanted = fileNameOf(isShared ? table.name.join("_") : table.name.at(-1)!);
      const name = freeName(wanted, (candidate) => taken.has(candidate.toLowerCase()));
      taken.add(name.toLowerCase());
      const draft: DraftTable = { name, columns: fieldsOfColumns(reading, table.columns) };
      for (const sentence of table.unfollowed) addUnfollowed(draft, sentence);
      for (const column of table.untyped)
        addUnfollowed(draft, `The computed column ${column} is left out, as it states no type.`);
      return [table, draft];
    }),
  );
}

function columnsAt({ source }: ParsedScript, { name, columns }: DraftTable, tokens: Token[]): DraftField[] {
  return tokens.map(({ text, offset }) => {
    const column = findNamed(columns, text, (each) => each.name);
    if (column) return column;
    const names = columns.map((each) => each.name);
    throw sqlError(source, offset, `The table ${name} has no column "${text}". ${suggest(text, names)}`);
  });
}

function keysOf(reading: ParsedScript, stated: SqlTable, table: DraftTable): Key[] {
  const counters = table.columns.filter(
    ({ type }, index) => stated.columns[index]!.isCounter && isCountable(type),
  );
  const keys = stated.keys.map(({ columns: tokens, isPrimary, ignoresCase, countsNulls }) => {
    const columns = columnsAt(reading, table, tokens);
    for (const column of isPrimary ? columns : []) {
      column.nullable = false;
      // The stand-in for an unknown type is null only where it may be.
      delete column.values?.nullRatio;
    }
    return { table, columns, ignoresCase, countsNulls };
  });
  return [...counters.map((column) => ({ table, columns: [column] })), ...keys].filter(
    ({ columns }) => columns.length > 0,
  );
}

function linksOf(reading: ParsedScript, stated: SqlTable, drafts: Drafts): Link[] {
  const table = drafts.get(stated)!;
  return stated.foreignKeys.flatMap((foreignKey) => {
    const columns = columnsAt(reading, table, foreignKey.columns);
    const skip = (reason: string): Link[] => {
      for (const column of columns)
        addUnfollowed(column, `It does not follow ${foreignKey.parent.join(".")}: ${reason}.`);
      return [];
    };
    const found = findTable(reading.script, foreignKey.parent);
    if (!found) return skip("that table is not in the source");
    const parent = drafts.get(found)!;
    const primary = found.keys.find(({ isPrimary }) => isPrimary)?.columns ?? [];
    const keys = columnsAt(
      reading,
      parent,
      foreignKey.parentColumns.length > 0 ? foreignKey.parentColumns : primary,
    );
    if (keys.length === 0) return skip("that table has no primary key");
    if (columns.length !== keys.length) return skip("its key has another number of columns");
    return [{ table, columns, parent, keys }];
  });
}

/** The table, and then each field inside a column whose domain has checks, as a table of its own. */
function checkedTables(
  { domainChecks, dialect }: ParsedScript,
  stated: SqlTable,
  table: DraftTable,
): CheckedTable[] {
  const checksOf = (field: DraftField): SqlCheck[] =>
    (domainChecks?.get(field) ?? []).map(({ title, expression }) => ({
      title: `the ${title} of the domain of ${field.name}`,
      expression: renamed(expression, () => field.name),
    }));
  const checks = [...table.columns.flatMap(checksOf), ...stated.checks].map((check) =>
    dialect === "sqlserver" ? { ...check, expression: withSetsInLikes(check.expression) } : check,
  );
  const computed = new Map(
    stated.columns.flatMap((column, index) =>
      column.computed ? [[table.columns[index]!, column.computed]] : [],
    ),
  );
  const inner = [...walkFields(table.columns)].filter(
    ({ field, path }) => path.length > 1 && domainChecks?.has(field),
  );
  return [
    { table, columns: table.columns, checks, computed },
    ...inner.map(({ field }) => ({ table, columns: [field], checks: checksOf(field), computed: new Map() })),
  ];
}

/** The tables that a script creates. Without a dialect, its syntax decides. */
export function draftOfSql(source: SqlText, chosen?: Dialect): Draft {
  const cursor = openCursor(source, chosen);
  const script = parseScript(cursor);
  if (script.tables.length === 0) {
    const message =
      "There is no CREATE TABLE that lists its columns. Give one, as SHOW CREATE TABLE or pg_dump prints it.";
    throw new SpecError([{ file: source.file, message }]);
  }
  return draftOfScript(source, script, cursor, chosen);
}

export function draftOfScript(
  source: SqlText,
  script: Script,
  evidence: DialectEvidence,
  chosen?: Dialect,
): Draft {
  if (chosen !== undefined && !DIALECTS.includes(chosen)) {
    throw new SpecError([{ message: `"${chosen}" is not a dialect. ${suggest(chosen, DIALECTS)}` }]);
  }
  const dialects = chosen ? [chosen] : likeliestDialects(evidence, script, source.file);
  if (evidence.faultOutsideSqlite && dialects[0] !== "sqlite") throw evidence.faultOutsideSqlite;
  const reading = { source, script, dialect: dialects[0]!, domainChecks: new Map() };
  const drafts = draftTables(reading);
  const remarks = chosen ? {} : dialectRemarks(script, dialects, source.file);
  const keys = [...drafts].flatMap(([stated, table]) => keysOf(reading, stated, table));
  const links = script.tables.flatMap((stated) => linksOf(reading, stated, drafts));
  for (const { columns } of drafts.values()) makeGenerable(columns);
  const checked = [...drafts].flatMap(([stated, table]) => checkedTables(reading, stated, table));
  applyConstraints(checked, keys, links, reading.dialect);
  const leftOut = script.leftOut.map((name) => `The table ${name} is left out, as it lists no columns.`);
  return { tables: [...drafts.values()], ...remarks, unfollowed: leftOut };
}
