import { resizeIntegers, toShortestBigEndian } from "../../batch/expand.ts";
import { createPromoter } from "../../batch/promote.ts";
import { flatten } from "../../batch/select.ts";
import {
  asBytes,
  type BytesVector,
  elementsOf,
  type FixedVector,
  type LeafVector,
  type ListVector,
  offsetsFromZero,
  spanOf,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type Field, isBinary, isNested, type PrimitiveType } from "../../schema/types.ts";
import { isConnectDecimal } from "../../spec/changes/connect-types.ts";
import { jsonCell } from "../../text/json.ts";
import { rewrite, textsOf } from "../../text/leaf-cell.ts";
import { toText } from "../../text/to-text.ts";

/** Wide enough for a uint64 to keep its sign. */
const WIDE_BYTES = 16;

function respell(
  workspace: Workspace,
  kernel: "writeBase64" | "writeZonedTimes" | "writeSignedYears",
  vector: LeafVector,
): BytesVector {
  const texts = asBytes(workspace, flatten(workspace, vector));
  const capacity = Math.ceil((spanOf(workspace, texts).length * 4) / 3) + texts.length * 4;
  return rewrite(workspace, texts, capacity, (offsets, data) =>
    workspace.kernels[kernel](texts.offsets, texts.data, texts.length, offsets, data),
  );
}

function stringsOf(
  workspace: Workspace,
  type: PrimitiveType,
  { connect }: Field,
  vector: LeafVector,
): LeafVector {
  if (isBinary(type)) return respell(workspace, "writeBase64", vector);
  if (isConnectDecimal(type)) {
    const flat = flatten(workspace, vector) as FixedVector;
    const signed = type.kind === "int" ? resizeIntegers(workspace, flat, WIDE_BYTES, false) : flat;
    return respell(workspace, "writeBase64", toShortestBigEndian(workspace, signed));
  }
  const texts = toText(workspace, type, vector);
  if (!connect || !("utc" in type)) return texts;
  return respell(workspace, type.kind === "time" ? "writeZonedTimes" : "writeSignedYears", texts);
}

/** A column's values as those of `sent`, which is what `connectFieldOf` makes of it. */
export function toConnectValues(
  workspace: Workspace,
  { name, type }: Field,
  sent: Field,
  vector: Vector,
): Vector {
  if (type.kind === "list" && sent.type.kind === "list") {
    const list = vector as ListVector;
    const elements = toConnectValues(workspace, type.element, sent.type.element, elementsOf(workspace, list));
    return { ...list, offsets: offsetsFromZero(workspace, list), elements };
  }
  if (isNested(type)) return textsOf(workspace, jsonCell(workspace, type, vector, name), vector.length);
  if (sent.type.kind === "string") return stringsOf(workspace, type, sent, vector as LeafVector);
  const promote = createPromoter(workspace, name, type, sent.type as PrimitiveType, { kind: "keep" });
  return promote(vector as LeafVector);
}
