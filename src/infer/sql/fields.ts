import { suggest } from "../../base/suggest.ts";
import { STRING } from "../../schema/types.ts";
import { MOST_DEPTH, MOST_FIELDS } from "../../spec/limits.ts";
import { addUnfollowed, type DraftField, enumOf } from "../draft.ts";
import type { Dialect } from "./dialects.ts";
import { type Leaf, leafOf } from "./leaf-types.ts";
import type { Script, SqlCheck, SqlColumn, SqlType } from "./script.ts";
import { type SqlText, sqlError } from "./tokens.ts";
import { meaningIn, TYPE_NAMES } from "./type-names.ts";

export interface ParsedScript {
  source: SqlText;
  script: Script;
  dialect: Dialect;
  /** Filled as the fields are made, at any depth. */
  domainChecks?: Map<DraftField, SqlCheck[]>;
}

interface Walk extends ParsedScript {
  /** A type that is used twice in another, and that twice in a third, soon makes very many. */
  stepCount: number;
}

/** A constraint with a slip in its first word reads like a column of an unknown type. */
const CONSTRAINT_WORDS = ["CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "INDEX"];
const NESTED_ENTRIES = 2;
/** A VARRAY that holds fewer than a list has by default needs a bound. */
const USUAL_MOST_ENTRIES = 5;

function nestedOf(walk: Walk, { name, members = [], sizes }: SqlType, path: string[]): Leaf {
  const child = (index: number, childName: string): DraftField =>
    fieldOf(walk, { ...members[index]!, name: childName }, path);
  if (name === "array") {
    // PostgreSQL does not enforce an array's size. ClickHouse shows a Nested as dotted arrays, which must be equally long.
    const isNestedPart = walk.dialect === "clickhouse" && path.length === 1 && path[0]!.includes(".");
    const length = walk.dialect === "duckdb" ? sizes[0] : isNestedPart ? NESTED_ENTRIES : undefined;
    const isShort = walk.dialect === "oracle" && sizes[0]! < USUAL_MOST_ENTRIES;
    const values = isShort ? { length: { max: sizes[0] } } : length === undefined ? undefined : { length };
    return { type: { kind: "list", element: child(0, "element") }, values };
  }
  if (name === "map") {
    return { type: { kind: "map", key: { ...child(0, "key"), nullable: false }, value: child(1, "value") } };
  }
  const fields = members.map((member, index) => child(index, member.name || `field${index}`));
  const unfollowed = name.startsWith("union")
    ? [`In place of ${name.toUpperCase()}: a field for each branch.`]
    : [];
  return { type: { kind: "struct", fields }, unfollowed };
}

/** Follows CREATE TYPE and CREATE DOMAIN. */
function resolve(walk: Walk, column: SqlColumn): SqlColumn {
  const { types } = walk.script;
  let { type, isRequired, checks = [] } = column;
  for (const seen = new Set<string>(); types.has(type.name) && !seen.has(type.name); ) {
    seen.add(type.name);
    const named = types.get(type.name)!;
    type = named.type;
    isRequired ||= named.isRequired;
    checks = [...checks, ...(named.checks ?? [])];
  }
  return { ...column, type, isRequired, checks };
}

function meaningOf(walk: Walk, type: SqlType, path: string[], isNullable: boolean): Leaf {
  const fail = (message: string) => sqlError(walk.source, type.token.offset, message, path.join("."));
  if (path.length > MOST_DEPTH) throw fail(`The type nests over ${MOST_DEPTH} deep. Flatten it.`);
  if (++walk.stepCount > MOST_FIELDS) throw fail(`There are over ${MOST_FIELDS} fields. Split the table.`);

  // One member is a valid value of MySQL's SET.
  if (type.symbols && type.name === "set") return { ...enumOf(type.symbols), type: STRING };
  if (type.symbols) return enumOf(type.symbols);
  if (type.members) return nestedOf(walk, type, path);
  const known = meaningIn(walk.dialect, type.name);
  if (!known) {
    // Another script may define it. One with its schema or in quotes, as tools write it, is never a slip.
    const guess = suggest(type.name, [...TYPE_NAMES, ...walk.script.types.keys()]);
    const keyword = suggest(path.at(-1)!, CONSTRAINT_WORDS);
    if (keyword.startsWith("Did") && !type.isQualified)
      throw fail(`This is no column or constraint. ${keyword}`);
    const remedy = guess.startsWith("Did")
      ? `${guess} If not, add its CREATE TYPE.`
      : "Add its CREATE TYPE, or write another in its place.";
    if (!type.isQualified && type.token.kind !== "quoted")
      throw fail(`"${type.name}" is not a type that infer knows. ${remedy}`);
    const unfollowed = [
      `In place of ${type.name.toUpperCase()}, which infer does not know. It is null where it may be.`,
    ];
    return { type: STRING, values: { pattern: "1###", ...(isNullable && { nullRatio: 1 }) }, unfollowed };
  }
  const [size = 1] = type.sizes;
  if (size < (known.meaning.startsWith("DECIMAL") ? 1 : 0))
    throw fail(`The size ${size} is too small. Raise it.`);
  return leafOf(known, type, walk.dialect);
}

function fieldOf(walk: Walk, column: SqlColumn, parents: string[]): DraftField {
  const { name, type, isRequired, checks = [] } = resolve(walk, column);
  const takesNull = walk.dialect !== "clickhouse" || Boolean(type.isNullable || column.isNullable);
  const nullable = takesNull && !isRequired;
  const field = { name, nullable, ...meaningOf(walk, type, [...parents, name], nullable) };
  for (const sentence of column.unfollowed ?? []) addUnfollowed(field, sentence);
  if (checks.length > 0) walk.domainChecks?.set(field, checks);
  return field;
}

export function fieldsOfColumns(reading: ParsedScript, columns: SqlColumn[]): DraftField[] {
  const walk = { ...reading, stepCount: 0 };
  return columns.map((column) => fieldOf(walk, column, []));
}
