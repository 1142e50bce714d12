import { typeName } from "../type-syntax.ts";
import { type DataType, type Field, isNested, type Literal } from "../types.ts";
import { decodeMetadata, decodeValue, invalidVariant } from "./decode.ts";
import { encodeVariant } from "./encode.ts";
import { typeIdOf, VARIANT_NULL, type Variant } from "./value.ts";

// A variant as files store it, by VariantShredding.md in parquet-format: a group of `metadata`, `value` and
// `typed_value`. The elements and fields of a `typed_value` are groups of the last two in turn.

export const [METADATA, VALUE, TYPED_VALUE] = ["metadata", "value", "typed_value"];
const BINARY: DataType = { kind: "binary" };

export type Group = DataType & { kind: "struct" };

function typedObstacle(type: DataType): string | undefined {
  if (type.kind === "list") return innerObstacle(type.element.type);
  if (type.kind === "struct") return type.fields.map((field) => innerObstacle(field.type)).find(Boolean);
  const isHeld = !isNested(type) && type.kind !== "null" && typeIdOf(type) >= 0;
  return isHeld ? undefined : `A variant cannot be shredded as ${typeName(type)}.`;
}

function innerObstacle(group: DataType, binaries = [VALUE]): string | undefined {
  if (group.kind !== "struct") return `A shredded variant has ${typeName(group)} in place of a group.`;
  const obstacles = group.fields.map(({ name, type, obstacle }) => {
    if (obstacle || name === TYPED_VALUE) return obstacle ?? typedObstacle(type);
    if (binaries.includes(name) && type.kind === "binary") return undefined;
    return `A variant's group cannot have the field ${name} of type ${typeName(type)}.`;
  });
  return obstacles.find(Boolean);
}

/** Why a type is not a group that stores a variant. */
export function groupObstacle(group: DataType): string | undefined {
  const names = group.kind === "struct" ? group.fields.map(({ name }) => name) : [];
  if (!names.includes(METADATA) || names.length < 2)
    return "A variant's group lacks its metadata or its value.";
  return innerObstacle(group, [METADATA, VALUE]);
}

/** Gives `undefined` where the value is missing, which a null is not. */
type Rebuild = (stored: Literal, keys: string[]) => Variant | undefined;

function typedRebuilder(type: DataType): (stored: Literal, keys: string[], rest?: Variant) => Variant {
  if (type.kind === "list") {
    const rebuild = rebuilder(type.element.type as Group);
    return (stored, keys) => (stored as Literal[]).map((element) => rebuild(element, keys) ?? VARIANT_NULL);
  }
  if (!isNested(type)) return (literal) => ({ type, literal });
  const members = (type as Group).fields.map(({ name, type }) => ({
    name,
    rebuild: rebuilder(type as Group),
  }));
  return (stored, keys, object = new Map()) => {
    if (!(object instanceof Map)) throw invalidVariant("a value that is not an object has shredded fields");
    for (const [index, { name, rebuild }] of members.entries()) {
      // Engines read a shredded field without looking at the rest of the object, so a second value would go unseen.
      if (object.has(name))
        throw invalidVariant(`the shredded field ${JSON.stringify(name)} is in value too`);
      const member = rebuild((stored as Literal[])[index]!, keys);
      if (member) object.set(name, member);
    }
    return object;
  };
}

function rebuilder({ fields }: Group): Rebuild {
  const valueAt = fields.findIndex(({ name }) => name === VALUE);
  const typedAt = fields.findIndex(({ name }) => name === TYPED_VALUE);
  const type = fields[typedAt]?.type;
  const rebuildTyped = type && typedRebuilder(type);
  return (stored, keys) => {
    const value = (stored as Literal[] | null)?.[valueAt] ?? null;
    const typed = (stored as Literal[] | null)?.[typedAt] ?? null;
    const rest = value === null ? undefined : decodeValue(value as Uint8Array, keys);
    if (typed === null) return rest;
    if (rest && type!.kind !== "struct") throw invalidVariant("its value and typed_value conflict");
    return rebuildTyped!(typed, keys, rest);
  };
}

/** Turns a group's literal into a variant's. The group has no `groupObstacle`. */
export function unshredder(group: Group): (stored: Literal) => Literal {
  const metadataAt = group.fields.findIndex(({ name }) => name === METADATA);
  const rebuild = rebuilder(group);
  return (stored) => {
    const metadata = (stored as Literal[])[metadataAt];
    if (!metadata) throw invalidVariant("its metadata is null");
    return encodeVariant(rebuild(stored, decodeMetadata(metadata as Uint8Array).keys) ?? VARIANT_NULL);
  };
}

function valueFields(shape: DataType): Field[] {
  const value = { name: VALUE, type: BINARY, nullable: true };
  const inner = ({ name, type }: Field): Field => ({
    name,
    type: { kind: "struct", fields: valueFields(type) },
    nullable: false,
  });
  const typed = (type: DataType) => [value, { name: TYPED_VALUE, type, nullable: true }];
  if (shape.kind === "list") return typed({ kind: "list", element: inner(shape.element) });
  if (shape.kind === "struct") return typed({ kind: "struct", fields: shape.fields.map(inner) });
  return shape.kind === "variant" ? [value] : typed(shape);
}

/** The group in which the values that fit `shape` get columns of their own. Without one, it is not shredded. */
export function groupOf(shape?: DataType): Group {
  const required = (name: string): Field => ({ name, type: BINARY, nullable: false });
  return {
    kind: "struct",
    isVariant: true,
    fields: [required(METADATA), ...(shape ? valueFields(shape) : [required(VALUE)])],
  };
}
