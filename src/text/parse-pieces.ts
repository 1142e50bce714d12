import { QUOTED, Reason, StopLayout } from "#kernels/parse";
import { LakeproofError } from "../base/error.ts";
import type { Address, Span } from "../batch/arena.ts";
import { ALL_VALID, type BytesVector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { shown } from "../schema/written.ts";

export { PIECE_BYTES } from "#kernels/parse";

const REASONS = Object.keys(Reason) as Reason[];
/** More bytes than an error message shows of a value. */
const EXCERPT_BYTES = 256;

/** Where each value of a column lies in the input. */
export interface Pieces {
  address: Address;
  count: number;
}

export interface Piece extends Span {
  isQuoted: boolean;
}

/** Why and where a kernel that splits text stopped. */
export interface Stop {
  reason: Reason;
  address: Address;
  detail: number;
  rest: Address;
}

/** A fault at an address in the input. Whoever knows the line adds it to the message. */
export class TextError extends LakeproofError {
  readonly address: Address;

  constructor(address: Address, message: string, column?: string) {
    super(message, { code: column === undefined ? "BAD_INPUT" : "BAD_VALUE", column });
    this.address = address;
  }
}

/** A value that its column does not take. `fault` follows the column's name. */
export function valueError(address: Address, column: string, fault: string): TextError {
  return new TextError(address, `Column ${column}${fault}`, column);
}

/** Runs a kernel that takes the address of a `Stop`. */
export function withStop(workspace: Workspace, split: (stop: Address) => void): Stop {
  const stop = workspace.filled(StopLayout.byteLength, 0);
  split(stop);
  const { reason, address, detail, rest } = StopLayout.load(workspace.view, stop);
  return { reason: REASONS[reason]!, address, detail, rest };
}

/** A null has the address 0. */
export function pieceAt(workspace: Workspace, { address }: Pieces, slot: number): Piece {
  const lengthAndFlags = workspace.uint32At(address, slot * 2 + 1);
  return {
    address: workspace.uint32At(address, slot * 2),
    length: lengthAndFlags & (QUOTED - 1),
    isQuoted: (lengthAndFlags & QUOTED) !== 0,
  };
}

export function textOf(workspace: Workspace, { address, length }: Span): string {
  return workspace.bytes.toString("utf8", address, address + length);
}

/** The start of some text, in quotes, for a message. */
export function excerptOf(workspace: Workspace, { address, length }: Span): string {
  return shown(textOf(workspace, { address, length: Math.min(length, EXCERPT_BYTES) }));
}

/** The pieces that are not null, one by one, for rare paths. */
export function* eachPiece(workspace: Workspace, pieces: Pieces): Generator<Piece> {
  for (let slot = 0; slot < pieces.count; slot++) {
    const piece = pieceAt(workspace, pieces, slot);
    if (piece.address !== 0) yield piece;
  }
}

export function validityOfPieces(workspace: Workspace, pieces: Pieces, emptyIsNull = false): Address {
  const validity = workspace.scratch.allocate(pieces.count);
  const nullCount = workspace.kernels.markNullPieces(pieces.address, pieces.count, emptyIsNull, validity);
  return nullCount > 0 ? validity : ALL_VALID;
}

export function bytesOfPieces(
  workspace: Workspace,
  { address, count }: Pieces,
  validity: Address,
): BytesVector {
  const { kernels, scratch } = workspace;
  const offsets = scratch.allocate((count + 1) * 4);
  const byteLength = kernels.sumPieceLengths(address, count);
  const data = scratch.allocate(byteLength);
  kernels.copyPieces(address, count, byteLength, offsets, data);
  return { kind: "bytes", length: count, validity, offsets, data };
}
