import { flatten } from "../batch/select.ts";
import { ALL_VALID, type LeafVector, type Vector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { Column, Values } from "../spec/dataset.ts";
import type { CellChange, Dirt } from "../spec/dirty/kinds.ts";
import { compileColumn } from "./compile.ts";
import type { DirtPicker, DirtyRow } from "./dirt.ts";
import { overlay } from "./pins.ts";
import { type Positions, positionList, stepPositions } from "./positions.ts";
import type { ValueSource } from "./source.ts";

/** The rows with each repeated one's original in its place. */
function withOriginals(workspace: Workspace, rows: Positions, dirty: DirtyRow[]): Positions {
  const repeated = dirty.filter(({ original }) => original !== undefined);
  if (repeated.length === 0) return rows;
  const list = stepPositions(workspace, rows, 0n, 1n);
  const { view } = workspace;
  // In halves, since this runs for every column and a BigInt is slow to make.
  for (const { slot, original } of repeated) {
    view.setUint32(list + slot * 8, original! >>> 0, true);
    view.setUint32(list + slot * 8 + 4, Math.floor(original! / 2 ** 32), true);
  }
  return positionList(list, rows.count);
}

function withValidity(workspace: Workspace, vector: Vector, changed: DirtyRow[], flag: 0 | 1): Vector {
  const { length, validity: own } = vector;
  if (own === ALL_VALID && flag === 1) return vector;
  const validity =
    own === ALL_VALID
      ? workspace.filled(length, 1)
      : workspace.copy({ address: own, length }, workspace.scratch).address;
  for (const { slot } of changed) workspace.bytes[validity + slot] = flag;
  return { ...vector, validity };
}

function withValues(workspace: Workspace, vector: Vector, changed: DirtyRow[], source: ValueSource): Vector {
  // To `overlay`, the choice 0 means no change, so entry 0 is only a placeholder.
  const rows = BigUint64Array.from([changed[0]!, ...changed], ({ row }) => BigInt(row));
  const entries = source.at(positionList(workspace.copyIn(rows).address, rows.length), ALL_VALID);
  const choices = workspace.filled(vector.length * 4, 0);
  for (const [index, { slot }] of changed.entries())
    workspace.view.setUint32(choices + slot * 4, index + 1, true);
  const laid = overlay(workspace, vector, flatten(workspace, entries as LeafVector), choices);
  return withValidity(workspace, laid, changed, 1);
}

function valuesAfter(change: CellChange, own: Values): Values | undefined {
  if (change.action === "replace") return { kind: "cycle", values: [change.value] };
  if (change.action !== "orphan" || own.kind !== "reference") return undefined;
  return { ...own, orphans: { ratio: 1, rowCount: change.rowCount } };
}

/** A top-level column with the faults that any format can hold laid over it. */
export function compileDirtyColumn(
  workspace: Workspace,
  column: Column,
  { seed, faults }: Dirt,
  picker: DirtPicker,
): ValueSource {
  const clean = compileColumn(workspace, seed, column);
  const changes = faults.flatMap((fault) => {
    const { cell } = fault;
    if (!cell || fault.column !== column.field.name) return [];
    const values = valuesAfter(cell, column.values);
    const replacement = values && compileColumn(workspace, seed, { ...column, nullRatio: 0, values });
    return [{ fault, replacement }];
  });
  return {
    at(rows, validity) {
      const dirty = picker.dirtyRows(rows);
      let vector = clean.at(withOriginals(workspace, rows, dirty), validity);
      for (const { fault, replacement } of changes) {
        const changed = dirty.filter((row) => row.fault === fault);
        if (changed.length === 0) continue;
        vector = replacement
          ? withValues(workspace, vector, changed, replacement)
          : withValidity(workspace, vector, changed, 0);
      }
      return vector;
    },
  };
}
