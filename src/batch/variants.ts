import { childrenOf, withChildren } from "../schema/traverse.ts";
import { type DataType, type Field, isNested, STRING } from "../schema/types.ts";
import { groupOf } from "../schema/variant/shredding.ts";
import { fillSlots } from "./fill-slots.ts";
import { literalAt } from "./literals.ts";
import { flatten } from "./select.ts";
import { shredVariants } from "./shred-variants.ts";
import {
  type BytesVector,
  elementsOf,
  type LeafVector,
  type ListVector,
  offsetsFromZero,
  type StructVector,
  type Vector,
} from "./vector.ts";
import type { Workspace } from "./workspace.ts";

/** The type in which a format stores variants, and the conversion to it. */
export interface VariantForm {
  type: DataType;
  convert(workspace: Workspace, variants: Vector): Vector;
}

function flatVariants(workspace: Workspace, variants: Vector): BytesVector {
  return flatten(workspace, variants as LeafVector) as BytesVector;
}

export function variantsAsJson(workspace: Workspace, variants: Vector): BytesVector {
  const { offsets, data, validity, length } = flatVariants(workspace, variants);
  return fillSlots(workspace, variants, {
    append: (...output) => workspace.kernels.writeVariantsAsJson(offsets, data, validity, length, ...output),
  });
}

export const AS_JSON_TEXT: VariantForm = { type: { kind: "json" }, convert: variantsAsJson };

/** `parse` makes the variants of the texts that the kernel leaves, or throws. */
export function variantsOfJson(
  workspace: Workspace,
  texts: BytesVector,
  parse: (json: string, slot: number) => Uint8Array,
): BytesVector {
  const { offsets, data, validity, length } = texts;
  return fillSlots(workspace, texts, {
    append: (...output) => workspace.kernels.parseJsonVariants(offsets, data, validity, length, ...output),
    bytesOf: (slot) => parse(literalAt(workspace, STRING, texts, slot) as string, slot),
  });
}

export function asGroup(shape?: DataType): VariantForm {
  return {
    type: groupOf(shape),
    convert: (workspace, variants) => shredVariants(workspace, flatVariants(workspace, variants), shape),
  };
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
      apply: (vector) => form.convert(workspace, vector),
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
