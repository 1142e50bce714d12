import { badSpec } from "../../../base/error.ts";
import type { ParquetForm, ParquetSchemaOptions } from "../../../schema/parquet-options.ts";
import { fitsBareRepeated, fitsTwoLevels } from "../../../schema/parquet-storage.ts";
import { childrenOf, withChildren } from "../../../schema/traverse.ts";
import { type Field, isNested } from "../../../schema/types.ts";
import { REPETITIONS } from "../enums.ts";
import { type Annotation, MAP_KEY_VALUE } from "./annotations.ts";

// "Nested Types" in LogicalTypes.md. Every layout of a list or map has the same definition and repetition levels.

/** A group or a leaf of the schema as the file has it. */
export interface SchemaNode {
  name: string;
  repetition: number;
  children: SchemaNode[];
  /** Missing in the group between a list or map and its children. */
  field?: Field;
  /** In place of that of the field's type. */
  annotation?: Annotation;
}

type ListField = Field & { type: { kind: "list" } };

function repeatedGroup(name: string, children: SchemaNode[], annotation?: Annotation): SchemaNode {
  return { name, repetition: REPETITIONS.repeated, children, annotation };
}

function repeatedFieldOfList(list: ListField, name: string, options: ParquetSchemaOptions): SchemaNode {
  const { listLayout } = options;
  const element = (elementName: string): SchemaNode => nodeOf(list.type.element, elementName, options);
  if ((listLayout === "two_level" || listLayout === "tuple") && fitsTwoLevels(list))
    return {
      ...element(listLayout === "tuple" ? `${name}_tuple` : "array"),
      repetition: REPETITIONS.repeated,
    };
  return listLayout === "legacy_names"
    ? repeatedGroup("bag", [element("array_element")])
    : repeatedGroup("list", [element("element")]);
}

function bareRepeated(field: Field, name: string, options: ParquetSchemaOptions): SchemaNode {
  if (!fitsBareRepeated(field)) {
    throw badSpec(
      `Parquet's "listLayout": "repeated" cannot store ${field.name}. A file with that layout has no maps, ` +
        "no lists of lists or variants, and only REQUIRED lists of REQUIRED elements.",
    );
  }
  const element = { ...childrenOf(field.type)[0]!, id: field.id };
  return { ...nodeOf(element, name, options), repetition: REPETITIONS.repeated };
}

function nodeOf(field: Field, name: string, options: ParquetSchemaOptions): SchemaNode {
  const { type } = field;
  const { listLayout, mapLayout = "standard" } = options;
  if (listLayout === "repeated" && (type.kind === "list" || type.kind === "map"))
    return bareRepeated(field, name, options);
  const repetition = field.nullable ? REPETITIONS.optional : REPETITIONS.required;
  if (type.kind === "list")
    return { name, repetition, field, children: [repeatedFieldOfList(field as ListField, name, options)] };
  if (type.kind !== "map") {
    const children = childrenOf(type).map((child) => nodeOf(child, child.name, options));
    return { name, repetition, field, children };
  }
  const pair = [nodeOf(type.key, "key", options), nodeOf(type.value, "value", options)];
  const entries = repeatedGroup(
    mapLayout === "standard" ? "key_value" : "map",
    pair,
    mapLayout === "legacy_names" ? MAP_KEY_VALUE : undefined,
  );
  const annotation = mapLayout === "map_key_value" ? MAP_KEY_VALUE : undefined;
  return { name, repetition, field, children: [entries], annotation };
}

/** The fields without the ids that the file is not to have. */
export function withIds(fields: Field[], which: ParquetForm<"fieldIds"> = "all"): Field[] {
  if (which === "all") return fields;
  return fields.map(({ id, type, ...rest }) => ({
    ...rest,
    id: which === "odd" && id !== undefined && id % 2 === 1 ? id : undefined,
    type: isNested(type) ? { ...type, ...withChildren(type, withIds(childrenOf(type), which)) } : type,
  })) as Field[];
}

export function schemaTreeOf(fields: Field[], options: ParquetSchemaOptions): SchemaNode[] {
  return fields.map((field) => nodeOf(field, field.name, options));
}

/** Each leaf's `path_in_schema`. */
export function leafPathsOf(nodes: SchemaNode[], parents: Uint8Array[] = []): Uint8Array[][] {
  return nodes.flatMap(({ name, children }) => {
    const path = parents.concat([Buffer.from(name)]);
    return children.length === 0 ? [path] : leafPathsOf(children, path);
  });
}
