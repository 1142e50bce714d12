// Describes vectors to the kernels that make variants of them.
import { PartLayout, Shredding, type VariantGroup, VariantGroupLayout } from "#kernels/variant";
import type { DataType, Field, PrimitiveType } from "../schema/types.ts";
import { compareKeys, typeIdOf } from "../schema/variant/value.ts";
import type { Address } from "./arena.ts";
import type { ListVector, StructVector, Vector } from "./vector.ts";
import type { Workspace } from "./workspace.ts";

export type GroupPlan = Partial<VariantGroup>;

export function partOf(workspace: Workspace, vector: Vector): Address {
  const entries = vector.kind === "dictionary" ? vector.dictionary : vector;
  const part = {
    validity: vector.validity,
    indices: vector.kind === "dictionary" ? vector.indices : 0,
    offsets: "offsets" in entries ? entries.offsets : 0,
    ...(entries.kind === "bytes" && { data: entries.data }),
    ...(entries.kind === "fixed" && { data: entries.values, width: entries.width }),
  };
  return workspace.copyInStructs(PartLayout, [part]).address;
}

/** An object's members, in the order of its keys, each with its index among `fields`. */
export function inKeyOrder(fields: Field[]): [number, Field][] {
  return [...fields.entries()].sort(([, left], [, right]) => compareKeys(left.name, right.name));
}

/** The plan of a vector of a type that a variant can hold. `planOfInner` gives those of its elements or fields. */
export function planOfTyped(
  workspace: Workspace,
  type: DataType,
  vector: Vector,
  planOfInner: (workspace: Workspace, type: DataType, vector: Vector) => GroupPlan,
): GroupPlan {
  const planOf = (shredding: Shredding, children: GroupPlan[] = []) => ({
    shredding: Shredding[shredding],
    typed: partOf(workspace, vector),
    children: workspace.copyInStructs(VariantGroupLayout, children).address,
    childCount: children.length,
  });
  if (type.kind === "list")
    return planOf("list", [planOfInner(workspace, type.element.type, (vector as ListVector).elements)]);
  if (type.kind !== "struct") {
    const scale = type.kind === "decimal" ? type.scale : 0;
    return { ...planOf("scalar"), typeId: typeIdOf(type as PrimitiveType), scale };
  }
  const members = inKeyOrder(type.fields).map(([index, field]) => {
    const { address: name, length: nameLength } = workspace.copyIn(Buffer.from(field.name));
    return {
      ...planOfInner(workspace, field.type, (vector as StructVector).fields[index]!),
      name,
      nameLength,
    };
  });
  return planOf("object", members);
}
