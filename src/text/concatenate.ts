import { ALL_VALID, asBytes, type BytesVector, type LeafVector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { type Cell, joinCells } from "./cells.ts";
import { leafCell, textCell } from "./leaf-cell.ts";

/** Text that every row gets, or a cell that gives each row its own. */
export type Piece = string | Cell;

/** The values' own bytes, whatever their type. */
export function bytesCell(workspace: Workspace, vector: LeafVector): Cell {
  return leafCell(workspace, vector, (flat) => textCell(asBytes(workspace, flat)));
}

function emptyCell(workspace: Workspace, rowCount: number): Cell {
  const offsets = workspace.filled((rowCount + 1) * 4, 0);
  return textCell({ kind: "bytes", length: rowCount, validity: ALL_VALID, offsets, data: offsets });
}

/** Joins the pieces of each row, in the scratch arena. A null adds nothing. */
export function concatenate(workspace: Workspace, pieces: Piece[], rowCount: number): BytesVector {
  const cells: Cell[] = [];
  let lead = "";
  for (const piece of pieces) {
    if (typeof piece === "string") {
      lead += piece;
      continue;
    }
    cells.push({ ...piece, lead });
    lead = "";
  }
  if (lead !== "" || cells.length === 0) cells.push({ ...emptyCell(workspace, rowCount), lead });
  return joinCells(workspace, cells, rowCount);
}
