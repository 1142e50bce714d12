import type { Arena } from "./arena.ts";
import { ALL_VALID, asBytes, type BytesVector, type LeafVector, spanOf } from "./vector.ts";
import type { Workspace } from "./workspace.ts";

/** Bytes that every row gets, or a vector that gives each row its own. Validity is ignored. */
export type Piece = Uint8Array | LeafVector;

/** The four words that kernels/vector/concatenate.ts reads for a piece, and the bytes that it adds in all. */
function describe(
  workspace: Workspace,
  piece: Piece,
  rowCount: number,
): { words: number[]; byteLength: number } {
  if (piece instanceof Uint8Array) {
    return {
      words: [workspace.copyIn(piece).address, 0, 0, piece.length],
      byteLength: piece.length * rowCount,
    };
  }
  const flat = asBytes(workspace, piece.kind === "dictionary" ? piece.dictionary : piece);
  const indices = piece.kind === "dictionary" ? piece.indices : 0;
  const byteLength = indices
    ? workspace.kernels.sumGatheredLengths(flat.offsets, indices, rowCount)
    : spanOf(workspace, flat).length;
  return { words: [flat.data, flat.offsets, indices, 0], byteLength };
}

/** Joins the pieces of each row. The rows' bytes lie back to back in `arena`. */
export function concatenate(
  workspace: Workspace,
  pieces: Piece[],
  rowCount: number,
  arena: Arena = workspace.scratch,
): BytesVector {
  const described = pieces.map((piece) => describe(workspace, piece, rowCount));
  const plan = workspace.copyIn(Uint32Array.from(described.flatMap(({ words }) => words))).address;
  const offsets = workspace.scratch.allocate((rowCount + 1) * 4);
  const data = arena.allocate(described.reduce((sum, { byteLength }) => sum + byteLength, 0));
  workspace.kernels.concatenateRows(plan, pieces.length, rowCount, offsets, data);
  return { kind: "bytes", length: rowCount, validity: ALL_VALID, offsets, data };
}
