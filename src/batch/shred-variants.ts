import { BasicType, ENTRY_BYTES, WIDEST_FRAME } from "#kernels/variant";
import { widthOf } from "../schema/layout.ts";
import { type DataType, type Field, type PrimitiveType, STRING } from "../schema/types.ts";
import { MOST_VARIANT_DIGITS, typeIdOf } from "../schema/variant/value.ts";
import { bytesOfPieces, PIECE_BYTES, type Pieces, validityOfPieces } from "../text/parse-pieces.ts";
import type { Address } from "./arena.ts";
import { bytesOfLiteral, vectorOfLiterals } from "./literals.ts";
import { inKeyOrder } from "./variant-parts.ts";
import { ALL_VALID, type BytesVector, fixedVector, OFFSET_BYTES, type Vector } from "./vector.ts";
import type { Workspace } from "./workspace.ts";

const WIDEST_DECIMAL: PrimitiveType = { kind: "decimal", precision: MOST_VARIANT_DIGITS, scale: 0 };

/** Where the values at one level of the variants lie, and the metadata of each. A missing value is a null piece. */
interface Level {
  metadatas: Pieces;
  values: Pieces;
}

function nullPieces(workspace: Workspace, count: number): Pieces {
  return { address: workspace.filled(count * PIECE_BYTES, 0), count };
}

function takeScalars(workspace: Workspace, type: PrimitiveType, { values }: Level): Vector {
  const { address, count } = values;
  const width = widthOf(type) ?? 0;
  const { precision, scale } = type.kind === "decimal" ? type : { precision: 0, scale: 0 };
  const bound = workspace.copyIn(bytesOfLiteral(workspace, WIDEST_DECIMAL, 10n ** BigInt(precision))).address;
  const validity = workspace.scratch.allocate(count);
  const out = width ? workspace.scratch.allocate(count * width) : nullPieces(workspace, count).address;
  workspace.kernels.takeVariantScalars(address, count, typeIdOf(type), scale, bound, width, validity, out);
  return width
    ? fixedVector(out, width, count, validity)
    : bytesOfPieces(workspace, { address: out, count }, validity);
}

function countEntries(workspace: Workspace, { address, count }: Pieces, kind: "array" | "object") {
  const validity = workspace.scratch.allocate(count);
  const offsets = workspace.scratch.allocate((count + 1) * OFFSET_BYTES);
  const total = workspace.kernels.countVariantEntries(address, count, BasicType[kind], validity, offsets);
  return { validity, offsets, total };
}

function takeArrays(workspace: Workspace, element: Field, { metadatas, values }: Level): Vector {
  const { validity, offsets, total } = countEntries(workspace, values, "array");
  const inner = { metadatas: nullPieces(workspace, total), values: nullPieces(workspace, total) };
  workspace.kernels.takeVariantElements(
    metadatas.address,
    values.address,
    values.count,
    inner.metadatas.address,
    inner.values.address,
  );
  const elements = innerGroups(workspace, element.type, inner, ALL_VALID);
  return { kind: "list", length: values.count, validity, offsets, elements };
}

function takeObjects(workspace: Workspace, fields: Field[], { metadatas, values }: Level): Vector {
  const { kernels, scratch } = workspace;
  const { address, count } = values;
  const { validity, total } = countEntries(workspace, values, "object");
  const sorted = inKeyOrder(fields);
  const names = vectorOfLiterals(
    workspace,
    STRING,
    sorted.map(([, { name }]) => name),
  ) as BytesVector;
  const members = nullPieces(workspace, fields.length * count).address;
  const rests = scratch.allocate(
    kernels.sumPieceLengths(address, count) + WIDEST_FRAME + 2 * total * ENTRY_BYTES,
  );
  kernels.takeVariantFields(
    metadatas.address,
    address,
    count,
    names.offsets,
    names.data,
    names.length,
    members,
    rests,
  );
  const groups: Vector[] = [];
  for (const [rank, [index, { type }]] of sorted.entries()) {
    const member = { address: members + rank * count * PIECE_BYTES, count };
    groups[index] = innerGroups(workspace, type, { metadatas, values: member }, validity);
  }
  return { kind: "struct", length: count, validity, fields: groups };
}

function takeTyped(workspace: Workspace, shape: DataType, level: Level): Vector[] {
  if (shape.kind === "variant") return [];
  if (shape.kind === "list") return [takeArrays(workspace, shape.element, level)];
  if (shape.kind === "struct") return [takeObjects(workspace, shape.fields, level)];
  return [takeScalars(workspace, shape as PrimitiveType, level)];
}

/** `value`, and `typed_value` unless the shape is a variant. */
function valueColumns(workspace: Workspace, shape: DataType, level: Level): Vector[] {
  const typed = takeTyped(workspace, shape, level);
  return [bytesOfPieces(workspace, level.values, validityOfPieces(workspace, level.values)), ...typed];
}

function innerGroups(workspace: Workspace, shape: DataType, level: Level, validity: Address): Vector {
  return {
    kind: "struct",
    length: level.values.count,
    validity,
    fields: valueColumns(workspace, shape, level),
  };
}

/** The variants as a vector of `groupOf(shape)`. */
export function shredVariants(
  workspace: Workspace,
  { offsets, data, validity, length }: BytesVector,
  shape: DataType = { kind: "variant" },
): Vector {
  const [metadatas, values] = [nullPieces(workspace, length), nullPieces(workspace, length)];
  workspace.kernels.locateVariants(offsets, data, validity, length, metadatas.address, values.address);
  const fields = [
    bytesOfPieces(workspace, metadatas, validity),
    ...valueColumns(workspace, shape, { metadatas, values }),
  ];
  return { kind: "struct", length, validity, fields };
}
