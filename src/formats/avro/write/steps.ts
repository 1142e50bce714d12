import { BLOCK_HEAD_ROOM, type Encoding } from "#kernels/avro";
import type { Address } from "../../../batch/arena.ts";
import { toBigEndian, toShortestBigEndian } from "../../../batch/expand.ts";
import { flatten } from "../../../batch/select.ts";
import {
  elementsOf,
  type FixedVector,
  type LeafVector,
  type ListVector,
  offsetsFromZero,
  type StructVector,
  type Vector,
} from "../../../batch/vector.ts";
import { valueBytesOf } from "../../../batch/weigh.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Field, PrimitiveType } from "../../../schema/types.ts";
import { LONGEST_VARINT } from "../container.ts";
import { type AvroForm, leafInForm } from "./schema.ts";

/** The most bytes in the varint of a 32-bit number, such as a length. */
export const SHORT_VARINT = 5;
const MOST_BLOCK_ITEMS = 2 ** 31 - 1;

export interface Step {
  encoding: Encoding;
  /** Bytes that the values do not exceed, without their branch numbers and their children. */
  capacity: number;
  indices?: Address;
  values?: Address;
  width?: number;
  offsets?: Address;
}

export function leafStep(
  workspace: Workspace,
  type: PrimitiveType,
  vector: LeafVector,
  form: AvroForm,
): Step {
  const stored = leafInForm(type, form);
  const { length } = vector;
  if (stored.type === "null") return { encoding: "copy", capacity: 0, width: 0 };
  if (stored.logicalType === "decimal") {
    if (stored.type === "bytes") {
      const bytes = toShortestBigEndian(workspace, flatten(workspace, vector) as FixedVector);
      return leafStep(workspace, { kind: "binary" }, bytes, form);
    }
    const width = stored.size!;
    const { values } = toBigEndian(workspace, flatten(workspace, vector) as FixedVector, width);
    // A uint64 is stored as a decimal, and its top bit was taken for a sign.
    if (type.kind === "int") workspace.kernels.clearAvroSignBytes(values, width, length);
    return { encoding: "copy", capacity: length * width, values, width };
  }

  const flat = vector.kind === "dictionary" ? vector.dictionary : vector;
  const indices = vector.kind === "dictionary" ? vector.indices : 0;
  if (flat.kind === "bytes") {
    const { offsets, data } = flat;
    const total = valueBytesOf(workspace, vector);
    return { encoding: "bytes", capacity: total + length * SHORT_VARINT, indices, values: data, offsets };
  }

  const { values, width } = flat;
  if (stored.type === "int" || stored.type === "long") {
    if (width === 8) return { encoding: "int64", capacity: length * LONGEST_VARINT, indices, values };
    const encoding = stored.type === "int" ? "int32" : "uint32";
    return { encoding, capacity: length * SHORT_VARINT, indices, values };
  }
  if (stored.type === "float" && width === 2)
    return { encoding: "half", capacity: length * 4, indices, values };
  return { encoding: "copy", capacity: length * width, indices, values, width };
}

/** A nested field's own step, and its children's vectors, cut to what it refers to. */
export function nestedStep(
  workspace: Workspace,
  { type }: Field,
  vector: ListVector | StructVector,
  { maxBlockItems, writeBlockSizes }: AvroForm,
): [Step, Vector[]] {
  if (vector.kind === "struct") return [{ encoding: "record", capacity: 0 }, vector.fields];
  const entries = elementsOf(workspace, vector);
  const offsets = offsetsFromZero(workspace, vector);
  const step: Step = { encoding: "entries", capacity: vector.length * (SHORT_VARINT + 1), offsets };
  if (maxBlockItems || writeBlockSizes) {
    step.encoding = writeBlockSizes ? "sizedBlocks" : "blocks";
    step.width = maxBlockItems ?? MOST_BLOCK_ITEMS;
    step.capacity += BLOCK_HEAD_ROOM + entries.length * 2 * SHORT_VARINT;
  }
  return [step, type.kind === "map" ? (entries as StructVector).fields : [entries]];
}
