import { isAscii, isUtf8 } from "node:buffer";
import { badInput } from "../base/error.ts";
import type { Address } from "./arena.ts";
import { dropNulls } from "./select.ts";
import {
  ALL_VALID,
  allocateFixed,
  type BytesVector,
  type FixedVector,
  type FlatVector,
  flatArguments,
  type LeafVector,
  type ListVector,
  spanOf,
} from "./vector.ts";
import type { Workspace } from "./workspace.ts";

// What readers share on the way from a format's dense, packed values to vectors.

/** Turns `count` bits into bytes of 0 or 1. */
export function unpackFlags(
  workspace: Workspace,
  bits: Address,
  count: number,
  order: "lowestFirst" | "highestFirst" = "lowestFirst",
): Address {
  const flags = workspace.scratch.allocate(count);
  workspace.kernels.unpackFlags(bits, count, order === "highestFirst", flags);
  return flags;
}

/** The inverse of `dropNulls`. `dense` has a slot for each 1 in `validity`; null slots become zero or empty. */
export function spreadOverNulls<V extends LeafVector | ListVector>(
  workspace: Workspace,
  dense: V,
  validity: Address,
  length: number,
): V {
  if (validity === ALL_VALID) return dense;
  const { kernels, scratch } = workspace;
  const spread = (values: Address, width: number): Address => {
    const out = scratch.allocate(length * width);
    kernels.spreadFixed(values, width, validity, length, out);
    return out;
  };
  switch (dense.kind) {
    case "fixed":
      return { ...dense, validity, length, values: spread(dense.values, dense.width) };
    case "dictionary":
      return { ...dense, validity, length, indices: spread(dense.indices, 4) };
    case "bytes":
    case "list": {
      const offsets = scratch.allocate((length + 1) * 4);
      kernels.spreadOffsets(dense.offsets, validity, length, offsets);
      return { ...dense, validity, length, offsets };
    }
  }
}

/** The same values, with every null slot zero or empty. */
export function clearNulls<V extends LeafVector>(workspace: Workspace, vector: V): V {
  return spreadOverNulls(workspace, dropNulls(workspace, vector), vector.validity, vector.length);
}

/** Turns big-endian two's complement of any length into decimals of `width` bytes. */
export function decimalsOfBigEndian(workspace: Workspace, stored: FlatVector, width: number): FixedVector {
  const decimals = allocateFixed(workspace, width, stored.length);
  if (!workspace.kernels.fromBigEndian(...flatArguments(stored), stored.length, width, decimals.values)) {
    throw badInput("A decimal has more digits than its type allows.");
  }
  return { ...decimals, validity: stored.validity };
}

/** Signed integers in `size` big-endian bytes each. */
export function toBigEndian(workspace: Workspace, vector: FixedVector, size: number): FixedVector {
  const stored = allocateFixed(workspace, size, vector.length);
  workspace.kernels.toBigEndianFixed(vector.values, vector.width, vector.length, size, stored.values);
  return stored;
}

/** Signed integers in as few big-endian bytes as each needs. */
export function toShortestBigEndian(
  workspace: Workspace,
  { values, width, length, validity }: FixedVector,
): BytesVector {
  const offsets = workspace.scratch.allocate((length + 1) * 4);
  const data = workspace.scratch.allocate(length * width);
  workspace.kernels.toBigEndianShortest(values, width, length, offsets, data);
  return { kind: "bytes", length, validity, offsets, data };
}

/** Throws unless every slot, null or not, holds UTF-8. */
export function checkUtf8(workspace: Workspace, text: BytesVector): void {
  const { data, offsets, length } = text;
  const end = workspace.uint32At(offsets, length);
  const bytes = workspace.viewOf(spanOf(workspace, text));
  if (isAscii(bytes)) return;
  if (isUtf8(bytes) && workspace.kernels.startAtCharacters(data, offsets, length, end)) return;
  throw badInput("A text value is not UTF-8. The file is damaged, or its writer stored bytes as text.");
}

/** Throws unless each of `count` uint32 indices lies in a dictionary of `size` entries. */
export function checkIndices(workspace: Workspace, indices: Address, count: number, size: number): void {
  if (count === 0 || workspace.kernels.largestUint32(indices, count) < size) return;
  throw badInput(`The file is damaged: a value lies outside its dictionary of ${size} entries.`);
}

/** The same integers in another width; throws if one does not fit. Those of more than 8 bytes are signed. */
export function resizeIntegers(
  workspace: Workspace,
  vector: FixedVector,
  width: number,
  signed = true,
): FixedVector {
  if (vector.width === width) return vector;
  const { values } = allocateFixed(workspace, width, vector.length);
  if (!workspace.kernels.resizeIntegers(vector.values, vector.width, signed, vector.length, width, values)) {
    throw badInput("A number is larger than its type allows.");
  }
  return { ...vector, width, values };
}
