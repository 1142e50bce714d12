import { variantAsJson } from "../schema/literal-format.ts";
import { childrenOf, withChildren } from "../schema/traverse.ts";
import { type DataType, type Field, isNested, type Literal } from "../schema/types.ts";
import { decodeVariant } from "../schema/variant/decode.ts";
import { type Group, groupOf, shredder, unshredder } from "../schema/variant/shredding.ts";
import { literalAt, vectorOfLiterals } from "./literals.ts";
import {
  type BytesVector,
  elementsOf,
  type ListVector,
  offsetsFromZero,
  type StructVector,
  type Vector,
} from "./vector.ts";
import type { Workspace } from "./workspace.ts";

const VARIANT: DataType = { kind: "variant" };

/** Another type for a variant's values, and the way there for those that are not null. */
export interface VariantForm {
  type: DataType;
  convert(literal: Literal): Literal;
}

export const AS_JSON_TEXT: VariantForm = {
  type: { kind: "json" },
  convert: (literal) => variantAsJson(decodeVariant(literal as Uint8Array)),
};

export function asGroup(shape?: DataType): VariantForm {
  return { type: groupOf(shape), convert: shredder(shape) };
}

function converted(
  workspace: Workspace,
  from: DataType,
  vector: Vector,
  { type, convert }: VariantForm,
): Vector {
  const literals: Literal[] = [];
  // One at a time, so that the stored forms die young.
  for (let slot = 0; slot < vector.length; slot++) {
    const stored = literalAt(workspace, from, vector, slot);
    literals.push(stored === null ? null : convert(stored));
  }
  return vectorOfLiterals(workspace, type, literals);
}

export function variantsInForm(workspace: Workspace, variants: Vector, form: VariantForm): Vector {
  return converted(workspace, VARIANT, variants, form);
}

export function variantsAsJson(workspace: Workspace, variants: Vector): BytesVector {
  return variantsInForm(workspace, variants, AS_JSON_TEXT) as BytesVector;
}

/** Checks and rebuilds the variants that a file stores in a group. */
export function variantsOfGroups(workspace: Workspace, group: Group, groups: Vector): Vector {
  return converted(workspace, group, groups, { type: VARIANT, convert: unshredder(group) });
}

export function hasVariants(fields: Field[]): boolean {
  return fields.some(({ type }) => type.kind === "variant" || hasVariants(childrenOf(type)));
}

/** A field with each variant in it in another form, and the function that gives its vectors that form. */
export function replaceVariants(
  workspace: Workspace,
  field: Field,
  formOf: (variant: Field) => VariantForm,
): { field: Field; apply(vector: Vector): Vector } {
  const { type } = field;
  if (type.kind === "variant") {
    const form = formOf(field);
    return {
      field: { ...field, type: form.type },
      apply: (vector) => variantsInForm(workspace, vector, form),
    };
  }
  if (!isNested(type) || !hasVariants([field])) return { field, apply: (vector) => vector };
  const children = childrenOf(type).map((child) => replaceVariants(workspace, child, formOf));
  const applyToFields = (struct: Vector): Vector => ({
    ...(struct as StructVector),
    fields: children.map(({ apply }, index) => apply((struct as StructVector).fields[index]!)),
  });
  const replaced = children.map((child) => child.field);
  return {
    field: { ...field, type: withChildren(type, replaced) },
    apply(vector) {
      if (type.kind === "struct") return applyToFields(vector);
      const list = vector as ListVector;
      const elements = (type.kind === "map" ? applyToFields : children[0]!.apply)(
        elementsOf(workspace, list),
      );
      return { ...list, offsets: offsetsFromZero(workspace, list), elements };
    },
  };
}
