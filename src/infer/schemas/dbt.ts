import { type Document, isNode, parseDocument } from "yaml";
import { isRecord } from "../../schema/written.ts";
import type { Draft } from "../draft.ts";
import type { Evidence } from "../sql/choose-dialect.ts";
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

interface Reading {
  source: SqlText;
  document: Document;
  evidence: Evidence;
}

function offsetOf({ document }: Reading, path: Path): number {
  const node = document.getIn(path, true);
  return isNode(node) ? (node.range?.[0] ?? 0) : 0;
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

function typeTheRest(table: SqlTable): void {
  for (const column of table.columns.filter(({ type }) => type.name === UNTYPED)) {
    const values = table.checks
      .flatMap(({ expression }) => partsOf(expression))
      .flatMap((part) =>
        part.kind === "call" && part.operands[0] && isSame(part.operands[0], named(column.name))
          ? part.operands
          : [],
      )
      .flatMap((operand) => (operand.kind === "value" ? operand.text : []));
    const areAll = (form: RegExp): boolean => values.length > 0 && values.every((value) => form.test(value));
    const name = areAll(/^-?(0|[1-9]\d*)$/)
      ? "bigint"
      : areAll(/^-?(0|[1-9]\d*)(\.\d+)?$/)
        ? "double"
        : "string";
    column.type = { ...column.type, name };
    column.unfollowed = [`It has no data_type, so ${name} is assumed.`];
  }
}

/** The models, seeds, snapshots and sources of a dbt properties file. */
export function draftOfDbt(source: SqlText, dialect?: Dialect): Draft {
  const document = parseDocument(source.text, { merge: true, prettyErrors: false, intAsBigInt: true });
  const [error] = document.errors;
  if (error) throw sqlError(source, error.pos[0], `This is not YAML: ${error.message}.`);
  const root: Entry = Object(contentOf(source, document));
  const reading = { source, document, evidence: { clues: new Map(), typeNames: new Set<string>() } };
  const built = ["models", "seeds", "snapshots"].flatMap((key) => entriesAt(root, [], key));
  const tables = [
    ...built.map(([entry, path]) => tableOf(reading, entry, path, [])),
    ...entriesAt(root, [], "sources").flatMap(([group, at]) =>
      entriesAt(group, at, "tables").map(([entry, path]) =>
        tableOf(reading, entry, path, [String(group.name)]),
      ),
    ),
  ];
  const script: Script = {
    tables: tables.filter(({ columns }) => columns.length > 0),
    types: new Map(),
    leftOut: tables.filter(({ columns }) => columns.length === 0).map(({ name }) => name.join(".")),
  };
  if (script.tables.length === 0)
    throw sqlError(source, 0, "No model, seed, snapshot or source here lists its columns.");
  for (const table of script.tables) dropLooseRelationships(script, table);
  typeForeignKeys(script);
  for (const table of script.tables) typeTheRest(table);
  return draftOfScript(source, script, reading.evidence, dialect);
}

/** Fails on an alias without an anchor, or on so many that they would fill the memory. */
function contentOf(source: SqlText, document: Document): unknown {
  try {
    return document.toJS({ maxAliasCount: 10_000 });
  } catch (error) {
    throw sqlError(source, 0, `This is not YAML: ${(error as Error).message}.`);
  }
}
