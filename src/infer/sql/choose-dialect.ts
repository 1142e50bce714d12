import { badOption } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { rangeOf } from "../../schema/literal-primitive.ts";
import { typeName } from "../../schema/type-syntax.ts";
import type { DataType } from "../../schema/types.ts";
import type { Draft } from "../draft.ts";
import type { Cursor } from "./cursor.ts";
import { DIALECT_TITLES, DIALECTS, type Dialect, OTHER_NAMES } from "./dialects.ts";
import { leafOf } from "./leaf-types.ts";
import type { Script, SqlColumn, SqlType } from "./script.ts";
import { dialectsWithType, meaningIn } from "./type-names.ts";

export type DialectEvidence = Pick<Cursor, "clues" | "typeNames" | "faultOutsideSqlite">;

/** Systems take each other's names of types more readily than each other's syntax. */
const SYNTAX_WEIGHT = 3;

/** Projects that serve several databases keep files such as `schema.sqlite.sql` or `mssql/tables.sql`. */
function isNamedAfter(file: string, dialect: Dialect): boolean {
  const names = [dialect, ...(OTHER_NAMES[dialect] ?? [])].join("|");
  const fileAndFolder = file.split(/[\\/]/).slice(-2).join("/");
  return new RegExp(`(?<![a-z])(${names})(?![a-z])`, "i").test(fileAndFolder);
}

/** The dialects that the most clues point to, the preferred one first. Among equals, the file's name may decide. */
export function likeliestDialects(
  { clues, typeNames }: DialectEvidence,
  { types }: Script,
  file = "",
): Dialect[] {
  const typeClues = [...typeNames].filter((name) => !types.has(name)).map(dialectsWithType);
  const scores = DIALECTS.map(
    (dialect) =>
      SYNTAX_WEIGHT * [...clues.values()].filter((clue) => clue.includes(dialect)).length +
      typeClues.filter((clue) => clue.includes(dialect)).length,
  );
  const likeliest = DIALECTS.filter((_, index) => scores[index] === Math.max(...scores));
  const named = DIALECTS.filter((dialect) => isNamedAfter(file, dialect));
  return named.length === 1 && likeliest.includes(named[0]!) ? named : likeliest;
}

function leafTypesOf({ type }: Pick<SqlColumn, "type">): SqlType[] {
  return type.members ? type.members.flatMap(leafTypesOf) : [type];
}

/** Several systems have only wide integers, and an INT that is read as 32 bits suits them too. */
function suits(assumed: DataType, other: DataType): boolean {
  if (assumed.kind !== "int" || (other.kind !== "int" && other.kind !== "decimal")) {
    return typeName(assumed) === typeName(other);
  }
  const [inner, outer] = [rangeOf(assumed), rangeOf(other)];
  return outer.min <= inner.min && inner.max <= outer.max;
}

/** The first type whose meaning depends on which of these dialects it is, with its meanings. */
function describeDoubt(script: Script, dialects: Dialect[]): string | undefined {
  const columns = [...script.tables.flatMap((table) => table.columns), ...script.types.values()];
  const stated = columns.flatMap(leafTypesOf).filter(({ isGuessed }) => !isGuessed);
  const types = new Map(stated.map((type) => [`${type.name}(${type.sizes})`, type]));
  for (const type of types.values()) {
    if (script.types.has(type.name) || !meaningIn(dialects[0]!, type.name)) continue;
    const meanings = dialects.map(
      (each) => leafOf(meaningIn(each, type.name) ?? { meaning: "string" }, type, each).type,
    );
    if (meanings.every((meaning) => suits(meanings[0]!, meaning))) continue;
    const names = meanings.map(typeName);
    const readings = [...new Set(names)].map(
      (name) => `${name} in ${dialects.filter((_, index) => names[index] === name).join(", ")}`,
    );
    return `${type.name.toUpperCase()} is ${readings.join("; ")}`;
  }
  return undefined;
}

/**
 * What to say of a dialect that was told from the syntax. Where a type depends on a guess, the user must choose,
 * unless the text is plain SQL that PostgreSQL takes, whose types have the standard's meanings.
 */
export function dialectRemarks(script: Script, dialects: Dialect[], file = "The SQL"): Omit<Draft, "tables"> {
  const [first, ...others] = dialects;
  const reading = `Types are read as in ${DIALECT_TITLES[first!]}`;
  if (others.length === 0) return { notes: [`${reading}, whose syntax this is. --dialect chooses another.`] };
  const doubt = describeDoubt(script, dialects);
  const request = `${file} fits several dialects, and ${doubt}. Say which with ${option("dialect")}.`;
  if (doubt && first !== "postgresql") throw badOption(request, "dialect");
  return {
    notes: [`${reading}. That is assumed, as the syntax fits others too. --dialect chooses.`],
    warnings: doubt ? [`${reading}. ${request}`] : [],
  };
}
