import type { Address } from "../batch/arena.ts";
import type { BytesVector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";

/** As in kernels/parse/pieces.ts. */
export const PIECE_BYTES = 8;

/** Where each value of a column lies in the input. */
export interface Pieces {
  address: Address;
  count: number;
  /** The pieces together are no longer than this. */
  mostBytes: number;
}

export function bytesOfPieces(workspace: Workspace, pieces: Pieces, validity: Address): BytesVector {
  const { address, count, mostBytes } = pieces;
  const offsets = workspace.scratch.allocate((count + 1) * 4);
  const data = workspace.scratch.fill(mostBytes, (out) =>
    workspace.kernels.copyPieces(address, count, offsets, out),
  );
  return { kind: "bytes", length: count, validity, offsets, data: data.address };
}
