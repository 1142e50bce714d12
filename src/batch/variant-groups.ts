import { VariantGroupLayout } from "#kernels/variant";
import type { DataType } from "../schema/types.ts";
import { type Group, METADATA, TYPED_VALUE, unshredder, VALUE } from "../schema/variant/shredding.ts";
import { fillSlots } from "./fill-slots.ts";
import { literalAt } from "./literals.ts";
import { type GroupPlan, partOf, planOfTyped } from "./variant-parts.ts";
import type { StructVector, Vector } from "./vector.ts";
import type { Workspace } from "./workspace.ts";

function fieldOf({ fields }: Group, groups: Vector, name: string) {
  const index = fields.findIndex((field) => field.name === name);
  return index < 0
    ? undefined
    : { type: fields[index]!.type, vector: (groups as StructVector).fields[index]! };
}

function planOf(workspace: Workspace, group: DataType, groups: Vector): GroupPlan {
  const [value, typed] = [VALUE, TYPED_VALUE].map((name) => fieldOf(group as Group, groups, name));
  return {
    ...(value && { value: partOf(workspace, value.vector) }),
    ...(typed && planOfTyped(workspace, typed.type, typed.vector, planOf)),
  };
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
