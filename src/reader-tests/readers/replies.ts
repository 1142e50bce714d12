import { isLosslessNumber, parse, stringify } from "lossless-json";
import { badInput, LakeproofError } from "../../base/error.ts";
import { literalsOf } from "../../batch/literals.ts";
import type { Batch } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { openReader } from "../../formats/arrow/reader.ts";
import { parseLiteral } from "../../schema/literal.ts";
import { parseType } from "../../schema/type-syntax.ts";
import { type DataType, type Field, isIntegral, isNested, isText, type Literal } from "../../schema/types.ts";
import { isRecord, type Written } from "../../schema/written.ts";
import { inputOfBytes } from "../../storage/input-file.ts";
import type { Answer, FoundRows } from "./reader.ts";

export async function collectRows(
  workspace: Workspace,
  fields: Field[],
  parts: AsyncIterable<Batch>[],
): Promise<FoundRows> {
  const found: FoundRows = { fields, columns: fields.map(() => []), rowCount: 0 };
  for (const batches of parts) {
    for await (const { rowCount, columns } of batches) {
      found.rowCount += rowCount;
      for (const [index, { type }] of fields.entries())
        found.columns[index] = found.columns[index]!.concat(literalsOf(workspace, type, columns[index]!));
    }
  }
  return found;
}

async function rowsOfArrow(workspace: Workspace, base64: string): Promise<FoundRows> {
  const mark = workspace.scratch.mark();
  try {
    const file = await openReader(workspace, inputOfBytes("the reply", Buffer.from(base64, "base64")), {});
    const parts = file.splits.map((_, split) => file.read(split, file.fields));
    return await collectRows(workspace, file.fields, parts);
  } finally {
    workspace.scratch.release(mark);
  }
}

/** As a spec writes a value, except that a date or a time may also be its stored number, and nothing is required. */
function cellOfJson(type: DataType, json: unknown): Literal {
  if (json === null || json === undefined) return null;
  if (!isNested(type)) {
    if (isText(type) && typeof json === "string") return json;
    if (type.kind === "timestamp" && typeof json === "string" && !type.utc)
      return parseLiteral(type, json.replace(/Z$/, ""));
    if (type.kind === "variant" && isRecord(json) && Object.keys(json).join() === "metadata,value")
      throw badInput("It gives a variant as a struct of bytes.");
    if (!isLosslessNumber(json)) return parseLiteral(type, json as Written);
    const isStored = isIntegral(type) && type.kind !== "decimal" && /^-?\d+$/.test(json.value);
    return isStored ? BigInt(json.value) : parseLiteral(type, json.value);
  }
  if (type.kind === "struct" && isRecord(json))
    return type.fields.map((field) => cellOfJson(field.type, json[field.name]));
  if (type.kind === "list" && Array.isArray(json))
    return json.map((each) => cellOfJson(type.element.type, each));
  const pairs: unknown = isRecord(json) ? Object.entries(json) : json;
  if (
    type.kind === "map" &&
    Array.isArray(pairs) &&
    pairs.every((pair) => Array.isArray(pair) || isRecord(pair))
  ) {
    return pairs
      .map((pair) => Object.values(pair))
      .map(([key, value]) => [cellOfJson(type.key.type, key), cellOfJson(type.value.type, value)]);
  }
  throw badInput(`${stringify(json)} is no ${type.kind}.`);
}

function rowsOfJson(line: string, types: Record<string, string>, held: Field[]): FoundRows {
  const { rows } = parse(line) as { rows: Record<string, unknown>[] };
  const fields = held
    .filter(({ name }) => rows.some((row) => Object.hasOwn(row, name)))
    .map((field) =>
      Object.hasOwn(types, field.name) ? { ...field, type: parseType(types[field.name]!) } : field,
    );
  const columns = fields.map(({ name, type }) => rows.map((row) => cellOfJson(type, row[name])));
  return { fields, columns, rowCount: rows.length };
}

/** The members of a line that an adapter sent. One that breaks the protocol ends the run. */
export function membersOf(line: string): Record<string, unknown> {
  try {
    const members: unknown = JSON.parse(line);
    if (isRecord(members)) return members;
  } catch {
    // The message below says as much.
  }
  throw badInput(`The adapter's reply is no JSON object: ${line.slice(0, 200)}`);
}

export async function answerOf(workspace: Workspace, line: string, held: Field[]): Promise<Answer> {
  const { arrow, rows, types, superset, error, unsupported } = membersOf(line);
  if (error !== undefined) return { kind: "refusal", message: String(error) };
  if (unsupported !== undefined) return { kind: "unsupported", message: String(unsupported) };
  if (typeof arrow !== "string" && !(Array.isArray(rows) && rows.every(isRecord))) {
    throw badInput(
      `The adapter's reply needs "rows" (an array of objects), "arrow", "error" or "unsupported": ${line.slice(0, 200)}`,
    );
  }
  try {
    const found =
      typeof arrow === "string"
        ? await rowsOfArrow(workspace, arrow)
        : rowsOfJson(line, (types ?? {}) as Record<string, string>, held);
    return { kind: "rows", ...found, isSuperset: superset === true };
  } catch (cause) {
    if (!(cause instanceof LakeproofError)) throw cause;
    return { kind: "malformed", message: cause.message };
  }
}
