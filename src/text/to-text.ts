import type { FlatVector, LeafVector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { isText, type PrimitiveType } from "../schema/types.ts";
import { canonicalCell, textsOf, withFewestValues } from "./leaf-cell.ts";

/**
 * Each value's canonical text as UTF-8, in the scratch arena. Nulls stay null and text is returned as it is.
 * A dictionary's entries are formatted once.
 */
export function toText(workspace: Workspace, type: PrimitiveType, source: LeafVector): LeafVector {
  if (isText(type)) return source;
  const format = (flat: FlatVector) => textsOf(workspace, canonicalCell(workspace, type, flat), flat.length);
  const vector = withFewestValues(workspace, source);
  return vector.kind === "dictionary" ? { ...vector, dictionary: format(vector.dictionary) } : format(vector);
}
