import type { Address, Span } from "./arena.ts";
import type { Workspace } from "./workspace.ts";

/** The validity of a vector without nulls. */
export const ALL_VALID: Address = 0;
export const OFFSET_BYTES = 4;

/**
 * Vectors follow Arrow's layout, except that validity and booleans take a byte a value, so that a slice is
 * pointer arithmetic. Whatever makes a vector keeps two rules: a null list is empty, and every field of a
 * null struct is null too, required or not. Other null slots hold any value that is safe to read.
 */
interface Slots {
  length: number;
  /** One byte a slot, 1 for a value and 0 for null; or `ALL_VALID`. */
  validity: Address;
}

export interface FixedVector extends Slots {
  kind: "fixed";
  /** As `widthOf` gives it. */
  width: number;
  values: Address;
}

export interface BytesVector extends Slots {
  kind: "bytes";
  /** `length + 1` uint32 offsets from `data`. The first need not be 0. */
  offsets: Address;
  data: Address;
}

export type FlatVector = FixedVector | BytesVector;

export type Dictionary = FlatVector & {
  /** It came from a file, and may hold values of rows that were left out. Only the entries in use may be written. */
  isForeign?: boolean;
};

export interface DictionaryVector extends Slots {
  kind: "dictionary";
  /** A uint32 a slot, in range in null slots too. */
  indices: Address;
  /** Not empty and without nulls. The same object means the same entries, so work on them can be kept. */
  dictionary: Dictionary;
}

export type LeafVector = FlatVector | DictionaryVector;

/** A list, or a map as a list of `struct<key, value>`. */
export interface ListVector extends Slots {
  kind: "list";
  /** `length + 1` uint32 offsets into `elements`. The first need not be 0. */
  offsets: Address;
  elements: Vector;
}

export interface StructVector extends Slots {
  kind: "struct";
  fields: Vector[];
}

export type Vector = LeafVector | ListVector | StructVector;

export interface Batch {
  rowCount: number;
  columns: Vector[];
}

function sliceAny(vector: Vector, start: number, length: number): Vector {
  const validity = vector.validity && vector.validity + start;
  // Every key is spelt out, because spreading objects of several shapes is slow and this runs for every page.
  switch (vector.kind) {
    case "fixed":
      return fixedVector(vector.values + start * vector.width, vector.width, length, validity);
    case "bytes":
      return { kind: "bytes", length, validity, offsets: vector.offsets + start * 4, data: vector.data };
    case "dictionary":
      return {
        kind: "dictionary",
        length,
        validity,
        indices: vector.indices + start * 4,
        dictionary: vector.dictionary,
      };
    case "list":
      return {
        kind: "list",
        length,
        validity,
        offsets: vector.offsets + start * 4,
        elements: vector.elements,
      };
    case "struct":
      return {
        kind: "struct",
        length,
        validity,
        fields: vector.fields.map((field) => sliceAny(field, start, length)),
      };
  }
}

export function sliceVector<V extends Vector>(vector: V, start: number, length: number): V {
  return sliceAny(vector, start, length) as V;
}

/** The elements that the slots of this list, which may be a slice, refer to. */
export function elementsOf(workspace: Workspace, list: ListVector): Vector {
  const start = workspace.uint32At(list.offsets, 0);
  return sliceVector(list.elements, start, workspace.uint32At(list.offsets, list.length) - start);
}

/** The bytes of `count` slots from `start` on, back to back. */
export function spanOf(
  workspace: Workspace,
  vector: FlatVector,
  start = 0,
  count = vector.length - start,
): Span {
  if (vector.kind === "fixed")
    return { address: vector.values + start * vector.width, length: count * vector.width };
  const offset = workspace.uint32At(vector.offsets, start);
  return {
    address: vector.data + offset,
    length: workspace.uint32At(vector.offsets, start + count) - offset,
  };
}

export function countValid(workspace: Workspace, { validity, length }: Slots): number {
  return validity === ALL_VALID ? length : workspace.kernels.countEqualBytes(validity, length, 1);
}

/** Valid where both are. */
export function intersectValidity(
  workspace: Workspace,
  first: Address,
  second: Address,
  length: number,
): Address {
  if (first === ALL_VALID || second === ALL_VALID) return first || second;
  const both = workspace.scratch.allocate(length);
  workspace.kernels.andBytes(first, second, length, both);
  return both;
}

export function fixedVector(
  values: Address,
  width: number,
  length: number,
  validity = ALL_VALID,
): FixedVector {
  return { kind: "fixed", width, length, validity, values };
}

/** A column of the type `null`. */
export function nullVector(workspace: Workspace, length: number): FixedVector {
  const zeros = workspace.filled(length, 0);
  return fixedVector(zeros, 1, length, zeros);
}

/** Allocates an uninitialised vector without nulls. */
export function allocateFixed(workspace: Workspace, width: number, length: number): FixedVector {
  return fixedVector(workspace.scratch.allocate(width * length), width, length);
}

/** `count` uint32 multiples of `step`, from 0 on. */
export function sequence(workspace: Workspace, step: number, count: number): Address {
  const values = workspace.scratch.allocate(count * 4);
  workspace.kernels.fillSequence32(0, step, count, values);
  return values;
}

/** Gives a fixed-width vector offsets, for work that takes byte strings. */
export function asBytes(workspace: Workspace, vector: FlatVector): BytesVector {
  if (vector.kind === "bytes") return vector;
  const { length, validity, width, values } = vector;
  return { kind: "bytes", length, validity, offsets: sequence(workspace, width, length + 1), data: values };
}

/** The arguments by which a kernel takes either kind: data, offsets (0 for a fixed width) and width. */
export function flatArguments(vector: FlatVector): [data: Address, offsets: Address, width: number] {
  return vector.kind === "fixed" ? [vector.values, 0, vector.width] : [vector.data, vector.offsets, 0];
}

/** The offsets counted from 0. They are the vector's own if those start there. */
export function offsetsFromZero(
  workspace: Workspace,
  { offsets, length }: BytesVector | ListVector,
): Address {
  const first = workspace.uint32At(offsets, 0);
  if (first === 0) return offsets;
  const shifted = workspace.scratch.allocate((length + 1) * 4);
  workspace.kernels.add32(offsets, length + 1, -first, shifted);
  return shifted;
}

/** The uint32 length of each slot. */
export function lengthsOf(workspace: Workspace, { offsets, length }: BytesVector | ListVector): FixedVector {
  const lengths = allocateFixed(workspace, 4, length);
  workspace.kernels.lengthsOfOffsets(offsets, length, lengths.values);
  return lengths;
}
