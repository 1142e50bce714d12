import { type Node, type ParseError, parseTree } from "jsonc-parser";
import { widthOf } from "../../schema/layout.ts";
import { parseDecimal, unscaled } from "../../schema/literal-number.ts";
import { childrenOf } from "../../schema/traverse.ts";
import { MOST_DECIMAL_DIGITS } from "../../schema/type-syntax.ts";
import {
  type DataType,
  DOUBLE,
  type Field,
  isInstant,
  isNested,
  isNumber,
  isText,
  STRING,
} from "../../schema/types.ts";
import { isQuotedInError, statesZone } from "../../text/faithful.ts";
import { losesDigits } from "../../text/parse-leaf.ts";
import { matchFields, NO_PLACE } from "./match-fields.ts";
import { isBytes, parsedAs, type Value } from "./values.ts";

// Reads text one value at a time, for a column in which some value is not of the expected type. Each value gets
// the type that its text shows, so that a loss can name the change.

const NULL: Value = { type: { kind: "null" }, literal: null };
const BOOLEAN: DataType = { kind: "boolean" };
/** Nanoseconds reach only from 1677 to 2262. */
const UNITS = ["us", "ns"] as const;
const BOOLEAN_LETTERS = new Map(Object.entries({ 1: true, t: true, T: true, 0: false, f: false, F: false }));
const ESCAPED_HEX = /^\\x(?=[\da-f]*$)/i;

/** The text of one cell. */
interface Cell extends Pick<Field, "keepsDigits"> {
  text: string;
}

/** The expected type first, with the zone that the text has, and then those that hold more. */
function readingsOf(type: DataType, text: string): DataType[] {
  if (!isInstant(type) && type.kind !== "time") return [type];
  // A time of day is written without its zone.
  const utc = statesZone(text) || (type.kind === "time" && type.utc);
  const kind = type.kind === "time" ? "time" : "timestamp";
  return ["utc" in type ? { ...type, utc } : type, ...UNITS.map((unit): DataType => ({ kind, unit, utc }))];
}

function firstReading(types: DataType[], text: string): Value | undefined {
  for (const type of types) {
    const literal = parsedAs(type, isBytes(type) ? text.replace(ESCAPED_HEX, "") : text);
    if (literal !== undefined) return { type, literal };
  }
  return undefined;
}

/** With every digit. */
function readNumber(source: string): Value | undefined {
  const decimal = parseDecimal(source);
  if (!decimal || Math.abs(decimal.exponent) > MOST_DECIMAL_DIGITS) return undefined;
  const scale = Math.max(-decimal.exponent, 0);
  const type: DataType = { kind: "decimal", precision: MOST_DECIMAL_DIGITS, scale };
  return { type, literal: unscaled(decimal, scale)!, source };
}

/** For text that has no kind of its own: a field of CSV, or the name in a JSON object. */
function readPlain(type: DataType, text: string, { keepsDigits }: Cell): Value {
  const plain = { type: STRING, literal: text };
  if (isText(type) || isNested(type)) return plain;
  if (keepsDigits && losesDigits(type, text)) return plain;
  if (type.kind === "boolean" && BOOLEAN_LETTERS.has(text))
    return { type, literal: BOOLEAN_LETTERS.get(text)! };
  return (
    firstReading(readingsOf(type, text), text) ?? (isBytes(type) ? undefined : readNumber(text)) ?? plain
  );
}

function readString(type: DataType, text: string): Value {
  const isValue = !isText(type) && !isNested(type) && !isQuotedInError(type, text);
  return (isValue && firstReading(readingsOf(type, text), text)) || { type: STRING, literal: text };
}

/** A number, a boolean, or a word such as NaN. */
function readWord(type: DataType, source: string, { keepsDigits }: Cell): Value {
  const fits = isNumber(type) && !(keepsDigits && losesDigits(type, source));
  const stated = fits ? firstReading([type], source) : undefined;
  const value = stated ?? readNumber(source) ?? firstReading([BOOLEAN, DOUBLE], source);
  // Only a number past every type's range is left, and it equals none.
  return value ?? { type: NULL.type, literal: 0n, source };
}

function fieldOf(name: string, { type }: Value): Field {
  return { name, type, nullable: true };
}

function nested(type: DataType, parts: Value[], source?: string): Value {
  return { type, literal: parts.map(({ literal }) => literal), parts, source };
}

function structOf(names: string[], parts: Value[], source?: string): Value {
  const fields = names.map((name, place) => fieldOf(name, parts[place]!));
  return nested({ kind: "struct", fields }, parts, source);
}

function mapOf(entries: Value[][], source: string): Value {
  const parts = entries.map((entry) => structOf(["key", "value"], entry));
  return nested({ kind: "map", key: fieldOf("key", NULL), value: fieldOf("value", NULL) }, parts, source);
}

/** The values of an object's members in the order of `fields`, unless it has any other. A missing one is null. */
function readMembers(fields: Field[], { children = [] }: Node, cell: Cell): Value[] | undefined {
  const members = children.map((member) => member.children as [Node, Node]);
  const places = matchFields(
    members.map(([name]) => fieldOf(name.value, NULL)),
    fields,
  );
  if (places.filter((place) => place !== NO_PLACE).length < members.length) return undefined;
  return places.map((place, index) =>
    place === NO_PLACE ? NULL : readNode(fields[index]!.type, members[place]![1], cell),
  );
}

/** An entry of a map that is written as an array: `[key, value]`, or an object of the two. */
function readEntry(fields: Field[], node: Node, cell: Cell): Value[] | undefined {
  if (node.type === "object") return readMembers(fields, node, cell);
  const isPair = node.type === "array" && node.children!.length === 2;
  return isPair ? fields.map(({ type }, place) => readNode(type, node.children![place]!, cell)) : undefined;
}

function readArray(type: DataType, { children = [] }: Node, cell: Cell, source: string): Value {
  const entries =
    type.kind === "map" ? children.map((child) => readEntry(childrenOf(type), child, cell)) : undefined;
  if (entries?.every((entry) => entry !== undefined)) return mapOf(entries, source);
  const items = children.map((child) =>
    readNode(type.kind === "list" ? type.element.type : STRING, child, cell),
  );
  return nested({ kind: "list", element: fieldOf("element", NULL) }, items, source);
}

function readObject(type: DataType, node: Node, cell: Cell, source: string): Value {
  const fields = type.kind === "struct" ? readMembers(type.fields, node, cell) : undefined;
  if (fields)
    return structOf(
      childrenOf(type).map(({ name }) => name),
      fields,
      source,
    );
  const [key, value] = type.kind === "map" ? [type.key.type, type.value.type] : [STRING, STRING];
  const members = node.children!.map((member) => member.children as [Node, Node]);
  return mapOf(
    members.map(([name, content]) => [readPlain(key, name.value, cell), readNode(value, content, cell)]),
    source,
  );
}

function readNode(type: DataType, node: Node, cell: Cell): Value {
  if (node.type === "null") return NULL;
  const source = cell.text.slice(node.offset, node.offset + node.length);
  if (type.kind === "variant") return readPlain(type, source, cell);
  if (node.type === "string") return readString(type, node.value);
  if (type.kind === "json") return { type, literal: source };
  if (node.type === "array") return readArray(type, node, cell, source);
  return node.type === "object" ? readObject(type, node, cell, source) : readWord(type, source, cell);
}

function readJson(type: DataType, cell: Cell): Value | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(cell.text, errors, { disallowComments: true });
  return root && errors.length === 0 ? readNode(type, root, cell) : undefined;
}

/** The text is valid JSON, or a word such as NaN. */
export function readJsonValue(type: DataType, cell: Cell): Value {
  const { text } = cell;
  if (text.startsWith('"') && type.kind !== "variant") return readString(type, JSON.parse(text));
  return readJson(type, cell) ?? readWord(type, text, cell);
}

export function readCsvField(type: DataType, cell: Cell): Value {
  const { text } = cell;
  // Programs that quote every field write a missing value as "".
  if (text === "" && (isNested(type) || widthOf(type) !== undefined)) return NULL;
  return (isNested(type) && text !== "null" && readJson(type, cell)) || readPlain(type, text, cell);
}
