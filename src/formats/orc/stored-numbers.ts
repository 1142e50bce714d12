import { resizeIntegers } from "../../batch/expand.ts";
import { allocateFixed, type FixedVector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { widthOf } from "../../schema/layout.ts";
import { plainTypeOf, type StoredType } from "./types.ts";

export function isStoredFloat({ kind }: Pick<StoredType, "kind">): boolean {
  return kind === "float" || kind === "double";
}

/** Integers, dates or floats in the width of their ORC type, which is greater for unsigned and half-precision ones. */
export function asStoredNumbers(workspace: Workspace, stored: StoredType, given: FixedVector): FixedVector {
  if (!isStoredFloat(stored)) return resizeIntegers(workspace, given, widthOf(plainTypeOf(stored)!)!, false);
  if (given.width !== 2) return given;
  const extended = allocateFixed(workspace, 4, given.length);
  workspace.kernels.extendFloats(given.values, given.width, given.length, extended.width, extended.values);
  return extended;
}
