import { widthOf } from "../schema/layout.ts";
import { childrenOf } from "../schema/traverse.ts";
import { type DataType, isNested, isText, type Literal, type PrimitiveType } from "../schema/types.ts";
import type { Arena } from "./arena.ts";
import { ALL_VALID, type FlatVector, spanOf, type Vector } from "./vector.ts";
import type { Workspace } from "./workspace.ts";

// These go value by value, for sets, defaults, statistics and messages. Bulk data takes the kernels.

/** A value as a vector of its type holds it. */
export function bytesOfLiteral(workspace: Workspace, type: PrimitiveType, literal: Literal): Uint8Array {
  if (literal instanceof Uint8Array) return literal;
  if (typeof literal === "string") return Buffer.from(literal);
  const bytes = Buffer.alloc(widthOf(type) ?? 0);
  if (typeof literal === "boolean") bytes[0] = Number(literal);
  if (typeof literal === "bigint") {
    for (const index of bytes.keys()) bytes[index] = Number(BigInt.asUintN(8, literal >> BigInt(index * 8)));
  }
  if (typeof literal === "number") {
    if (bytes.length === 8) bytes.writeDoubleLE(literal);
    else if (bytes.length === 4) bytes.writeFloatLE(literal);
    else bytes.writeUint16LE(workspace.kernels.halfOfDouble(literal));
  }
  return bytes;
}

function unsignedOf(bytes: Buffer): bigint {
  if (bytes.length === 4) return BigInt(bytes.readUint32LE());
  if (bytes.length === 8) return bytes.readBigUint64LE();
  if (bytes.length === 16) return (bytes.readBigUint64LE(8) << 64n) | bytes.readBigUint64LE();
  return bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
}

export function literalOfBytes(workspace: Workspace, type: PrimitiveType, stored: Uint8Array): Literal {
  const bytes = Buffer.from(stored.buffer, stored.byteOffset, stored.length);
  switch (type.kind) {
    case "null":
      return null;
    case "boolean":
      return bytes[0] === 1;
    case "float":
      if (type.bits === 16) return workspace.kernels.doubleOfHalf(bytes.readUint16LE());
      return type.bits === 32 ? bytes.readFloatLE() : bytes.readDoubleLE();
    case "int":
    case "decimal":
    case "date":
    case "time":
    case "timestamp":
    case "duration": {
      const unsigned = unsignedOf(bytes);
      return type.kind === "int" && !type.signed ? unsigned : BigInt.asIntN(bytes.length * 8, unsigned);
    }
    default:
      return isText(type) ? bytes.toString() : Uint8Array.from(bytes);
  }
}

function offsetsOf(workspace: Workspace, items: { length: number }[], arena: Arena): number {
  const offsets = new Uint32Array(items.length + 1);
  for (const [index, { length }] of items.entries()) offsets[index + 1] = offsets[index]! + length;
  return workspace.copyIn(offsets, arena).address;
}

/** A vector without nulls from each value's bytes; of fixed width if one is given. */
export function vectorOfBytes(
  workspace: Workspace,
  values: Uint8Array[],
  width: number | undefined,
  arena: Arena = workspace.scratch,
): FlatVector {
  const slots = { length: values.length, validity: ALL_VALID };
  const { address } = workspace.copyIn(Buffer.concat(values), arena);
  if (width !== undefined) return { kind: "fixed", ...slots, width, values: address };
  return { kind: "bytes", ...slots, offsets: offsetsOf(workspace, values, arena), data: address };
}

/** The type of a list's elements, or of a map's entries. */
export function entryTypeOf(type: DataType & { kind: "list" | "map" }): DataType {
  return type.kind === "list" ? type.element.type : { kind: "struct", fields: childrenOf(type) };
}

export function vectorOfLiterals(
  workspace: Workspace,
  type: DataType,
  literals: Literal[],
  arena: Arena = workspace.scratch,
): Vector {
  const validity = literals.includes(null)
    ? workspace.copyIn(
        Uint8Array.from(literals, (literal) => Number(literal !== null)),
        arena,
      ).address
    : ALL_VALID;
  if (!isNested(type)) {
    const values = literals.map((literal) => bytesOfLiteral(workspace, type, literal));
    return { ...vectorOfBytes(workspace, values, widthOf(type), arena), validity };
  }
  const slots = { length: literals.length, validity };
  const arrays = literals.map((literal) => (literal ?? []) as Literal[]);
  if (type.kind === "struct") {
    const fields = type.fields.map((field, index) => {
      const values = arrays.map((struct) => struct[index] ?? null);
      return vectorOfLiterals(workspace, field.type, values, arena);
    });
    return { kind: "struct", ...slots, fields };
  }
  const elements = vectorOfLiterals(workspace, entryTypeOf(type), arrays.flat(), arena);
  return { kind: "list", ...slots, offsets: offsetsOf(workspace, arrays, arena), elements };
}

export function literalAt(workspace: Workspace, type: DataType, vector: Vector, index: number): Literal {
  if (vector.validity !== ALL_VALID && workspace.bytes[vector.validity + index] === 0) return null;
  switch (vector.kind) {
    case "fixed":
    case "bytes":
      return literalOfBytes(
        workspace,
        type as PrimitiveType,
        workspace.viewOf(spanOf(workspace, vector, index, 1)),
      );
    case "dictionary":
      return literalAt(workspace, type, vector.dictionary, workspace.uint32At(vector.indices, index));
    case "list": {
      const entryType = entryTypeOf(type as DataType & { kind: "list" | "map" });
      const start = workspace.uint32At(vector.offsets, index);
      const length = workspace.uint32At(vector.offsets, index + 1) - start;
      return Array.from({ length }, (_, entry) =>
        literalAt(workspace, entryType, vector.elements, start + entry),
      );
    }
    case "struct":
      return childrenOf(type).map((field, position) =>
        literalAt(workspace, field.type, vector.fields[position]!, index),
      );
  }
}

export function literalsOf(workspace: Workspace, type: DataType, vector: Vector): Literal[] {
  return Array.from({ length: vector.length }, (_, index) => literalAt(workspace, type, vector, index));
}
