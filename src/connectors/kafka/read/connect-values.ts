import { badInput } from "../../../base/error.ts";
import { decimalsOfBigEndian, resizeIntegers } from "../../../batch/expand.ts";
import { flatten } from "../../../batch/select.ts";
import {
  type BytesVector,
  type LeafVector,
  type ListVector,
  spanOf,
  type Vector,
} from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { widthOf } from "../../../schema/layout.ts";
import {
  type DataType,
  type Field,
  isBinary,
  isNested,
  isNumber,
  type PrimitiveType,
} from "../../../schema/types.ts";
import { connectFieldOf, isConnectArray } from "../../../spec/changes/connect-types.ts";
import { parseColumn } from "../../../text/parse-column.ts";
import { excerptOf, PIECE_BYTES, type Pieces, pieceAt } from "../../../text/parse-pieces.ts";

/** The type that a column is read as: its own, unless Debezium has only widened it. */
export function receivedTypeOf(field: Field): DataType {
  const { type } = field;
  if (type.kind === "list" && isConnectArray(type))
    return { ...type, element: { ...type.element, type: receivedTypeOf(type.element) } };
  return isNumber(type) || isBinary(type) ? connectFieldOf(field, false).type : type;
}

function piecesOf(workspace: Workspace, { offsets, data, validity, length }: BytesVector): Pieces {
  const address = workspace.scratch.allocate(length * PIECE_BYTES);
  workspace.kernels.piecesOfBytes(data, offsets, validity, length, address);
  return { address, count: length };
}

function decodeBase64(workspace: Workspace, column: string, texts: BytesVector): BytesVector {
  const pieces = piecesOf(workspace, texts);
  const offsets = workspace.scratch.allocate((texts.length + 1) * 4);
  const data = workspace.scratch.allocate(spanOf(workspace, texts).length);
  const slot = workspace.kernels.parseBase64Pieces(pieces.address, pieces.count, offsets, data);
  if (slot < 0) return { ...texts, offsets, data };
  throw badInput(
    `Column ${column}: ${excerptOf(workspace, pieceAt(workspace, pieces, slot))} is not Base64. Keep Debezium's default decimal.handling.mode and binary.handling.mode.`,
    { column },
  );
}

/** The values of `received`, from the type that they were sent as. */
export function fromConnectValues(
  workspace: Workspace,
  sent: DataType,
  received: Field,
  vector: Vector,
): Vector {
  const { name, type } = received;
  if (sent.kind === "list" && type.kind === "list") {
    const { element } = type;
    const list = vector as ListVector;
    const elements = fromConnectValues(workspace, sent.element.type, { ...element, name }, list.elements);
    return { ...list, elements };
  }
  if (sent.kind === type.kind) return vector;
  const flat = flatten(workspace, vector as LeafVector);
  if (flat.kind === "fixed") return resizeIntegers(workspace, flat, widthOf(type as PrimitiveType)!);
  if (type.kind === "binary") return decodeBase64(workspace, name, flat);
  if (type.kind === "decimal")
    return decimalsOfBigEndian(workspace, decodeBase64(workspace, name, flat), widthOf(type)!);
  const column = { workspace, path: name, isJson: isNested(type), isInferred: false };
  return parseColumn(column, type, type, piecesOf(workspace, flat));
}
