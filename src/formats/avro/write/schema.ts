import { typeName } from "../../../schema/type-syntax.ts";
import type { ConnectSchema, DataType, Field, PrimitiveType } from "../../../schema/types.ts";
import { groupOf } from "../../../schema/variant/shredding.ts";
import type { OptionsOf } from "../../../schema/writer-options.ts";
import { EXACT_TYPE_KEY } from "../../format.ts";
import { type AvroLeaf, avroLeafOf, TRUE_NAME_KEY, typeOfAvroLeaf } from "../type-mapping.ts";

/** A schema as JSON holds it. Attributes that are `undefined` drop out of its text. */
export type AvroSchema = string | AvroSchema[] | { [attribute: string]: unknown };

/** The options that change a schema or its datums. */
export type AvroForm = Omit<OptionsOf<"avro">, "compression" | "blockSize">;

/** No named type may take one of these names. */
const RESERVED_NAMES =
  "null boolean int long float double bytes string record enum array map union fixed error";

interface Naming {
  taken: Set<string>;
  /** The name under which each type that is stored as a fixed was first defined. */
  fixedNames: Map<string, string>;
  form: AvroForm;
}

/** Escapes as Iceberg does. */
function legalName(name: string): string {
  const escaped = name.replace(/\W/g, (unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase()}`);
  return /^[a-z_]/i.test(escaped) ? escaped : `_${escaped}`;
}

function claimName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let suffix = taken.size; taken.has(name); suffix++) name = `${wanted}_${suffix}`;
  taken.add(name);
  return name;
}

/** Kafka Connect stores a decimal as bytes, and puts the type of a default first in its union. */
export function formOf({ connect }: Pick<Field, "connect">, form: AvroForm): AvroForm {
  if (!connect) return form;
  return { ...form, decimalStorage: "bytes", ...(connect.default !== undefined && { nullBranch: "last" }) };
}

export function leafInForm(type: PrimitiveType, { icebergTimestamps, decimalStorage }: AvroForm): AvroLeaf {
  const leaf = avroLeafOf(type, icebergTimestamps);
  return type.kind === "decimal" && decimalStorage === "bytes"
    ? { ...leaf, type: "bytes", size: undefined }
    : leaf;
}

function leafSchema(type: PrimitiveType, naming: Naming): AvroSchema {
  const leaf = leafInForm(type, naming.form);
  const exactName = typeName(type);
  const isExact = typeName(typeOfAvroLeaf(leaf)) === exactName;
  const schema = { ...leaf, [EXACT_TYPE_KEY]: isExact ? undefined : exactName };
  if (leaf.type !== "fixed") return isExact && !leaf.logicalType ? leaf.type : schema;

  const defined = naming.fixedNames.get(exactName);
  if (defined) return defined;
  const words = exactName.match(/\w+/g)!;
  const name = claimName(words.length > 1 ? words.join("_") : `${exactName}_fixed`, naming.taken);
  naming.fixedNames.set(exactName, name);
  return { ...schema, name };
}

function membersOf(fields: Field[], naming: Naming): AvroSchema[] {
  // Names that are legal as they are stay so, and escaped ones give way.
  const taken = new Set(fields.map((field) => field.name).filter((given) => legalName(given) === given));
  return fields.map((field) => {
    const isLegal = legalName(field.name) === field.name;
    return {
      name: isLegal ? field.name : claimName(legalName(field.name), taken),
      type: fieldSchema(field, naming),
      // A default must be of a union's first type.
      default:
        field.nullable && formOf(field, naming.form).nullBranch !== "last" ? null : field.connect?.default,
      "field-id": field.id,
      [TRUE_NAME_KEY]: isLegal ? undefined : field.name,
    };
  });
}

function recordSchema(wantedName: string, fields: Field[], naming: Naming): Record<string, unknown> {
  const name = claimName(legalName(wantedName), naming.taken);
  return { type: "record", name, fields: membersOf(fields, naming) };
}

function attributesOf(connect: ConnectSchema): Record<string, unknown> {
  return Object.fromEntries(Object.entries(connect).map(([key, value]) => [`connect.${key}`, value]));
}

/** A type as Kafka Connect's converters write it. A record has its full name, and is defined once. */
function connectSchema(type: DataType, connect: ConnectSchema, naming: Naming): AvroSchema {
  if (type.kind !== "struct")
    return {
      ...leafInForm(type as PrimitiveType, formOf({ connect }, naming.form)),
      ...attributesOf(connect),
    };
  const parts = connect.name!.split(".").map(legalName);
  const fullName = parts.join(".");
  if (naming.taken.has(fullName)) return fullName;
  naming.taken.add(fullName);
  const names = { name: parts.at(-1), namespace: parts.slice(0, -1).join(".") };
  const attributes = attributesOf({ ...connect, name: fullName });
  return { type: "record", ...names, fields: membersOf(type.fields, naming), ...attributes };
}

/** An Avro map has string keys; other maps are arrays of records. The bytes are the same either way. */
function mapSchema({ key, value }: DataType & { kind: "map" }, naming: Naming): AvroSchema {
  if (key.type.kind === "string" && !key.nullable) {
    return { type: "map", values: fieldSchema(value, naming), "key-id": key.id, "value-id": value.id };
  }
  const entry = [
    { ...key, name: "key" },
    { ...value, name: "value" },
  ];
  const items = recordSchema(`k${key.id ?? ""}_v${value.id ?? ""}`, entry, naming);
  return { type: "array", logicalType: "map", items };
}

function typeSchema({ type, id, connect }: Field, naming: Naming): AvroSchema {
  if (connect) return connectSchema(type, connect, naming);
  switch (type.kind) {
    case "struct":
      return recordSchema(`r${id ?? ""}`, type.fields, naming);
    case "variant":
      return { ...recordSchema(`r${id ?? ""}`, groupOf().fields, naming), logicalType: "variant" };
    case "list":
      return { type: "array", items: fieldSchema(type.element, naming), "element-id": type.element.id };
    case "map":
      return mapSchema(type, naming);
    default:
      return leafSchema(type, naming);
  }
}

/** Whether a field is written as the union of null and its type. */
export function isUnion({ nullable, type }: Field): boolean {
  return nullable && type.kind !== "null";
}

function fieldSchema(field: Field, naming: Naming): AvroSchema {
  const schema = typeSchema(field, naming);
  if (!isUnion(field)) return schema;
  return formOf(field, naming.form).nullBranch === "last" ? [schema, "null"] : ["null", schema];
}

/** The schema of a table's rows: a record with the table's name, or else with that of `connect`. */
export function avroSchemaOf(
  name: string,
  fields: Field[],
  form: AvroForm = {},
  connect?: ConnectSchema,
): AvroSchema {
  const naming = { taken: new Set(RESERVED_NAMES.split(" ")), fixedNames: new Map(), form };
  return connect
    ? connectSchema({ kind: "struct", fields }, connect, naming)
    : recordSchema(name, fields, naming);
}
