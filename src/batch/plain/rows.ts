import { isAscii } from "node:buffer";
import { childrenOf } from "../../schema/traverse.ts";
import { type DataType, type Field, isBinary, isNested, type PrimitiveType } from "../../schema/types.ts";
import { toText } from "../../text/to-text.ts";
import { literalsOf } from "../literals.ts";
import { flatten, type Selection, selectionOf, take } from "../select.ts";
import {
  ALL_VALID,
  type BytesVector,
  elementsOf,
  type FixedVector,
  type FlatVector,
  type LeafVector,
  type ListVector,
  type StructVector,
  spanOf,
  type Vector,
} from "../vector.ts";
import type { Workspace } from "../workspace.ts";
import { copyValues } from "./columns.ts";
import type { Row, Value } from "./types.ts";

/** V8 keeps an object with more keys as a hash table, which is several times slower to copy than to fill. */
const MOST_SHAPED_KEYS = 1020;

// Each function here makes the values of a whole column, with one kind of value in its loop.

function tabulate<T>(length: number, valueAt: (index: number) => T): T[] {
  const values = new Array<T>(length);
  for (let index = 0; index < length; index++) values[index] = valueAt(index);
  return values;
}

/** Cuts a column's bytes or elements at its offsets. */
function cutAt(
  workspace: Workspace,
  vector: BytesVector | ListVector,
  cut: (from: number, to: number) => Value,
) {
  const offsets = new Uint32Array(workspace.bytes.buffer, vector.offsets, vector.length + 1);
  const first = offsets[0]!;
  return tabulate(vector.length, (index) => cut(offsets[index]! - first, offsets[index + 1]! - first));
}

function stringsOf(workspace: Workspace, vector: BytesVector): Value[] {
  const bytes = workspace.viewOf(spanOf(workspace, vector));
  if (!isAscii(bytes)) return cutAt(workspace, vector, (from, to) => bytes.toString("utf8", from, to));
  // Where a byte is a character, cutting one string is much quicker than decoding each value.
  const text = bytes.toString("latin1");
  return cutAt(workspace, vector, (from, to) => text.slice(from, to));
}

function binariesOf(workspace: Workspace, vector: FlatVector): Value[] {
  const bytes = workspace.copyOut(spanOf(workspace, vector));
  if (vector.kind === "bytes") return cutAt(workspace, vector, (from, to) => bytes.slice(from, to));
  return tabulate(vector.length, (index) => bytes.slice(index * vector.width, (index + 1) * vector.width));
}

function leafValuesOf(workspace: Workspace, type: PrimitiveType, vector: FlatVector): Value[] {
  if (type.kind === "float" && type.bits === 16) return literalsOf(workspace, type, vector);
  if (isBinary(type)) return binariesOf(workspace, vector);
  switch (type.kind) {
    case "null":
      return tabulate(vector.length, () => null);
    case "boolean":
    case "int":
    case "float": {
      const values = copyValues(workspace, type, vector as FixedVector);
      if (type.kind === "boolean") return tabulate(vector.length, (index) => values[index] === 1);
      return tabulate(vector.length, (index) => values[index]!);
    }
    default:
      return stringsOf(workspace, flatten(workspace, toText(workspace, type, vector)) as BytesVector);
  }
}

/** An object with no prototype starts as a hash table, and takes `__proto__` as a key like any other. */
function wideRowsOf(fields: Field[], columns: Value[][], length: number): Row[] {
  return tabulate(length, (index) => {
    const row: Row = Object.create(null);
    for (let position = 0; position < fields.length; position++) {
      row[fields[position]!.name] = columns[position]![index]!;
    }
    return Object.setPrototypeOf(row, Object.prototype);
  });
}

/** Objects from the values of each field. */
export function rowsOf(workspace: Workspace, fields: Field[], vectors: Vector[], length: number): Row[] {
  if (fields.length > MOST_SHAPED_KEYS) {
    const columns = fields.map(({ type }, position) => valuesOf(workspace, type, vectors[position]!));
    return wideRowsOf(fields, columns, length);
  }
  // Each row starts with all its keys as its own, so setting `__proto__` sets a value and no prototype.
  const blank: Row = Object.fromEntries(fields.map(({ name }) => [name, null]));
  const rows = tabulate(length, () => ({ ...blank }));
  for (const [position, { name, type }] of fields.entries()) {
    const values = valuesOf(workspace, type, vectors[position]!);
    for (let index = 0; index < length; index++) rows[index]![name] = values[index]!;
  }
  return rows;
}

/** Null slots hold anything. */
function slotsOf(workspace: Workspace, type: DataType, vector: Vector): Value[] {
  switch (type.kind) {
    case "struct":
      return rowsOf(workspace, type.fields, (vector as StructVector).fields, vector.length);
    case "list": {
      const elements = valuesOf(workspace, type.element.type, elementsOf(workspace, vector as ListVector));
      return cutAt(workspace, vector as ListVector, (from, to) => elements.slice(from, to));
    }
    case "map": {
      const { fields } = elementsOf(workspace, vector as ListVector) as StructVector;
      const [keys, values] = childrenOf(type).map((field, index) =>
        valuesOf(workspace, field.type, fields[index]!),
      );
      return cutAt(workspace, vector as ListVector, (from, to) => {
        const map = new Map<Value, Value>();
        for (let entry = from; entry < to; entry++) map.set(keys![entry]!, values![entry]!);
        return map;
      });
    }
    default:
      return leafValuesOf(workspace, type, flatten(workspace, vector as LeafVector));
  }
}

/** Makes no object for a null slot. */
function sparseValuesOf(workspace: Workspace, type: DataType, vector: Vector, valid: Selection): Value[] {
  const values = new Array<Value>(vector.length).fill(null);
  if (valid.count === 0) return values;
  const present = slotsOf(workspace, type, take(workspace, vector, valid));
  const indices = new Uint32Array(workspace.bytes.buffer, valid.indices, valid.count);
  for (let index = 0; index < valid.count; index++) values[indices[index]!] = present[index]!;
  return values;
}

function valuesOf(workspace: Workspace, type: DataType, vector: Vector): Value[] {
  if (vector.validity !== ALL_VALID && isNested(type)) {
    const valid = selectionOf(workspace, vector.validity, vector.length);
    if (valid.count < vector.length / 2) return sparseValuesOf(workspace, type, vector, valid);
  }
  const values = slotsOf(workspace, type, vector);
  if (vector.validity === ALL_VALID) return values;
  const validity = workspace.viewOf({ address: vector.validity, length: vector.length });
  for (let index = 0; index < validity.length; index++) if (validity[index] === 0) values[index] = null;
  return values;
}
