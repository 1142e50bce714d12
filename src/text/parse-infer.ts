import { DictionaryBuilder } from "../batch/dictionary.ts";
import { ALL_VALID, type BytesVector, countValid } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { MOST_DEPTH } from "../schema/type-syntax.ts";
import { type DataType, type Field, INT64, type PrimitiveType, STRING } from "../schema/types.ts";
import { jsonKindsOf, splitEntries, splitMembers } from "./parse-json.ts";
import { holdsAll, inferringRuleOf, type TextColumn } from "./parse-leaf.ts";
import {
  bytesOfPieces,
  eachPiece,
  type Pieces,
  TextError,
  textOf,
  validityOfPieces,
} from "./parse-pieces.ts";

// A column gets the first type that its whole sample parses as, so inference and parsing cannot disagree.

const JSON_TEXT = { kind: "json" } as const;
const DECIMAL_PRECISIONS = [38, 76];
const WORD_TYPES: PrimitiveType[] = [
  { kind: "boolean" },
  INT64,
  ...DECIMAL_PRECISIONS.map((precision) => ({ kind: "decimal", precision, scale: 0 }) as const),
  { kind: "float", bits: 64 },
];
const STRING_TYPES: PrimitiveType[] = [
  { kind: "date" },
  { kind: "uuid" },
  ...(["us", "ns"] as const).flatMap((unit): PrimitiveType[] => [
    { kind: "timestamp", unit, utc: false },
    { kind: "timestamp", unit, utc: true },
    { kind: "time", unit, utc: false },
  ]),
];
const PLAIN_DECIMAL = /^-?\d+(?:\.(\d+))?$/;

/** Objects with more keys than this among them are taken for maps. */
const MOST_STRUCT_FIELDS = 200;
/** The table of distinct keys starts with room for so many. */
const USUAL_KEYS = 256;
/** Objects times keys. */
const MOST_SAMPLED_MEMBERS = 1 << 22;

interface Candidate {
  type: PrimitiveType;
  rule: Uint8Array;
}

function candidatesOf(types: PrimitiveType[], isJson: boolean): Candidate[] {
  return types.map((type) => ({ type, rule: inferringRuleOf(type, isJson) }));
}

const JSON_WORDS = candidatesOf(WORD_TYPES, true);
const JSON_STRINGS = candidatesOf(STRING_TYPES, true);
const CSV_FIELDS = candidatesOf([...WORD_TYPES, ...STRING_TYPES], false);

/** For numbers that have more digits than a double keeps. */
function decimalsFor(workspace: Workspace, pieces: Pieces): PrimitiveType[] {
  let scale = 0;
  for (const piece of eachPiece(workspace, pieces)) {
    const match = PLAIN_DECIMAL.exec(textOf(workspace, piece));
    if (!match) return [];
    scale = Math.max(scale, match[1]?.length ?? 0);
  }
  return DECIMAL_PRECISIONS.filter((precision) => precision >= scale).map((precision) => ({
    kind: "decimal",
    precision,
    scale,
  }));
}

function firstFit(
  { workspace, isJson }: TextColumn,
  candidates: Candidate[],
  pieces: Pieces,
): PrimitiveType | undefined {
  const validity = validityOfPieces(workspace, pieces, !isJson);
  if (countValid(workspace, { length: pieces.count, validity }) === 0) return undefined;
  // A bad escape is reported once the column is read.
  if (isJson && workspace.kernels.unescapeJsonStrings(pieces.address, pieces.count) < pieces.count)
    return undefined;
  const isFit = ({ type, rule }: Candidate): boolean =>
    workspace.scratch.scoped(() => holdsAll(workspace, type, rule, pieces));
  return (candidates.find(isFit) ?? candidatesOf(decimalsFor(workspace, pieces), isJson).find(isFit))?.type;
}

/** Each different spelling once, in order. */
function spellingsOf(workspace: Workspace, keys: Pieces): string[] {
  const all = bytesOfPieces(workspace, keys, ALL_VALID);
  const limits = { entries: keys.count, bytes: workspace.uint32At(all.offsets, keys.count) };
  const room = { entries: Math.min(limits.entries, USUAL_KEYS), bytes: limits.bytes };
  const builder = new DictionaryBuilder(workspace, workspace.scratch, undefined, limits, room);
  builder.add(all);
  const { offsets, data, length } = builder.entries as BytesVector;
  const spellings: string[] = [];
  for (let entry = 0; entry < length; entry++) {
    const [start, end] = [workspace.uint32At(offsets, entry), workspace.uint32At(offsets, entry + 1)];
    spellings.push(textOf(workspace, { address: data + start, length: end - start }));
  }
  return spellings;
}

/** The keys of objects, in the order in which they first appear. */
export function distinctKeys(workspace: Workspace, keys: Pieces): string[] {
  const names = new Set<string>();
  for (const text of workspace.scratch.scoped(() => spellingsOf(workspace, keys))) {
    try {
      names.add(text.includes("\\") ? JSON.parse(`"${text}"`) : text);
    } catch {
      const { address } = [...eachPiece(workspace, keys)].find((key) => textOf(workspace, key) === text)!;
      throw new TextError(address, "A key has an escape that JSON lacks. Correct the line.");
    }
  }
  return [...names];
}

/** The members of as many leading objects as memory allows. */
export function sampleMembers(
  workspace: Workspace,
  objects: Pieces,
  names: string[],
  path: string,
): Pieces[] {
  const count = Math.min(objects.count, Math.ceil(MOST_SAMPLED_MEMBERS / names.length));
  return splitMembers(workspace, { ...objects, count }, names, path);
}

function inferObject(column: TextColumn, pieces: Pieces, depth: number): DataType {
  const { workspace, path } = column;
  const child = (name: string, values: Pieces): Field =>
    inferField({ ...column, path: `${path}.${name}` }, name, values, depth + 1);
  const { keys, values } = splitEntries(workspace, pieces, "object", path);
  const names = distinctKeys(workspace, keys);
  if (names.length === 0 || names.length > MOST_STRUCT_FIELDS) {
    return {
      kind: "map",
      key: { name: "key", type: STRING, nullable: false },
      value: child("value", values),
    };
  }
  const members = sampleMembers(workspace, pieces, names, path);
  return { kind: "struct", fields: names.map((name, index) => child(name, members[index]!)) };
}

function inferJson(column: TextColumn, pieces: Pieces, depth: number): DataType {
  const { workspace, path } = column;
  const kinds = jsonKindsOf(workspace, pieces).join(" and ");
  if (kinds === "" || kinds === "string") return firstFit(column, JSON_STRINGS, pieces) ?? STRING;
  // Floats that are not finite are written as strings.
  if (kinds === "word" || kinds === "string and word")
    return firstFit(column, JSON_WORDS, pieces) ?? JSON_TEXT;
  if (depth >= MOST_DEPTH) return JSON_TEXT;
  if (kinds === "object") return inferObject(column, pieces, depth);
  if (kinds !== "array") return JSON_TEXT;
  const { values } = splitEntries(workspace, pieces, "array", path);
  const element = inferField({ ...column, path: `${path}.element` }, "element", values, depth + 1);
  return { kind: "list", element };
}

/** A field that holds every one of these values with nothing lost. Their text is of no use afterwards. */
export function inferField(column: TextColumn, name: string, pieces: Pieces, depth = 1): Field {
  const type = column.workspace.scratch.scoped(() =>
    column.isJson ? inferJson(column, pieces, depth) : (firstFit(column, CSV_FIELDS, pieces) ?? STRING),
  );
  return { name, type, nullable: true };
}
