import { type Document, isNode, parseDocument } from "yaml";
import { isRecord } from "../../schema/written.ts";
import { SpecError } from "../../spec/problems.ts";
import type { Draft } from "../draft.ts";
import { guessSqlType } from "../lifelike/names.ts";
import type { DialectEvidence } from "../sql/choose-dialect.ts";
import type { Dialect } from "../sql/dialects.ts";
import { draftOfScript } from "../sql/draft-sql.ts";
import { isSame, named, partsOf } from "../sql/expression.ts";
import { parseTypeText } from "../sql/parse-type.ts";
import {
  emptyTable,
  findColumn,
  findTable,
  type Script,
  type SqlTable,
  type SqlType,
  typeForeignKeys,
  UNTYPED,
} from "../sql/script.ts";
import { type SqlText, sqlError } from "../sql/tokens.ts";
import { applyRule, type Entry, listOf, rulesOf } from "./dbt-tests.ts";

// A properties file says what CREATE TABLE says, so it is read into the same script.

type Path = (string | number)[];

interface Yaml {
  document: Document;
  root: Entry;
  start: number;
}

interface Reading extends Yaml {
  source: SqlText;
  evidence: DialectEvidence;
}

const WITHOUT_COLUMNS = "List them, or give the tables' CREATE TABLE statements or data files.";

function offsetOf({ document, start }: Reading, path: Path): number {
  const node = document.getIn(path, true);
  return start + (isNode(node) ? (node.range?.[0] ?? 0) : 0);
}

/** The entries of a list that have names, with their paths. */
function entriesAt(parent: Entry, path: Path, key: string): [Entry, Path][] {
  return listOf(parent[key]).flatMap((entry, index): [Entry, Path][] =>
    isRecord(entry) && entry.name !== undefined ? [[entry, [...path, key, index]]] : [],
  );
}

function typeOf(reading: Reading, stated: unknown, path: Path): SqlType {
  const offset = offsetOf(reading, path);
  if (typeof stated !== "string" || stated.trim() === "") {
    return { name: UNTYPED, sizes: [], token: { kind: "word", text: "", key: "", offset } };
  }
  const { type, cursor } = parseTypeText(reading.source, stated, offset);
  for (const [seen, clue] of cursor.clues) reading.evidence.clues.set(seen, clue);
  for (const name of cursor.typeNames) reading.evidence.typeNames.add(name);
  return type;
}

function tableOf(reading: Reading, entry: Entry, path: Path, qualifiers: string[]): SqlTable {
  const table = emptyTable([...qualifiers, String(entry.name)]);
  const columns = entriesAt(entry, path, "columns");
  table.columns = columns.map(([column, at]) => ({
    name: String(column.name),
    type: typeOf(reading, column.data_type, [...at, "data_type"]),
  }));
  for (const [column] of columns)
    for (const rule of rulesOf(column)) applyRule(table, rule, String(column.name));
  for (const rule of rulesOf(entry)) applyRule(table, rule);
  return table;
}

/** A relationship cannot be followed to a column that its parent does not list. */
function dropLooseRelationships(script: Script, table: SqlTable): void {
  table.foreignKeys = table.foreignKeys.filter(({ parent, parentColumns }) => {
    const parentTable = findTable(script, parent);
    const missing = parentTable && parentColumns.find(({ text }) => !findColumn(parentTable, text));
    if (missing)
      table.unfollowed.push(
        `Its values do not follow ${parent.join(".")}.${missing.text}, which is not listed.`,
      );
    return !missing;
  });
}

/** By the values that its tests name, and else by its name. */
function guessType(table: SqlTable, column: string): Pick<SqlType, "name" | "sizes"> {
  const values = table.checks
    .flatMap(({ expression }) => partsOf(expression))
    .flatMap((part) =>
      part.kind === "call" && part.operands[0] && isSame(part.operands[0], named(column))
        ? part.operands
        : [],
    )
    .flatMap((operand) => (operand.kind === "value" ? operand.text : []));
  if (values.length === 0) return guessSqlType(column);
  const areAll = (form: RegExp): boolean => values.every((value) => form.test(value));
  if (areAll(/^-?(0|[1-9]\d*)$/)) return { name: "bigint", sizes: [] };
  return { name: areAll(/^-?(0|[1-9]\d*)(\.\d+)?$/) ? "double" : "string", sizes: [] };
}

function typeTheRest(table: SqlTable): void {
  for (const column of table.columns.filter(({ type }) => type.name === UNTYPED)) {
    const { name, sizes } = guessType(table, column.name);
    column.type = { ...column.type, name, sizes, isGuessed: true };
    const written = sizes.length > 0 ? `${name}(${sizes})` : name;
    column.unfollowed = [`It has no data_type, so ${written} is assumed.`];
  }
}

/** Both ends of a relationship get the type that is guessed for the parent's key. */
function guessTypes(script: Script): void {
  typeForeignKeys(script);
  const children = script.tables.flatMap((table) =>
    table.foreignKeys.flatMap(({ columns: [child], parent, parentColumns: [key] }) => {
      const [own, other] = [findColumn(table, child?.text), findColumn(findTable(script, parent), key?.text)];
      return own?.type.name === UNTYPED && other ? [{ own, other }] : [];
    }),
  );
  for (const table of script.tables) typeTheRest(table);
  for (const { own, other } of children)
    Object.assign(own, { type: other.type, unfollowed: other.unfollowed });
}

/** The YAML of one file, which lies in `source` from `start` to `end`. */
export function readYaml(source: SqlText, start = 0, end?: number): Yaml {
  const text = source.text.slice(start, end);
  const document = parseDocument(text, { merge: true, prettyErrors: false, intAsBigInt: true });
  const [error] = document.errors;
  if (error) throw sqlError(source, start + error.pos[0], `This is not YAML: ${error.message}.`);
  try {
    return { document, start, root: Object(document.toJS({ maxAliasCount: 10_000 })) };
  } catch (error) {
    // An alias has no anchor, or there are so many that they would fill the memory.
    throw sqlError(source, start, `This is not YAML: ${(error as Error).message}.`);
  }
}

function builtTables(reading: Reading): SqlTable[] {
  return ["models", "seeds", "snapshots"]
    .flatMap((key) => entriesAt(reading.root, [], key))
    .map(([entry, path]) => tableOf(reading, entry, path, []));
}

function sourceTables(reading: Reading): SqlTable[] {
  return entriesAt(reading.root, [], "sources").flatMap(([group, at]) =>
    entriesAt(group, at, "tables").map(([entry, path]) =>
      tableOf(reading, entry, path, [String(group.name)]),
    ),
  );
}

/** Gives nothing if no table lists its columns. */
function draftOfTables(source: SqlText, tablesOf: (reading: Reading) => SqlTable[], dialect?: Dialect) {
  const evidence = { clues: new Map(), typeNames: new Set<string>() };
  const parts = source.parts ?? [{ start: 0, end: source.text.length }];
  const tables = parts.flatMap(({ start, end }) =>
    tablesOf({ ...readYaml(source, start, end), source, evidence }),
  );
  const script: Script = {
    tables: tables.filter(({ columns }) => columns.length > 0),
    types: new Map(),
    leftOut: tables.filter(({ columns }) => columns.length === 0).map(({ name }) => name.join(".")),
  };
  if (script.tables.length === 0) return undefined;
  for (const table of script.tables) dropLooseRelationships(script, table);
  guessTypes(script);
  return draftOfScript(source, script, evidence, dialect);
}

/** The models, seeds, snapshots and sources of a dbt properties file. */
export function draftOfDbt(source: SqlText, dialect?: Dialect): Draft {
  const draft = draftOfTables(
    source,
    (reading) => [...builtTables(reading), ...sourceTables(reading)],
    dialect,
  );
  if (draft) return draft;
  throw sqlError(source, 0, `No model, seed, snapshot or source here lists its columns. ${WITHOUT_COLUMNS}`);
}

/** The sources in all properties files of a project. dbt makes the other tables from those. */
export function draftOfDbtSources(source: SqlText, dialect?: Dialect): Draft {
  const draft = draftOfTables(source, sourceTables, dialect);
  if (draft) return draft;
  const message = `No source of this dbt project lists its columns. ${WITHOUT_COLUMNS}`;
  throw new SpecError([{ file: source.file, message }]);
}
