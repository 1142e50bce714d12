import { childrenOf } from "../../../schema/traverse.ts";
import type { Field } from "../../../schema/types.ts";
import { PHYSICAL_TYPES, REPETITIONS } from "../enums.ts";
import { annotationOf } from "./annotations.ts";
import type { LeafColumn } from "./columns.ts";
import type { ThriftWriter } from "./thrift.ts";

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

interface SchemaElement {
  name: string;
  childCount?: number;
  repetition?: number;
  field?: Field;
  leaf?: LeafColumn;
}

function elementsOf(field: Field, name: string, leaves: Iterator<LeafColumn, undefined>): SchemaElement[] {
  const repetition = field.nullable ? REPETITIONS.optional : REPETITIONS.required;
  const children = childrenOf(field.type);
  if (children.length === 0) return [{ name, repetition, field, leaf: leaves.next().value }];

  const group = repeatedGroupOf(field);
  const inner = children.flatMap((child, index) =>
    elementsOf(child, group?.children[index] ?? child.name, leaves),
  );
  if (!group) return [{ name, repetition, field, childCount: children.length }, ...inner];
  const repeated = { name: group.name, repetition: REPETITIONS.repeated, childCount: children.length };
  return [{ name, repetition, field, childCount: 1 }, repeated, ...inner];
}

function writeElement(
  thrift: ThriftWriter,
  { name, childCount, repetition, field, leaf }: SchemaElement,
): void {
  const { logical, converted } =
    field && leaf?.physicalType !== "INT96" ? annotationOf(field.type, leaf?.annotateInteger ?? false) : {};
  const decimal = field?.type.kind === "decimal" ? field.type : undefined;
  thrift.i32(1, leaf && PHYSICAL_TYPES[leaf.physicalType]).i32(2, leaf?.fixedLength);
  thrift.i32(3, repetition).string(4, name).i32(5, childCount);
  thrift.i32(6, converted).i32(7, decimal?.scale).i32(8, decimal?.precision).i32(9, field?.id);
  if (!logical) return;
  logical(thrift.begin(10));
  thrift.end();
}

/** The schema's elements as the footer lists them: depth first, under a root. */
export function serializeSchema(thrift: ThriftWriter, fields: Field[], columns: LeafColumn[]): Uint8Array[] {
  const leaves = columns.values();
  const root = { name: "schema", childCount: fields.length };
  const elements = [root, ...fields.flatMap((field) => elementsOf(field, field.name, leaves))];
  return elements.map((element) => {
    writeElement(thrift, element);
    return thrift.finish().slice();
  });
}
