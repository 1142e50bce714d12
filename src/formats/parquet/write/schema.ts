import { childrenOf } from "../../../schema/traverse.ts";
import type { Field } from "../../../schema/types.ts";
import { PHYSICAL_TYPES, REPETITIONS } from "../enums.ts";
import { annotationOf } from "./annotations.ts";
import type { LeafColumn } from "./columns.ts";
import { binary, child, i32, type Struct, struct } from "./thrift.ts";

/** The repeated group between a list or map and its children, and the names that those must have. */
const REPEATED_GROUPS = {
  list: { name: "list", children: ["element"] },
  map: { name: "key_value", children: ["key", "value"] },
};

function repeatedGroupOf({ type }: Field) {
  return type.kind === "list" || type.kind === "map" ? REPEATED_GROUPS[type.kind] : undefined;
}

export function pathInSchema(path: Field[]): string[] {
  return path.flatMap((field, depth) => {
    const parent = path[depth - 1];
    const group = parent && repeatedGroupOf(parent);
    return group ? [group.name, group.children[childrenOf(parent.type).indexOf(field)]!] : [field.name];
  });
}

function elementsOf(field: Field, name: string, leaves: Iterator<LeafColumn, undefined>): Struct[] {
  const children = childrenOf(field.type);
  const group = repeatedGroupOf(field);
  const leaf = children.length === 0 ? leaves.next().value : undefined;
  const { logical, converted } =
    leaf?.physicalType === "INT96" ? {} : annotationOf(field.type, leaf?.annotateInteger ?? false);
  const decimal = field.type.kind === "decimal" ? field.type : undefined;
  const childCount = group ? 1 : children.length;
  const element = struct(
    i32(1, leaf && PHYSICAL_TYPES[leaf.physicalType]),
    i32(2, leaf?.fixedLength),
    i32(3, field.nullable ? REPETITIONS.optional : REPETITIONS.required),
    binary(4, name),
    i32(5, leaf ? undefined : childCount),
    i32(6, converted),
    i32(7, decimal?.scale),
    i32(8, decimal?.precision),
    i32(9, field.id),
    child(10, logical),
  );
  return [
    element,
    ...(group ? [struct(i32(3, REPETITIONS.repeated), binary(4, group.name), i32(5, children.length))] : []),
    ...children.flatMap((inner, index) => elementsOf(inner, group?.children[index] ?? inner.name, leaves)),
  ];
}

/** The schema as the footer lists it: depth first, under a root. */
export function schemaElements(fields: Field[], columns: LeafColumn[]): Struct[] {
  const leaves = columns.values();
  const root = struct(binary(4, "schema"), i32(5, fields.length));
  return [root, ...fields.flatMap((field) => elementsOf(field, field.name, leaves))];
}
