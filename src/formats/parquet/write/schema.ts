import type { ParquetForm } from "../../../schema/parquet-options.ts";
import { PHYSICAL_TYPES } from "../enums.ts";
import { type Annotation, annotationInForm } from "./annotations.ts";
import type { LeafColumn } from "./columns.ts";
import type { SchemaNode } from "./schema-tree.ts";
import type { ThriftWriter } from "./thrift.ts";

function writeElement(
  thrift: ThriftWriter,
  { name, children, repetition, field }: SchemaNode,
  leaf: LeafColumn | undefined,
  { logical, converted }: Annotation,
): void {
  const decimal = field?.type.kind === "decimal" ? field.type : undefined;
  thrift.i32(1, leaf && PHYSICAL_TYPES[leaf.physicalType]).i32(2, leaf?.fixedLength);
  thrift
    .i32(3, repetition)
    .string(4, name)
    .i32(5, leaf ? undefined : children.length);
  thrift.i32(6, converted).i32(7, decimal?.scale).i32(8, decimal?.precision).i32(9, field?.id);
  if (!logical) return;
  logical(thrift.begin(10));
  thrift.end();
}

/** The schema's elements as the footer lists them: depth first, under a root. */
export function serializeSchema(
  thrift: ThriftWriter,
  tree: SchemaNode[],
  columns: LeafColumn[],
  form: ParquetForm<"annotations"> = "both",
): Uint8Array[] {
  const leaves = columns.values();
  const elements = [thrift.string(4, "schema").i32(5, tree.length).finish().slice()];
  function visit(node: SchemaNode): void {
    const { field, children } = node;
    const leaf = children.length === 0 ? leaves.next().value : undefined;
    const ofType =
      field && leaf?.physicalType !== "INT96"
        ? annotationInForm(field.type, leaf?.annotateInteger ?? false, form)
        : {};
    writeElement(thrift, node, leaf, node.annotation ?? ofType);
    elements.push(thrift.finish().slice());
    children.forEach(visit);
  }
  tree.forEach(visit);
  return elements;
}
