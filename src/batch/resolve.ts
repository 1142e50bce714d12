import { badInput } from "../base/error.ts";
import type { Resolution, ResolvedField } from "../schema/resolve.ts";
import type { PrimitiveType } from "../schema/types.ts";
import { vectorOfLiterals } from "./literals.ts";
import { createPromoter } from "./promote.ts";
import { take } from "./select.ts";
import { variantsOfGroups } from "./variant-groups.ts";
import {
  ALL_VALID,
  type Batch,
  countValid,
  type LeafVector,
  type ListVector,
  type StructVector,
  type Vector,
} from "./vector.ts";
import type { Workspace } from "./workspace.ts";

/** Makes a wanted field from the struct that holds it in the file. */
type MakeField = (parent: StructVector) => Vector;

function structOf(length: number, fields: Vector[]): StructVector {
  return { kind: "struct", length, validity: ALL_VALID, fields };
}

function compileStruct(
  workspace: Workspace,
  children: ResolvedField[],
  path: string[],
): (stored: StructVector) => StructVector {
  const makers = children.map((child) => compileField(workspace, child, [...path, child.field.name]));
  return (stored) => ({
    kind: "struct",
    length: stored.length,
    validity: stored.validity,
    fields: makers.map((make) => make(stored)),
  });
}

function compileStored(
  workspace: Workspace,
  resolved: ResolvedField & { kind: "leaf" | "nested" },
  path: string[],
): (stored: Vector) => Vector {
  const { type } = resolved.field;
  if (resolved.kind === "leaf") {
    const group = resolved.stored.type;
    if (group.kind === "struct") return (stored) => variantsOfGroups(workspace, group, stored);
    const promote = createPromoter(
      workspace,
      path.join("."),
      resolved.stored.type as PrimitiveType,
      type as PrimitiveType,
      resolved.promotion,
    );
    return (stored) => promote(stored as LeafVector);
  }
  const makeStruct = compileStruct(workspace, resolved.children, path);
  if (type.kind === "struct") return (stored) => makeStruct(stored as StructVector);
  return (stored) => {
    const { length, validity, offsets, elements } = stored as ListVector;
    const entries =
      type.kind === "map"
        ? makeStruct(elements as StructVector)
        : makeStruct(structOf(elements.length, [elements])).fields[0]!;
    return { kind: "list", length, validity, offsets, elements: entries };
  };
}

function compileField(workspace: Workspace, resolved: ResolvedField, path: string[]): MakeField {
  if (resolved.kind === "constant") {
    const value = vectorOfLiterals(workspace, resolved.field.type, [resolved.value], workspace.constants);
    return ({ length, validity }) =>
      take(workspace, value, { indices: workspace.filled(length * 4, 0), count: length }, validity);
  }
  const convert = compileStored(workspace, resolved, path);
  const needsCheck = resolved.stored.nullable && !resolved.field.nullable;
  return (parent) => {
    const stored = parent.fields[resolved.index]!;
    if (needsCheck && countValid(workspace, stored) < countValid(workspace, parent)) {
      throw badInput(
        `Column ${path.join(".")} is required, but the file holds a null in it. Make it optional.`,
        { column: path.join(".") },
      );
    }
    return convert(stored);
  };
}

/** Turns batches of the resolution's projection into batches of the wanted fields. Defaults are converted once. */
export function createResolver(workspace: Workspace, { columns }: Resolution): (batch: Batch) => Batch {
  const makeStruct = compileStruct(workspace, columns, []);
  return ({ rowCount, columns: stored }) => ({
    rowCount,
    columns: makeStruct(structOf(rowCount, stored)).fields,
  });
}
