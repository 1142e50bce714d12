import { SHORT_VALUE_BYTES } from "#kernels/vector";
import type { Address } from "./arena.ts";
import {
  ALL_VALID,
  allocateFixed,
  type BytesVector,
  type DictionaryVector,
  type FlatVector,
  intersectValidity,
  type LeafVector,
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

// As in `sliceVector`, every key is spelt out, since spreading objects of several shapes is slow.
function takeAny(workspace: Workspace, vector: Vector, selection: Selection, mask: Address): Vector {
  const { kernels, scratch } = workspace;
  const { indices, count: length } = selection;
  const ownValidity = vector.validity && gatherFixed(workspace, vector.validity, 1, selection);
  const validity = intersectValidity(workspace, ownValidity, mask, length);
  switch (vector.kind) {
    case "fixed": {
      const { width } = vector;
      const values = gatherFixed(workspace, vector.values, width, selection);
      return { kind: "fixed", width, length, validity, values };
    }
    case "dictionary": {
      const taken = gatherFixed(workspace, vector.indices, 4, selection);
      return { kind: "dictionary", length, validity, indices: taken, dictionary: vector.dictionary };
    }
    case "bytes": {
      const { offsets, total } = gatherOffsets(workspace, vector.offsets, selection, validity);
      const data = scratch.allocate(total);
      kernels.gatherBytes(vector.offsets, vector.data, indices, length, offsets, data);
      return { kind: "bytes", length, validity, offsets, data };
    }
    case "list": {
      const { offsets, total } = gatherOffsets(workspace, vector.offsets, selection, validity);
      const entries = { indices: scratch.allocate(total * 4), count: total };
      kernels.gatherRanges(vector.offsets, indices, length, offsets, entries.indices);
      return { kind: "list", length, validity, offsets, elements: take(workspace, vector.elements, entries) };
    }
    case "struct": {
      const fields = vector.fields.map((field) => take(workspace, field, selection, mask));
      return { kind: "struct", length, validity, fields };
    }
  }
}

/** The selected slots, in the selection's order, made null where `mask` holds 0. */
export function take<V extends Vector>(
  workspace: Workspace,
  vector: V,
  selection: Selection,
  mask = ALL_VALID,
): V {
  return takeAny(workspace, vector, selection, mask) as V;
}

/** The slots at which a mask of bytes holds 1. */
export function selectionOf(workspace: Workspace, mask: Address, length: number): Selection {
  const indices = workspace.scratch.allocate(length * 4);
  return { indices, count: workspace.kernels.selectIndices(mask, length, indices) };
}

/** A dictionary is measured only for a vector with at least this share of its length. */
const LEAST_SHARE = 1 / 4;

/** `undefined` if an entry is not short, or if looking at all of them would cost more than it saves. */
function flattenShort(workspace: Workspace, dictionary: BytesVector, { indices, length }: DictionaryVector) {
  const { kernels, scratch } = workspace;
  if (length < dictionary.length * LEAST_SHARE) return undefined;
  const longest = kernels.longestSlot(dictionary.offsets, dictionary.length);
  if (longest > SHORT_VALUE_BYTES) return undefined;
  const offsets = scratch.allocate((length + 1) * 4);
  const { address: data } = scratch.fill(length * longest, (out) =>
    kernels.gatherShortValues(dictionary.offsets, dictionary.data, indices, length, longest, offsets, out),
  );
  return { kind: "bytes", length, validity: ALL_VALID, offsets, data } satisfies BytesVector;
}

/** Resolves a dictionary. */
export function flatten(workspace: Workspace, vector: LeafVector): FlatVector {
  if (vector.kind !== "dictionary") return vector;
  const { dictionary, indices, length: count, validity } = vector;
  const short =
    dictionary.kind === "bytes" && validity === ALL_VALID && flattenShort(workspace, dictionary, vector);
  return short || take(workspace, dictionary, { indices, count }, validity);
}

function compactFixed(workspace: Workspace, values: Address, width: number, { validity, length }: Vector) {
  const compacted = workspace.scratch.allocate(length * width);
  return { compacted, length: workspace.kernels.compactFixed(values, width, validity, length, compacted) };
}

function dropNullBytes(workspace: Workspace, vector: BytesVector): BytesVector {
  // Where the null slots are empty, as they mostly are, the data can stay in place.
  const offsets = workspace.scratch.allocate((vector.length + 1) * 4);
  const length = workspace.kernels.compactOffsets(vector.offsets, vector.validity, vector.length, offsets);
  if (length >= 0) return { kind: "bytes", length, validity: ALL_VALID, offsets, data: vector.data };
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
      return { kind: "fixed", width: vector.width, length, validity: ALL_VALID, values: compacted } as V;
    }
    case "dictionary": {
      const { compacted, length } = compactFixed(workspace, vector.indices, 4, vector);
      const { dictionary } = vector;
      return { kind: "dictionary", length, validity: ALL_VALID, indices: compacted, dictionary } as V;
    }
    case "bytes":
      return dropNullBytes(workspace, vector) as V;
  }
}
