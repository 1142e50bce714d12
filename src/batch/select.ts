import type { Address, Arena } from "./arena.ts";
import {
  ALL_VALID,
  allocateFixed,
  type BytesVector,
  type FlatVector,
  intersectValidity,
  type LeafVector,
  spanOf,
  type Vector,
} from "./vector.ts";
import type { Workspace } from "./workspace.ts";

/** Positions of slots: `count` uint32 values. */
export interface Selection {
  indices: Address;
  count: number;
}

function gatherFixed(
  workspace: Workspace,
  values: Address,
  width: number,
  { indices, count }: Selection,
): Address {
  const gathered = allocateFixed(workspace, width, count).values;
  workspace.kernels.gatherFixed(values, width, indices, count, gathered);
  return gathered;
}

function gatherOffsets(
  workspace: Workspace,
  source: Address,
  { indices, count }: Selection,
  validity: Address,
) {
  const offsets = workspace.scratch.allocate((count + 1) * 4);
  return { offsets, total: workspace.kernels.gatherOffsets(source, indices, validity, count, offsets) };
}

/** The selected slots, in the selection's order, made null where `mask` holds 0. */
export function take<V extends Vector>(
  workspace: Workspace,
  vector: V,
  selection: Selection,
  mask = ALL_VALID,
): V {
  const { kernels, scratch } = workspace;
  const { indices, count } = selection;
  const ownValidity = vector.validity && gatherFixed(workspace, vector.validity, 1, selection);
  const slots = { length: count, validity: intersectValidity(workspace, ownValidity, mask, count) };
  switch (vector.kind) {
    case "fixed":
      return { ...vector, ...slots, values: gatherFixed(workspace, vector.values, vector.width, selection) };
    case "dictionary":
      return { ...vector, ...slots, indices: gatherFixed(workspace, vector.indices, 4, selection) };
    case "bytes": {
      const { offsets, total } = gatherOffsets(workspace, vector.offsets, selection, slots.validity);
      const data = scratch.allocate(total);
      kernels.gatherBytes(vector.offsets, vector.data, indices, count, offsets, data);
      return { ...vector, ...slots, offsets, data };
    }
    case "list": {
      const { offsets, total } = gatherOffsets(workspace, vector.offsets, selection, slots.validity);
      const entries = { indices: scratch.allocate(total * 4), count: total };
      kernels.gatherRanges(vector.offsets, indices, count, offsets, entries.indices);
      return { ...vector, ...slots, offsets, elements: take(workspace, vector.elements, entries) };
    }
    case "struct":
      return {
        ...vector,
        ...slots,
        fields: vector.fields.map((field) => take(workspace, field, selection, mask)),
      };
  }
}

/** The slots at which a mask of bytes holds 1. */
export function selectionOf(workspace: Workspace, mask: Address, length: number): Selection {
  const indices = workspace.scratch.allocate(length * 4);
  return { indices, count: workspace.kernels.selectIndices(mask, length, indices) };
}

/** Resolves a dictionary. */
export function flatten(workspace: Workspace, vector: LeafVector): FlatVector {
  if (vector.kind !== "dictionary") return vector;
  return take(
    workspace,
    vector.dictionary,
    { indices: vector.indices, count: vector.length },
    vector.validity,
  );
}

function compactFixed(workspace: Workspace, values: Address, width: number, { validity, length }: Vector) {
  const compacted = workspace.scratch.allocate(length * width);
  return { compacted, length: workspace.kernels.compactFixed(values, width, validity, length, compacted) };
}

function dropNullBytes(workspace: Workspace, vector: BytesVector): BytesVector {
  // Where the null slots are empty, as they mostly are, the data can stay in place.
  const offsets = workspace.scratch.allocate((vector.length + 1) * 4);
  const length = workspace.kernels.compactOffsets(vector.offsets, vector.validity, vector.length, offsets);
  if (length >= 0) return { ...vector, validity: ALL_VALID, offsets, length };
  return take(
    workspace,
    { ...vector, validity: ALL_VALID },
    selectionOf(workspace, vector.validity, vector.length),
  );
}

/** The values alone, as Parquet and ORC store them. */
export function dropNulls<V extends LeafVector>(workspace: Workspace, vector: V): V {
  if (vector.validity === ALL_VALID) return vector;
  switch (vector.kind) {
    case "fixed": {
      const { compacted, length } = compactFixed(workspace, vector.values, vector.width, vector);
      return { ...vector, validity: ALL_VALID, length, values: compacted };
    }
    case "dictionary": {
      const { compacted, length } = compactFixed(workspace, vector.indices, 4, vector);
      return { ...vector, validity: ALL_VALID, length, indices: compacted };
    }
    case "bytes":
      return dropNullBytes(workspace, vector) as V;
  }
}

/** Copies a vector into an arena that outlasts its own. */
export function copyFlat(workspace: Workspace, vector: FlatVector, arena: Arena): FlatVector {
  const { length } = vector;
  const validity = vector.validity && workspace.copy({ address: vector.validity, length }, arena).address;
  const source = spanOf(workspace, vector);
  const { address } = workspace.copy(source, arena);
  if (vector.kind === "fixed") return { ...vector, validity, values: address };
  const offsets = arena.allocate((length + 1) * 4);
  workspace.kernels.add32(vector.offsets, length + 1, vector.data - source.address, offsets);
  return { ...vector, validity, offsets, data: address };
}
