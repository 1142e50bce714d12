import { summarize } from "../../batch/extremes.ts";
import { literalOfBytes } from "../../batch/literals.ts";
import {
  countValid,
  elementsOf,
  type LeafVector,
  type StructVector,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { InputFormat } from "../../formats/input-formats.ts";
import type { FileReader } from "../../formats/reader.ts";
import { childrenOf, walkFields } from "../../schema/traverse.ts";
import type { DataType, Field, PrimitiveType } from "../../schema/types.ts";
import { INT64, STRING } from "../../schema/types.ts";
import { type Join, mergeSchemas } from "./merge-schemas.ts";
import type { FileSchema } from "./survey.ts";

// Each text file infers its own types, and a small one can tell little: its prices happen to be whole, or a column
// is empty. Where files disagree, they are read in full to find types that hold the values of all of them.

/** Stands for integers that a double holds too, until the files' types have been joined. */
const SHORT_INTEGER: PrimitiveType = { kind: "int", bits: 32, signed: true };
const LARGEST_SHORT = BigInt(Number.MAX_SAFE_INTEGER);
const LONGEST_INT64_DIGITS = 19;
const QUOTED_KINDS = ["string", "date", "time", "timestamp", "uuid"];

interface Findings {
  /** Fields that hold a value; for a map, an entry. */
  filled: Set<Field>;
  /** Integer fields with a value that a double would round. */
  long: Set<Field>;
}

function childVectors(workspace: Workspace, { kind }: DataType, vector: Vector): Vector[] {
  if (vector.kind === "struct") return vector.fields;
  if (vector.kind !== "list") return [];
  const elements = elementsOf(workspace, vector);
  return kind === "map" ? (elements as StructVector).fields : [elements];
}

function examine(workspace: Workspace, fields: Field[], vectors: Vector[], findings: Findings): void {
  for (const [index, field] of fields.entries()) {
    const { type } = field;
    const vector = vectors[index]!;
    const children = childVectors(workspace, type, vector);
    if (countValid(workspace, type.kind === "map" ? children[0]! : vector) > 0) findings.filled.add(field);
    examine(workspace, childrenOf(type), children, findings);
    if (type.kind !== "int") continue;
    for (const stored of Object.values(summarize(workspace, vector as LeafVector, "signed").extremes ?? {})) {
      const value = literalOfBytes(workspace, type, stored) as bigint;
      if (value > LARGEST_SHORT || value < -LARGEST_SHORT) findings.long.add(field);
    }
  }
}

/** The narrowest fields that all the values of a text file need. */
export async function provenFields(workspace: Workspace, reader: FileReader): Promise<Field[]> {
  const fields = structuredClone(reader.fields);
  const findings: Findings = { filled: new Set(), long: new Set() };
  const mark = workspace.scratch.mark();
  for (const split of reader.splits.keys()) {
    for await (const { columns } of reader.read(split, reader.fields)) {
      examine(workspace, fields, columns, findings);
      workspace.scratch.release(mark);
    }
  }
  for (const { field } of walkFields(fields)) {
    if (!findings.filled.has(field)) field.type = { kind: "null" };
    else if (field.type.kind === "int" && !findings.long.has(field)) field.type = SHORT_INTEGER;
  }
  return fields;
}

function holdsIntegers(type: DataType, integer: DataType): boolean {
  if (integer.kind !== "int") return false;
  if (type.kind === "float") return integer.bits === 32;
  return type.kind === "decimal" && type.precision - type.scale >= LONGEST_INT64_DIGITS;
}

function inferredTypeOf(proven: DataType): DataType {
  if (proven.kind === "null") return STRING;
  return proven.kind === "int" ? INT64 : proven;
}

/** Any field of CSV can be read as text, but of JSON only what is a string. */
function joinerOf(format: InputFormat): Join {
  return (first, second, refuse) => {
    if (holdsIntegers(first, second)) return first;
    if (holdsIntegers(second, first)) return second;
    const areStrings = format === "csv" || [first, second].every(({ kind }) => QUOTED_KINDS.includes(kind));
    return areStrings ? STRING : refuse(inferredTypeOf(first), inferredTypeOf(second));
  };
}

/** Fields that hold every value of text files with these `provenFields`. */
export function mergeProven(schemas: FileSchema[]): Field[] {
  const fields = structuredClone(mergeSchemas(schemas, joinerOf(schemas[0]!.format)));
  for (const { field } of walkFields(fields)) field.type = inferredTypeOf(field.type);
  return fields;
}
