import { clearNulls } from "../../batch/expand.ts";
import { flatten } from "../../batch/select.ts";
import {
  elementsOf,
  type LeafVector,
  type ListVector,
  offsetsFromZero,
  type StructVector,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { childrenOf, withChildren } from "../../schema/traverse.ts";
import { type DataType, isNested } from "../../schema/types.ts";
import { hashAlike } from "../cells/conform.ts";
import { matchFields } from "../cells/match-fields.ts";
import { differInMeaning } from "../cells/values.ts";
import { type DeclaredLoss, LOSSES, lossesAt } from "./registry.ts";

interface Values {
  type: DataType;
  vector: Vector;
}

/** Whether a loss that gives this other type can have given the found values just as they are stored. */
function isFoundAs(result: DataType, found: DataType | undefined): boolean {
  return result.kind === found?.kind && hashAlike(result, found) && !differInMeaning(result, found);
}

/** The found type of each of a nested type's children, where there is one. */
function foundChildrenOf(type: DataType, found: DataType | undefined): (DataType | undefined)[] {
  if (found?.kind !== type.kind) return [];
  const children = childrenOf(found);
  const places = type.kind === "struct" ? matchFields(children, type.fields) : [...children.keys()];
  return places.map((place) => children[place]?.type);
}

/**
 * The expected values with a loss's usual result in every leaf that it is accepted for, or the same object if kernels
 * can change none. `losses` differ in their paths alone. The type is the same object unless a leaf's has changed.
 */
export function usualResultOf(
  workspace: Workspace,
  losses: DeclaredLoss[],
  expected: Values,
  found: DataType | undefined,
  path: string[] = [],
): Values {
  const { type, vector } = expected;
  if (!isNested(type)) {
    const [loss] = lossesAt(losses, path, type);
    const inBulk = loss && LOSSES.get(loss.name)!.inBulk;
    if (!inBulk) return expected;
    const flat = clearNulls(workspace, flatten(workspace, vector as LeafVector));
    const result = inBulk(workspace, { type, vector: flat }, loss.argument, found ?? type);
    return result && (result.type === type || isFoundAs(result.type, found)) ? result : expected;
  }

  const fields = childrenOf(type);
  const foundTypes = foundChildrenOf(type, found);
  const entries = type.kind === "struct" ? vector : elementsOf(workspace, vector as ListVector);
  const vectors = type.kind === "list" ? [entries] : (entries as StructVector).fields;
  const results = fields.map((field, place) => {
    const child = { type: field.type, vector: vectors[place]! };
    // A map's entries are lined up by their keys, so those go one by one.
    if (type.kind === "map" && place === 0) return child;
    return usualResultOf(workspace, losses, child, foundTypes[place], [...path, field.name]);
  });
  const children = fields.map((field, place) => ({ ...field, type: results[place]!.type }));
  const keepsType = fields.every((field, place) => field.type === children[place]!.type);
  if (keepsType && results.every((result, place) => result.vector === vectors[place])) return expected;
  const changed = results.map((result) => result.vector);
  const inner = type.kind === "list" ? changed[0]! : { ...(entries as StructVector), fields: changed };
  const list = vector as ListVector;
  return {
    type: keepsType ? type : withChildren(type, children),
    vector:
      type.kind === "struct"
        ? inner
        : { ...list, offsets: offsetsFromZero(workspace, list), elements: inner },
  };
}
