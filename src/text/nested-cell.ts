import { ALL_VALID, type ListVector, type StructVector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { type Cell, cellOf, joinCells } from "./cells.ts";
import { textCell } from "./leaf-cell.ts";

/** Puts a separator before every cell but the first. */
export function separate(cells: Cell[], separator: string): Cell[] {
  return cells.map((cell, index) => (index === 0 ? cell : { ...cell, lead: separator + cell.lead }));
}

/** The cells of a struct's fields, one after another. */
export function structCell(workspace: Workspace, struct: StructVector, fields: Cell[]): Cell {
  return textCell({ ...joinCells(workspace, fields, struct.length), validity: struct.validity });
}

/** Each list's entries with a separator between them. An entry is one row of `cells`, which cover `elementsOf(list)`. */
export function listCell(workspace: Workspace, list: ListVector, cells: Cell[], separator: string): Cell {
  const { length } = list;
  const firstEntry = workspace.uint32At(list.offsets, 0);
  const entryCount = workspace.uint32At(list.offsets, length) - firstEntry;
  const [first, ...others] = cells as [Cell, ...Cell[]];
  // Every entry starts with the separator, so a list is one run of text without its first few bytes.
  const entries = joinCells(workspace, [{ ...first, lead: separator + first.lead }, ...others], entryCount);
  const offsets = workspace.scratch.allocate((length + 1) * 4);
  workspace.kernels.gatherFixed(entries.offsets - firstEntry * 4, 4, list.offsets, length + 1, offsets);
  const texts = { ...entries, length, offsets, validity: ALL_VALID };
  return cellOf({ form: "text", longest: 0, texts, parameter: Buffer.byteLength(separator) }, list.validity);
}
