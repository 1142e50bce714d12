import { badSpec } from "../../../base/error.ts";
import { suggest } from "../../../base/suggest.ts";
import { childrenOf } from "../../../schema/traverse.ts";
import { typeName } from "../../../schema/type-syntax.ts";
import { type Field, isExactNumber, isNested, isText, type PrimitiveType } from "../../../schema/types.ts";
import { SchemaMemo } from "../../schema-memo.ts";
import { type StoredField, storedFieldsOf } from "../read/schema.ts";
import { type AvroLeaf, avroLeafOf } from "../type-mapping.ts";
import type { AvroForm } from "./schema.ts";

// Matches a table's fields with those of a schema that the user gives, by name.

export interface Binding {
  field: Field;
  /** Its place among its parent's fields. */
  index: number;
  path: string;
  stored: StoredField;
  /** In the schema's order. */
  children: Binding[];
  /** Set on text that stands where a recursive type is cut, or for the type null. It may have no values. */
  isStandIn?: boolean;
}

const FORM_OPTIONS = ["icebergTimestamps", "nullBranch", "decimalStorage"] as const;

export function misfit(path: string, problem: string): Error {
  return badSpec(
    `Column ${path} does not fit the Avro schema: ${problem}. Change it, or remove "writerOptions.avro.schema".`,
    {
      column: path,
    },
  );
}

function leafFits(type: PrimitiveType, leaf: AvroLeaf, stated: PrimitiveType): boolean {
  if (stated.kind === "decimal")
    return type.kind === "decimal" && type.scale === stated.scale && type.precision <= stated.precision;
  const own = avroLeafOf(type);
  // A duration has no type in a spec, and is given as its bytes.
  if (leaf.type === "fixed" && type.kind === "fixed") return type.length === leaf.size;
  if (stated.kind === "int") return type.kind === "int" && [leaf.type, "int"].includes(own.type);
  if (stated.kind === "string" || stated.kind === "binary")
    return own.type === leaf.type && !isExactNumber(type);
  return typeName(type) === typeName(stated);
}

function bindMembers(
  fields: Field[],
  members: StoredField[],
  prefix: string,
  areBranches: boolean,
): Binding[] {
  const names = members.map(({ field }) => field.name);
  const further = fields.find(({ name }) => !names.includes(name));
  if (further)
    throw misfit(
      prefix + further.name,
      `that has no such field. ${suggest(further.name, names).replace(/\.$/, "")}`,
    );
  return members.flatMap((stored) => {
    const { name } = stored.field;
    const index = fields.findIndex((field) => field.name === name);
    if (index >= 0) return bind(fields[index]!, index, stored, prefix + name, areBranches);
    if (areBranches) return [];
    throw misfit(prefix + name, "the table lacks it");
  });
}

function bind(field: Field, index: number, stored: StoredField, path: string, isBranch = false): Binding {
  const { type } = field;
  const { storage } = stored;
  const stated = stored.field.type;
  const { meaning } = stored.field;
  const binding: Binding = { field, index, path, stored, children: [] };
  const members = storage.kind === "recursion" ? storage.members() : stored.children;
  const isRecord = storage.kind === "record" || storage.kind === "recursion";
  const mayBeCut = storage.kind !== "leaf" && storage.kind !== "enum";
  if (type.kind === "string" && field.nullable && (mayBeCut || stated.kind === "null"))
    return { ...binding, isStandIn: true };
  if (field.nullable && !isBranch && stored.nullBranch === undefined && type.kind !== "null")
    throw misfit(path, "that takes no null there, so it must be REQUIRED");
  if (isRecord && members.length === 0 && type.kind === "json") return binding;
  if (type.kind === "struct" && (isRecord || storage.kind === "union"))
    return { ...binding, children: bindMembers(type.fields, members, `${path}.`, storage.kind === "union") };
  if (storage.kind === "entries" && type.kind === stated.kind) {
    const children = childrenOf(type).map((child, at) =>
      bind(child, at, members[at]!, `${path}.${child.name}`),
    );
    return { ...binding, children };
  }
  if (storage.kind === "enum" && isText(type)) return binding;
  if (
    storage.kind === "leaf" &&
    !isNested(type) &&
    [stated as PrimitiveType, meaning].some((each) => each && leafFits(type, storage.leaf, each))
  )
    return binding;
  throw misfit(path, `it is ${typeName(type)}, where that has ${isRecord ? "a record" : typeName(stated)}`);
}

/** Every batch is bound, and a large schema takes longer to parse than a batch to encode. */
const schemas = new SchemaMemo();

/** The fields in the schema's order. Throws if they do not fit it. */
export function bindFields(fields: Field[], form: AvroForm & { schema: string }): Binding[] {
  const idle = FORM_OPTIONS.find((name) => form[name] !== undefined);
  if (idle) throw badSpec(`In "writerOptions.avro": "schema" settles what "${idle}" would. Remove one.`);
  return bindMembers(
    fields,
    schemas.recall(form.schema, () => storedFieldsOf(form.schema)),
    "",
    false,
  );
}
