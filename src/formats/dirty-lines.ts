import type { Arena } from "../batch/arena.ts";
import { vectorOfLiterals } from "../batch/literals.ts";
import { take } from "../batch/select.ts";
import { type Batch, type BytesVector, spanOf } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { createDirtPicker } from "../generate/dirt.ts";
import { positionRange } from "../generate/positions.ts";
import { type Field, STRING } from "../schema/types.ts";
import type { Dirt, TextChange } from "../spec/dirty/kinds.ts";
import { type Cell, joinCells } from "../text/cells.ts";

/** The cells with which a format's lines start, one for each field. */
export type LineCells = (fields: Field[], batch: Batch) => Cell[];

/** Gives the lines of a batch anew in `arena`, with the faults that only text can hold. */
export type SpoilLines = (lines: BytesVector, batch: Batch, firstRow: number, arena: Arena) => BytesVector;

/** Puts bytes in place of a field, which starts with its delimiter or its name, or else after it. */
interface Edit {
  column: number;
  bytes: Uint8Array;
  keepsField: boolean;
}

function editOf(
  workspace: Workspace,
  fields: Field[],
  cellsOf: LineCells,
  column: number,
  change: TextChange,
): Edit {
  if (change.action === "drop") return { column, bytes: new Uint8Array(), keepsField: false };
  if (change.action === "append") return { column, bytes: Buffer.from(change.text), keepsField: true };
  // The format itself prints the text, in a short line of strings: the first field, this one, and a further one.
  const line = [fields[0]!, fields[column]!, fields[column]!];
  const strings = line.map(({ name }) => ({ name, type: STRING, nullable: false }));
  const vector = vectorOfLiterals(workspace, STRING, [change.text]);
  const cells = cellsOf(strings, { rowCount: 1, columns: strings.map(() => vector) });
  const cell = cells[change.action === "extend" ? 2 : Math.min(column, 1)]!;
  const printed = workspace
    .viewOf(spanOf(workspace, joinCells(workspace, [{ ...cell, lead: "" }], 1)))
    .toString();
  const value = Buffer.from(
    change.action === "overwrite" ? change.text : printed,
    change.action === "spell" ? change.encoding : undefined,
  );
  return {
    column,
    bytes: Buffer.concat([Buffer.from(cell.lead), value]),
    keepsField: change.action === "extend",
  };
}

/** `undefined` if no fault lies in the text. */
export function createLineSpoiler(
  workspace: Workspace,
  fields: Field[],
  dirt: Dirt | undefined,
  cellsOf: LineCells,
): SpoilLines | undefined {
  if (!dirt?.faults.some(({ text }) => text)) return undefined;
  const picker = createDirtPicker(workspace, dirt);
  const columns = new Map(fields.map(({ name }, column) => [name, column]));
  const edits = new Map(
    dirt.faults.map((fault) => {
      const { text, column } = fault;
      return [
        fault,
        text &&
          workspace.scratch.scoped(() => editOf(workspace, fields, cellsOf, columns.get(column!)!, text)),
      ];
    }),
  );

  /** Prints some rows again, field by field, and gives the offsets of each field's texts. */
  function measure(batch: Batch, slots: number[]) {
    const selection = { indices: workspace.copyIn(Uint32Array.from(slots)).address, count: slots.length };
    const taken = batch.columns.map((vector) => take(workspace, vector, selection));
    const cells = cellsOf(fields, { rowCount: slots.length, columns: taken });
    const offsets = cells.map((cell) => joinCells(workspace, [cell], slots.length).offsets);
    return (column: number, index: number): number =>
      workspace.uint32At(offsets[column]!, index + 1) - workspace.uint32At(offsets[column]!, index);
  }

  return (lines, batch, firstRow, arena) => {
    const dirty = picker.dirtyRows(positionRange(firstRow, batch.rowCount)).filter(({ fault }) => fault.text);
    const lengthOf =
      dirty.length > 0
        ? measure(
            batch,
            dirty.map(({ slot }) => slot),
          )
        : () => 0;
    let byteLength = spanOf(workspace, lines).length;
    const splices = dirty.map(({ slot, fault }, index) => {
      const { column, bytes, keepsField } = edits.get(fault)!;
      let end = workspace.uint32At(lines.offsets, slot);
      for (let each = 0; each <= column; each++) end += lengthOf(each, index);
      const start = keepsField ? end : end - lengthOf(column, index);
      byteLength += bytes.length - (end - start);
      return { slot, start, end, bytes };
    });

    const offsets = workspace.scratch.allocate((lines.length + 1) * 4);
    const { address: data } = arena.fill(byteLength, (address) => {
      const { bytes: memory, kernels } = workspace;
      let read = workspace.uint32At(lines.offsets, 0);
      let shift = -read;
      let nextSlot = 0;
      function copyUpTo(end: number, lastSlot: number): void {
        memory.copyWithin(address + read + shift, lines.data + read, lines.data + end);
        kernels.add32(lines.offsets + nextSlot * 4, lastSlot + 1 - nextSlot, shift, offsets + nextSlot * 4);
        nextSlot = lastSlot + 1;
      }
      for (const { slot, start, end, bytes } of splices) {
        copyUpTo(start, slot);
        memory.set(bytes, address + start + shift);
        shift += bytes.length - (end - start);
        read = end;
      }
      copyUpTo(workspace.uint32At(lines.offsets, lines.length), lines.length);
      return byteLength;
    });
    return { ...lines, offsets, data };
  };
}
