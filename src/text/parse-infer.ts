import { countValid } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { MOST_DEPTH } from "../schema/type-syntax.ts";
import type { DataType, Field, PrimitiveType } from "../schema/types.ts";
import { jsonKindsOf, splitEntries, splitMembers } from "./parse-json.ts";
import { parseLeaf, type TextColumn } from "./parse-leaf.ts";
import { eachPiece, type Pieces, TextError, textOf } from "./parse-pieces.ts";

// A column gets the first type that its whole sample parses as, so inference and parsing cannot disagree.

const STRING = { kind: "string" } as const;
const JSON_TEXT = { kind: "json" } as const;
const DECIMAL_PRECISIONS = [38, 76];
const WORD_TYPES: PrimitiveType[] = [
  { kind: "boolean" },
  { kind: "int", bits: 64, signed: true },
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
/** Objects times keys. */
const MOST_SAMPLED_MEMBERS = 1 << 22;

function fits(column: TextColumn, type: PrimitiveType, pieces: Pieces): boolean {
  const { workspace } = column;
  try {
    return workspace.scratch.scoped(() => countValid(workspace, parseLeaf(column, type, pieces)) > 0);
  } catch (error) {
    if (error instanceof TextError) return false;
    throw error;
  }
}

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

function firstFit(column: TextColumn, types: PrimitiveType[], pieces: Pieces): PrimitiveType | undefined {
  const isFit = (type: PrimitiveType): boolean => fits(column, type, pieces);
  return types.find(isFit) ?? decimalsFor(column.workspace, pieces).find(isFit);
}

/** The keys of objects, in the order in which they first appear. */
export function distinctKeys(workspace: Workspace, keys: Pieces): string[] {
  const names = new Set<string>();
  for (const piece of eachPiece(workspace, keys)) {
    const text = textOf(workspace, piece);
    try {
      names.add(text.includes("\\") ? JSON.parse(`"${text}"`) : text);
    } catch {
      throw new TextError(piece.address, "A key has an escape that JSON lacks. Correct the line.");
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
  if (kinds === "" || kinds === "string") return firstFit(column, STRING_TYPES, pieces) ?? STRING;
  // Floats that are not finite are written as strings.
  if (kinds === "word" || kinds === "string and word")
    return firstFit(column, WORD_TYPES, pieces) ?? JSON_TEXT;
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
    column.isJson
      ? inferJson(column, pieces, depth)
      : (firstFit(column, [...WORD_TYPES, ...STRING_TYPES], pieces) ?? STRING),
  );
  return { name, type, nullable: true };
}
