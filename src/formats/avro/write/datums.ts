import { BLOCK_HEAD_ROOM, Encoding, type WriteStep, WriteStepLayout } from "#kernels/avro";
import type { Address, Arena } from "../../../batch/arena.ts";
import { toBigEndian, toShortestBigEndian } from "../../../batch/expand.ts";
import { flatten } from "../../../batch/select.ts";
import { asGroup, variantsInForm } from "../../../batch/variants.ts";
import {
  ALL_VALID,
  type Batch,
  type BytesVector,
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
import { childrenOf } from "../../../schema/traverse.ts";
import { type Field, isNested, type PrimitiveType } from "../../../schema/types.ts";
import { LONGEST_VARINT } from "../container.ts";
import { type AvroForm, formOf, isUnion, leafInForm } from "./schema.ts";

/** The most bytes in the varint of a 32-bit number, such as a length. */
const SHORT_VARINT = 5;
const MOST_BLOCK_ITEMS = 2 ** 31 - 1;

interface Step {
  encoding: Encoding;
  /** Bytes that the values do not exceed, without their branch numbers and their children. */
  capacity: number;
  indices?: Address;
  values?: Address;
  width?: number;
  offsets?: Address;
}

function leafStep(workspace: Workspace, type: PrimitiveType, vector: LeafVector, form: AvroForm): Step {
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
function nestedStep(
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

/** Appends the fields' steps to the plan. Returns the most bytes that the fields can take. */
function planFields(
  workspace: Workspace,
  fields: Field[],
  vectors: Vector[],
  form: AvroForm,
  plan: WriteStep[],
): number {
  let capacity = 0;
  for (const [index, given] of fields.entries()) {
    const group = given.type.kind === "variant" && asGroup();
    const field = group ? { ...given, type: group.type } : given;
    const vector = group ? variantsInForm(workspace, vectors[index]!, group) : vectors[index]!;
    const [step, children] = isNested(field.type)
      ? nestedStep(workspace, field, vector as ListVector | StructVector, form)
      : [leafStep(workspace, field.type, vector as LeafVector, formOf(field, form)), []];
    const branchBytes = Number(isUnion(field));
    // A required field is null only inside a null struct, which is not entered.
    const validity = branchBytes ? vector.validity : ALL_VALID;
    const { encoding, indices = 0, values = 0, width = 0, offsets = 0 } = step;
    const planned = {
      encoding: Encoding[encoding],
      extent: 0,
      isUnion: branchBytes,
      validity,
      indices,
      values,
      width,
      offsets,
    };
    const start = plan.length;
    if (branchBytes && form.nullBranch === "last") {
      const bare = { ...planned, isUnion: 0, validity: ALL_VALID };
      plan.push({ ...bare, encoding: Encoding.nullLast, indices: 0, values: validity }, bare);
    } else plan.push(planned);
    const childrenStart = plan.length;
    capacity += step.capacity + branchBytes * vector.length;
    capacity += planFields(workspace, childrenOf(field.type), children, form, plan);
    for (let own = start; own < childrenStart; own++)
      plan[own]!.extent = (plan.length - own) * WriteStepLayout.byteLength;
  }
  return capacity;
}

/** Each row in Avro's binary encoding under `avroSchemaOf(name, fields, form)`, back to back in `arena`. */
export function encodeDatums(
  workspace: Workspace,
  fields: Field[],
  { rowCount, columns }: Batch,
  arena: Arena = workspace.scratch,
  form: AvroForm = {},
): BytesVector {
  const steps: WriteStep[] = [];
  const capacity = planFields(workspace, fields, columns, form, steps);
  const plan = workspace.copyInStructs(WriteStepLayout, steps);
  const offsets = workspace.scratch.allocate((rowCount + 1) * 4);
  const { address: data } = arena.fill(capacity, (out) =>
    workspace.kernels.encodeAvroRows(plan.address, plan.length, rowCount, offsets, out),
  );
  return { kind: "bytes", length: rowCount, validity: ALL_VALID, offsets, data };
}
