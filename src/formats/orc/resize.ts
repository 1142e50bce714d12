import { allocateFixed, type FixedVector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";

/** Cuts or extends integers without nulls to another width. */
export function resizeIntegers(
  workspace: Workspace,
  vector: FixedVector,
  width: number,
  signed: boolean,
): FixedVector {
  if (vector.width === width) return vector;
  const resized = allocateFixed(workspace, width, vector.length);
  workspace.kernels.resizeIntegers(vector.values, vector.width, vector.length, signed, width, resized.values);
  return resized;
}
