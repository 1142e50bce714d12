import { PartLayout, Shredding, type VariantGroup, VariantGroupLayout } from "#kernels/variant";
import type { PrimitiveType } from "../schema/types.ts";
import { type Group, METADATA, TYPED_VALUE, unshredder, VALUE } from "../schema/variant/shredding.ts";
import { compareKeys, typeIdOf } from "../schema/variant/value.ts";
import type { Address } from "./arena.ts";
import { fillSlots } from "./fill-slots.ts";
import { literalAt } from "./literals.ts";
import type { ListVector, StructVector, Vector } from "./vector.ts";
import type { Workspace } from "./workspace.ts";

function partOf(workspace: Workspace, vector: Vector): Address {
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

function fieldOf({ fields }: Group, groups: Vector, name: string) {
  const index = fields.findIndex((field) => field.name === name);
  return index < 0
    ? undefined
    : { type: fields[index]!.type, vector: (groups as StructVector).fields[index]! };
}

/** Describes a group's vectors to the kernel. */
function planOf(workspace: Workspace, group: Group, groups: Vector): Partial<VariantGroup> {
  const [value, typed] = [VALUE, TYPED_VALUE].map((name) => fieldOf(group, groups, name));
  const plan = { value: value ? partOf(workspace, value.vector) : 0 };
  if (!typed) return plan;
  const { type, vector } = typed;
  const shredded = (shredding: Shredding, children: Partial<VariantGroup>[] = []) => ({
    ...plan,
    shredding: Shredding[shredding],
    typed: partOf(workspace, vector),
    children: workspace.copyInStructs(VariantGroupLayout, children).address,
    childCount: children.length,
  });
  if (type.kind === "list")
    return shredded("list", [planOf(workspace, type.element.type as Group, (vector as ListVector).elements)]);
  if (type.kind !== "struct") {
    const scale = type.kind === "decimal" ? type.scale : 0;
    return { ...shredded("scalar"), typeId: typeIdOf(type as PrimitiveType), scale };
  }
  const fields = [...type.fields.entries()].sort(([, left], [, right]) => compareKeys(left.name, right.name));
  const members = fields.map(([index, field]) => {
    const { address: name, length: nameLength } = workspace.copyIn(Buffer.from(field.name));
    return {
      ...planOf(workspace, field.type as Group, (vector as StructVector).fields[index]!),
      name,
      nameLength,
    };
  });
  return shredded("object", members);
}

/** Checks and rebuilds the variants that a file stores in a group. */
export function variantsOfGroups(workspace: Workspace, group: Group, groups: Vector): Vector {
  const { validity, length } = groups;
  const metadata = partOf(workspace, fieldOf(group, groups, METADATA)!.vector);
  const plan = workspace.copyInStructs(VariantGroupLayout, [planOf(workspace, group, groups)]).address;
  const unshred = unshredder(group);
  return fillSlots(workspace, groups, {
    append: (...output) => workspace.kernels.joinVariants(metadata, plan, validity, length, ...output),
    bytesOf: (slot) => unshred(literalAt(workspace, group, groups, slot)) as Uint8Array,
  });
}
