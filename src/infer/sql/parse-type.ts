import { MOST_DEPTH } from "../../spec/limits.ts";
import { Cursor } from "./cursor.ts";
import { allBut, type Clue, HADOOP } from "./dialects.ts";
import type { SqlColumn, SqlType } from "./script.ts";
import { type SqlText, tokenize } from "./tokens.ts";
import { ENUM_NAMES, NESTED_NAMES, TYPE_NAMES, WRAPPER_NAMES } from "./type-names.ts";

const LONG_NAMES = [
  ...["DOUBLE PRECISION", "CHARACTER VARYING", "CHAR VARYING", "BIT VARYING", "BINARY VARYING"],
  ...["NATIONAL CHAR", "NATIONAL VARCHAR", "LONG RAW", "VARYING CHARACTER", "NATIVE CHARACTER"],
];
const ZONES = ["WITH TIME ZONE", "WITHOUT TIME ZONE", "WITH LOCAL TIME ZONE"];
const INTERVAL_WORDS = ["YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "TO"];
/** Their brackets hold no sizes, as in `geometry(Point, 4326)` and `DateTime('UTC')`. */
const UNSIZED = /^(geometry|geography|xml|json|variant|dynamic|object|aggregatefunction)$/;
/** Oracle's `NUMBER(*,0)`. */
const ANY_PRECISION = 38;
const MEMBER_COUNTS = new Map([
  ["array", 1],
  ["map", 2],
]);
/** By the name and the bracket that follows it. */
const NESTED_CLUES: Record<string, Clue> = {
  "array<": [...HADOOP, "bigquery"],
  "struct<": [...HADOOP, "bigquery"],
  "map<": HADOOP,
  "uniontype<": ["hive"],
  "array(": ["trino", "snowflake", "clickhouse"],
  "map(": ["trino", "duckdb", "snowflake", "clickhouse"],
  "row(": ["trino"],
  "struct(": ["duckdb"],
  "union(": ["duckdb"],
  "object(": ["snowflake"],
  "tuple(": ["clickhouse"],
  "nested(": ["clickhouse"],
};
const CLICKHOUSE_SPELLING = /^(U?Int|Float)\d+$/;

function readSize(cursor: Cursor): number[] {
  // A time zone, and the type of the elements of Snowflake's vector.
  if (cursor.peek().kind === "string" || cursor.at("FLOAT ,", "INT ,")) {
    cursor.take();
    return [];
  }
  if (cursor.skip("*")) return [ANY_PRECISION];
  if (cursor.skip("MAX")) {
    cursor.clues.set("MAX", ["sqlserver", "redshift"]);
    return [Infinity];
  }
  const sign = cursor.skip("-") ? -1 : 1;
  if (!/^\d{1,15}$/.test(cursor.peek().key)) throw cursor.unexpected("a number");
  const size = sign * Number(cursor.take().key);
  if (cursor.skip("BYTE", "CHAR")) cursor.clues.set("BYTE", ["oracle"]);
  return [size];
}

function readSizes(cursor: Cursor, name: string): number[] {
  if (!cursor.at("(")) return [];
  const isSized = TYPE_NAMES.has(name) ? !UNSIZED.test(name) : /^\d+$/.test(cursor.peek(1).key);
  if (!isSized) {
    cursor.pass();
    return [];
  }
  const token = cursor.peek(1);
  const sizes = cursor.list("(", ")", () => readSize(cursor)).flat();
  if (sizes.includes(Infinity) && !/var/.test(name)) throw cursor.fail("This type needs a number.", token);
  return sizes;
}

/** The fields of Trino's rows and ClickHouse's tuples may have no names. */
function startsWithType(cursor: Cursor): boolean {
  const zonedTypes = ZONES.flatMap((zone) => [`TIME ${zone}`, `TIMESTAMP ${zone}`]);
  return [",", ")", "(", "<"].includes(cursor.peek(1).key) || cursor.at(...LONG_NAMES, ...zonedTypes);
}

function readMember(cursor: Cursor, parent: string, depth: number): SqlColumn {
  const isNamed =
    parent === "struct" || (!MEMBER_COUNTS.has(parent) && parent !== "uniontype" && !startsWithType(cursor));
  const name = isNamed ? cursor.name("a field's name").text : "";
  if (isNamed) cursor.skip(":");
  const member: SqlColumn = { name, type: parseSqlType(cursor, depth + 1) };
  for (;;) {
    if (cursor.skip("NOT NULL")) member.isRequired = true;
    else if (cursor.skip("COMMENT", "COLLATE", "OPTIONS")) cursor.pass();
    else return member;
  }
}

export function arrayOf(type: SqlType, sizes: number[] = []): SqlType {
  return { name: "array", sizes, members: [{ name: "", type }], token: type.token };
}

function readNested(cursor: Cursor, type: SqlType, depth: number): SqlType {
  const { name } = type;
  const [opener, closer] = cursor.at("(") ? ["(", ")"] : ["<", ">"];
  cursor.clues.set(name + opener, NESTED_CLUES[name + opener] ?? []);
  const members = cursor.list(opener, closer, () => readMember(cursor, name, depth));
  const count = MEMBER_COUNTS.get(name) ?? members.length;
  if (name === "nested") return arrayOf({ ...type, members });
  if (members.length === count) return { ...type, members };
  const example = name === "map" ? "two types, as in MAP<STRING, INT>" : "one type, as in ARRAY<INT>";
  throw cursor.fail(`${name.toUpperCase()} takes ${example}.`, type.token);
}

/** ClickHouse's `Nullable(T)`, and those that only say how a type is stored. The type comes last. */
function readWrapped(cursor: Cursor, name: string, depth: number): SqlType {
  cursor.clues.set(name, ["clickhouse"]);
  cursor.expect("(");
  if (name === "simpleaggregatefunction") {
    cursor.passEntry();
    cursor.expect(",");
  }
  const type = parseSqlType(cursor, depth + 1);
  cursor.expect(")");
  return name === "nullable" ? { ...type, isNullable: true } : type;
}

/** ClickHouse numbers them, as in `('a' = 1)`. */
export function readSymbols(cursor: Cursor): string[] {
  return cursor.list("(", ")", () => {
    if (cursor.peek().kind !== "string" && cursor.peek().kind !== "quoted")
      throw cursor.unexpected("a string");
    const { text } = cursor.take();
    if (cursor.at("=")) cursor.passEntry();
    return text;
  });
}

function readLeaf(cursor: Cursor, type: SqlType): SqlType {
  if (type.name === "interval") while (cursor.skip(...INTERVAL_WORDS)) readSizes(cursor, type.name);
  type.sizes = readSizes(cursor, type.name);
  if (type.name === "time" || type.name === "timestamp") {
    if (type.sizes.length > 0) cursor.clues.set("precision", allBut(...HADOOP, "bigquery"));
    const zone = cursor.skip(...ZONES);
    if (zone) type.name += ` ${zone.toLowerCase()}`;
  }
  if (type.name === "varchar" && type.sizes.length === 0) {
    cursor.clues.set("VARCHAR", allBut(...HADOOP, "mysql", "sqlserver", "oracle", "bigquery"));
  }
  if (/int/.test(type.name) && type.sizes.length > 0) cursor.clues.set("width", ["mysql", "sqlite"]);
  if (CLICKHOUSE_SPELLING.test(type.token.text)) cursor.clues.set("Int", ["clickhouse"]);
  while (cursor.at("UNSIGNED", "ZEROFILL", "SIGNED")) {
    type.isUnsigned ||= !cursor.at("SIGNED");
    cursor.clues.set(cursor.take().key, ["mysql", "sqlite"]);
  }
  cursor.typeNames.add(type.name);
  return type;
}

function readBase(cursor: Cursor, depth: number): SqlType {
  const token = cursor.peek();
  const isQualified = cursor.peek(1).key === ".";
  const name = (cursor.skip(...LONG_NAMES) ?? cursor.qualifiedName("a type").at(-1)!).toLowerCase();
  const type: SqlType = { name, sizes: [], token, isQualified };
  const hasTypes = cursor.at("(", "<") && cursor.peek(1).kind !== "string";
  if (hasTypes && NESTED_NAMES.includes(name)) return readNested(cursor, type, depth);
  if (hasTypes && WRAPPER_NAMES.includes(name)) return readWrapped(cursor, name, depth);
  if (cursor.at("(") && ENUM_NAMES.includes(name)) {
    cursor.clues.set(name, name === "set" ? ["mysql"] : ["mysql", "duckdb", "clickhouse"]);
    return { ...type, symbols: readSymbols(cursor) };
  }
  if (name === "range" && cursor.skip("<")) {
    const end = parseSqlType(cursor, depth + 1);
    cursor.expect(">");
    cursor.clues.set(name, ["bigquery"]);
    return { ...type, members: ["start", "end"].map((part) => ({ name: part, type: end })) };
  }
  return readLeaf(cursor, type);
}

export function parseSqlType(cursor: Cursor, depth = 1): SqlType {
  if (depth > MOST_DEPTH) throw cursor.fail(`The type nests over ${MOST_DEPTH} deep. Flatten it.`);
  let type = readBase(cursor, depth);
  // INT[], INT[3][3] and INT ARRAY[3].
  for (let level = depth; level < MOST_DEPTH && (cursor.skip("ARRAY") || cursor.at("[")); level++) {
    cursor.clues.set("[]", ["postgresql", "duckdb"]);
    type = arrayOf(type, cursor.at("[") ? cursor.list("[", "]", () => readSize(cursor)).flat() : []);
  }
  return type;
}

/** A type that stands at `offset` in a source that is not SQL, and the cursor that holds its clues. */
export function parseTypeText(
  source: SqlText,
  text: string,
  offset: number,
): { type: SqlType; cursor: Cursor } {
  const tokens = tokenize({ text }, false).map((token) => ({ ...token, offset: token.offset + offset }));
  const cursor = new Cursor(source, tokens);
  const type = parseSqlType(cursor);
  if (cursor.skip("COLLATE")) cursor.passEntry();
  if (!cursor.atEnd) throw cursor.unexpected("the end of the type");
  return { type, cursor };
}
