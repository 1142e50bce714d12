import { childrenOf, withChildren } from "../schema/traverse.ts";
import { type DataType, type Field, isNested, type Literal } from "../schema/types.ts";
import { groupOf, shredder } from "../schema/variant/shredding.ts";
import { fillSlots } from "./fill-slots.ts";
import { literalAt, vectorOfLiterals } from "./literals.ts";
import { flatten } from "./select.ts";
import {
  type BytesVector,
  elementsOf,
  type LeafVector,
  type ListVector,
  OFFSET_BYTES,
  offsetsFromZero,
  type StructVector,
  spanOf,
  type Vector,
} from "./vector.ts";
import type { Workspace } from "./workspace.ts";

const VARIANT: DataType = { kind: "variant" };

/** The type in which a format stores variants, and the conversion to it. */
export interface VariantForm {
  type: DataType;
  convert(workspace: Workspace, variants: Vector): Vector;
}

/** A form that no kernel makes. `change` gets the values that are not null. */
export function valueByValue(
  from: DataType,
  type: DataType,
  change: (literal: Literal) => Literal,
): VariantForm {
  function convert(workspace: Workspace, vector: Vector): Vector {
    const literals: Literal[] = [];
    // One at a time, so that the garbage collector frees each stored value cheaply, in its young generation.
    for (let slot = 0; slot < vector.length; slot++) {
      const stored = literalAt(workspace, from, vector, slot);
      literals.push(stored === null ? null : change(stored));
    }
    return vectorOfLiterals(workspace, type, literals);
  }
  return { type, convert };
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

function unshreddedGroups(workspace: Workspace, variants: Vector): Vector {
  const { scratch, kernels } = workspace;
  const whole = flatVariants(workspace, variants);
  const { validity, length } = whole;
  const fields = [true, false].map((isMetadata): Vector => {
    const offsets = scratch.allocate((length + 1) * OFFSET_BYTES);
    const { address: data } = scratch.fill(spanOf(workspace, whole).length, (out) =>
      kernels.splitVariants(whole.offsets, whole.data, validity, length, isMetadata, offsets, out),
    );
    return { kind: "bytes", length, validity, offsets, data };
  });
  return { kind: "struct", length, validity, fields };
}

export function asGroup(shape?: DataType): VariantForm {
  return shape
    ? valueByValue(VARIANT, groupOf(shape), shredder(shape))
    : { type: groupOf(), convert: unshreddedGroups };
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
