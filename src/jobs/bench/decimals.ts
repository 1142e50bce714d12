import { entryTypeOf } from "../../batch/literals.ts";
import { flatten } from "../../batch/select.ts";
import {
  allocateFixed,
  asBytes,
  type FixedVector,
  type FlatVector,
  type LeafVector,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { childrenOf } from "../../schema/traverse.ts";
import { type DataType, type Field, isText } from "../../schema/types.ts";
import { HASH_BYTES, hashValues } from "../../verify/hash.ts";

// A decimal such as 12.50 comes back from CSV as a double, and from JSON lines as a string. Here all three become
// the same integer, which is the double's bits, so that a digest of them does not depend on the format.

/** A double holds the powers of ten up to this one exactly, so a division by one of them rounds once. */
const MOST_EXACT_SCALE = 22;
const WORD: DataType = { kind: "int", bits: 64, signed: true };

function isConverted(type: DataType): boolean {
  return isText(type) || (type.kind === "decimal" && type.scale > 0 && type.scale <= MOST_EXACT_SCALE);
}

/** The field as `unifyDecimals` leaves its vector. */
export function unifiedField(field: Field): Field {
  const { type } = field;
  if (type.kind === "struct") return { ...field, type: { ...type, fields: type.fields.map(unifiedField) } };
  if (type.kind === "list") return { ...field, type: { ...type, element: unifiedField(type.element) } };
  if (type.kind !== "map") return isText(type) ? { ...field, type: WORD } : field;
  return { ...field, type: { ...type, key: unifiedField(type.key), value: unifiedField(type.value) } };
}

function unifyFlat(workspace: Workspace, type: DataType, vector: FlatVector): FixedVector {
  const { kernels } = workspace;
  const { length, validity } = vector;
  if (type.kind === "decimal") {
    const { values, width } = vector as FixedVector;
    const unified = allocateFixed(workspace, Math.max(width, HASH_BYTES), length);
    kernels.shortDecimalsAsDoubles(values, width, length, Number(`1e${type.scale}`), unified.values);
    return { ...unified, validity };
  }
  // Every other string is represented by its hash.
  const values = hashValues(workspace, type, vector);
  const { data, offsets } = asBytes(workspace, vector);
  kernels.spelledDecimalsAsWords(data, offsets, length, values);
  return { kind: "fixed", width: HASH_BYTES, length, validity, values };
}

function unifyLeaf(workspace: Workspace, type: DataType, vector: LeafVector): LeafVector {
  if (vector.kind === "dictionary" && vector.dictionary.length <= vector.length) {
    return { ...vector, dictionary: unifyFlat(workspace, type, vector.dictionary) };
  }
  return unifyFlat(workspace, type, flatten(workspace, vector));
}

/** The result lies in the scratch arena, and is good only for hashing. */
export function unifyDecimals(workspace: Workspace, type: DataType, vector: Vector): Vector {
  if (vector.kind === "struct") {
    const fields = childrenOf(type).map((field, index) =>
      unifyDecimals(workspace, field.type, vector.fields[index]!),
    );
    return { ...vector, fields };
  }
  if (vector.kind === "list") {
    const entryType = entryTypeOf(type as DataType & { kind: "list" | "map" });
    return { ...vector, elements: unifyDecimals(workspace, entryType, vector.elements) };
  }
  return isConverted(type) ? unifyLeaf(workspace, type, vector) : vector;
}
