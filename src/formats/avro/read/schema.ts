import { unsupported } from "../../../base/error.ts";
import { STAND_IN, unlessRefused } from "../../../schema/obstacles.ts";
import { MOST_DEPTH, MOST_STATED_BYTES } from "../../../schema/type-syntax.ts";
import type { DataType, Field, PrimitiveType } from "../../../schema/types.ts";
import { groupObstacle } from "../../../schema/variant/shredding.ts";
import { EXACT_TYPE_KEY } from "../../format.ts";
import { recordedType } from "../../recorded-type.ts";
import { connectTypeOf } from "../connect-names.ts";
import { type AvroLeaf, avroLeafOf, TRUE_NAME_KEY, typeOfAvroLeaf } from "../type-mapping.ts";
import {
  type Attributes,
  invalidSchema,
  type NamedTypes,
  type ResolvedSchema,
  resolveSchema,
  type Scope,
} from "./named-types.ts";

/** How a field's values are stored. */
type Storage =
  | { kind: "leaf"; leaf: AvroLeaf }
  | { kind: "enum"; symbols: string[] }
  | { kind: "record" | "entries" }
  | { kind: "union"; branchCount: number }
  /** A record inside itself, which can only be skipped. */
  | { kind: "recursion"; members(): StoredField[] };

export interface StoredField {
  field: Field;
  storage: Storage;
  /** One for each of the type's children, or of the fields that store a variant. */
  children: StoredField[];
  /** Where the type is a union's only branch besides null. */
  valueBranch?: number;
  nullBranch?: number;
}

type StoredType = Omit<StoredField, "field"> & Pick<Field, "type" | "nullable" | "obstacle">;

/** A named type that is used twice in another, and that twice in a third, soon makes very many fields. */
const MOST_FIELDS = 200_000;
const STORAGE_KEYS = ["type", "size", "logicalType", "precision", "scale"] as const;

function named(stored: StoredType, name: string, id?: unknown): StoredField {
  const { type, nullable, obstacle, ...storage } = stored;
  const field = Number.isInteger(id) ? { id: id as number, name, type, nullable } : { name, type, nullable };
  const meaning = storage.storage.kind === "leaf" && connectTypeOf(storage.storage.leaf);
  if (meaning) return { field: { ...field, meaning }, ...storage };
  return { field: obstacle ? { ...field, obstacle } : field, ...storage };
}

function nested(storage: Storage, type: DataType, children: StoredField[]): StoredType {
  return { storage, type, children, nullable: false };
}

function structOf(storage: Storage, children: StoredField[]): StoredType {
  const fields = children.map((child) => child.field);
  const names = new Set<string>();
  for (const { name } of fields) {
    if (names.has(name)) throw invalidSchema(`two fields or branches are named ${JSON.stringify(name)}`);
    names.add(name);
  }
  return nested(storage, { kind: "struct", fields }, children);
}

function mapOf(key: StoredField, value: StoredField): StoredType {
  const entry = { key: { ...key.field, name: "key" }, value: { ...value.field, name: "value" } };
  return nested({ kind: "entries" }, { kind: "map", ...entry }, [key, value]);
}

function isStoredAs(type: PrimitiveType, leaf: AvroLeaf): boolean {
  const expected = avroLeafOf(type);
  return STORAGE_KEYS.every((key) => expected[key] === leaf[key]);
}

function readLeaf(schema: Attributes): StoredType {
  const { type: name, size } = schema;
  const isSized = Number.isInteger(size) && (size as number) >= 0 && (size as number) <= MOST_STATED_BYTES;
  if (name === "fixed" && !isSized) throw invalidSchema("a fixed has no valid size");
  const leaf = { ...schema, size: name === "fixed" ? size : undefined } as AvroLeaf;
  const storage: Storage = { kind: "leaf", leaf };
  const read = (): StoredType => {
    const type =
      recordedType(schema[EXACT_TYPE_KEY], (exact) => isStoredAs(exact, leaf)) ?? typeOfAvroLeaf(leaf);
    return { storage, type, children: [], nullable: type.kind === "null" };
  };
  return unlessRefused(read, (obstacle) => unreadable(storage, obstacle));
}

function unreadable(storage: Storage, obstacle: string): StoredType {
  return { storage, type: STAND_IN, children: [], nullable: true, obstacle };
}

function readRecursion({ schema, name, scope }: ResolvedSchema): StoredType {
  return unreadable(
    { kind: "recursion", members: () => scope.types.members.get(schema) as StoredField[] },
    `The Avro type ${name} is recursive, and a table's columns cannot be. Write the data with a schema of fixed depth.`,
  );
}

function readEnum({ symbols }: Attributes): StoredType {
  if (!Array.isArray(symbols) || symbols.some((symbol) => typeof symbol !== "string")) {
    throw invalidSchema("an enum has no list of symbols");
  }
  return { storage: { kind: "enum", symbols }, type: { kind: "enum" }, children: [], nullable: false };
}

function readRecord(schema: Attributes, scope: Scope): StoredType {
  const { fields } = schema;
  if (!Array.isArray(fields)) throw invalidSchema("a record has no list of fields");
  const children = fields.map((field: Record<string, unknown> | null) => {
    const name = field?.[TRUE_NAME_KEY] ?? field?.name;
    if (!field || typeof name !== "string") throw invalidSchema("a field has no name");
    return named(readType(field.type, scope), name, field["field-id"]);
  });
  scope.types.members.set(schema, children);
  const record = structOf({ kind: "record" }, children);
  const isVariant = schema.logicalType === "variant" && !groupObstacle(record.type);
  return isVariant ? { ...record, type: { kind: "variant" } } : record;
}

function readArray(schema: Attributes, scope: Scope): StoredType {
  const element = named(readType(schema.items, scope), "element", schema["element-id"]);
  const isPair = element.storage.kind === "record" && element.children.length === 2;
  if (schema.logicalType === "map" && isPair && element.valueBranch === undefined) {
    return mapOf(element.children[0]!, element.children[1]!);
  }
  return nested({ kind: "entries" }, { kind: "list", element: element.field }, [element]);
}

function readUnion(branches: unknown[], scope: Scope): StoredType {
  if (branches.some(Array.isArray)) throw invalidSchema("a union holds another union");
  const resolved = branches.map((branch) => resolveSchema(branch, scope));
  const nulls = resolved.filter(({ schema }) => schema.type === "null");
  if (nulls.length > 1) throw invalidSchema("a union holds null twice");
  const others = resolved.filter((branch) => !nulls.includes(branch));
  const nullable = nulls.length > 0;
  const nullBranch = nullable ? resolved.indexOf(nulls[0]!) : undefined;
  if (nullable && others.length === 0) return { ...readResolved(nulls[0]!), valueBranch: 0 };
  if (others.length === 1) {
    return { ...readResolved(others[0]!), nullable, valueBranch: resolved.indexOf(others[0]!), nullBranch };
  }

  // A branch takes its type's short name, unless two would then have the same.
  const shortNames = others.map(({ name }) => name.slice(name.lastIndexOf(".") + 1));
  const areDistinct = new Set(shortNames).size === shortNames.length;
  const children = others.map((branch, index) =>
    named({ ...readResolved(branch), nullable: true }, areDistinct ? shortNames[index]! : branch.name),
  );
  return { ...structOf({ kind: "union", branchCount: branches.length }, children), nullable, nullBranch };
}

function readResolved(resolved: ResolvedSchema): StoredType {
  const { schema, scope } = resolved;
  // A map whose keys are not strings takes two types.
  if (scope.ancestors.length > 2 * MOST_DEPTH + 1) {
    throw unsupported(`The Avro schema nests over ${MOST_DEPTH} deep. Flatten it.`);
  }
  if (++scope.types.useCount > MOST_FIELDS) {
    throw unsupported(`The Avro schema has over ${MOST_FIELDS} fields. Split the table.`);
  }
  if (resolved.isRecursive) return readRecursion(resolved);
  switch (schema.type) {
    case "record":
    case "error":
      return readRecord(schema, scope);
    case "enum":
      return readEnum(schema);
    case "array":
      return readArray(schema, scope);
    case "map": {
      const key = named(readLeaf({ type: "string" }), "key", schema["key-id"]);
      return mapOf(key, named(readType(schema.values, scope), "value", schema["value-id"]));
    }
    default:
      return readLeaf(schema);
  }
}

function readType(schema: unknown, scope: Scope): StoredType {
  return Array.isArray(schema) ? readUnion(schema, scope) : readResolved(resolveSchema(schema, scope));
}

/** The columns of a schema's datums. A datum that is not a record is one column, named `value`. */
export function storedFieldsOf(schemaText: string): StoredField[] {
  let schema: unknown;
  try {
    schema = JSON.parse(schemaText);
  } catch (cause) {
    throw invalidSchema(`it is not JSON (${(cause as Error).message})`);
  }
  const types: NamedTypes = { definitions: new Map(), members: new Map(), useCount: 0 };
  const root = readType(schema, { types, namespace: "", ancestors: [] });
  return root.storage.kind === "record" && root.valueBranch === undefined
    ? root.children
    : [named(root, "value")];
}

/** The columns that an Avro schema, such as the text of an `.avsc` file, describes. */
export function fieldsOfAvroSchema(schemaText: string): Field[] {
  return storedFieldsOf(schemaText).map((stored) => stored.field);
}
