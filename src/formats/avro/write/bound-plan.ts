import { Encoding, type WriteStep, WriteStepLayout } from "#kernels/avro";
import { toBigEndian, toShortestBigEndian } from "../../../batch/expand.ts";
import { flatten } from "../../../batch/select.ts";
import {
  ALL_VALID,
  type BytesVector,
  type FixedVector,
  type LeafVector,
  type ListVector,
  type StructVector,
  type Vector,
} from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { isNested, type PrimitiveType, STRING } from "../../../schema/types.ts";
import { toText } from "../../../text/to-text.ts";
import type { Binding } from "./bindings.ts";
import type { AvroForm } from "./schema.ts";
import { leafStep, nestedStep, SHORT_VARINT, type Step } from "./steps.ts";

// The steps that write rows under a schema that the user gives.

export interface BoundPlan {
  steps: WriteStep[];
  /** One for each step. */
  bindings: Binding[];
}

function symbolStep(workspace: Workspace, symbols: string[], vector: LeafVector): Step {
  const { data, offsets, length } = (
    vector.kind === "dictionary" ? vector.dictionary : vector
  ) as BytesVector;
  const numberOf = new Map(symbols.map((symbol, number) => [symbol, number]));
  const numbers = Int32Array.from({ length }, (_, slot) => {
    const [start, end] = [workspace.uint32At(offsets, slot), workspace.uint32At(offsets, slot + 1)];
    return numberOf.get(workspace.viewOf({ address: data + start, length: end - start }).toString()) ?? -1;
  });
  const indices = vector.kind === "dictionary" ? vector.indices : 0;
  return {
    encoding: "symbol",
    capacity: vector.length * SHORT_VARINT,
    indices,
    values: workspace.copyIn(numbers).address,
  };
}

function boundLeafStep(
  workspace: Workspace,
  { field, stored: { storage } }: Binding,
  vector: LeafVector,
): Step {
  const type = field.type as PrimitiveType;
  if (storage.kind === "enum") return symbolStep(workspace, storage.symbols, vector);
  // A record without fields.
  if (storage.kind !== "leaf") return { encoding: "copy", capacity: 0 };
  const { size } = storage.leaf;
  if (type.kind === "uuid" && size === undefined)
    return leafStep(workspace, STRING, toText(workspace, type, vector), {});
  if (type.kind !== "decimal") return leafStep(workspace, type, vector, {});
  const numbers = flatten(workspace, vector) as FixedVector;
  return size === undefined
    ? leafStep(workspace, { kind: "binary" }, toShortestBigEndian(workspace, numbers), {})
    : leafStep(workspace, { kind: "fixed", length: size }, toBigEndian(workspace, numbers, size), {});
}

function boundStep(workspace: Workspace, binding: Binding, vector: Vector, form: AvroForm): [Step, Vector[]] {
  const { field, stored, isStandIn } = binding;
  if (isStandIn) return [{ encoding: "nothing", capacity: 0, values: vector.validity }, []];
  if (!isNested(field.type)) return [boundLeafStep(workspace, binding, vector as LeafVector), []];
  const [step, children] = nestedStep(workspace, field, vector as ListVector | StructVector, form);
  if (stored.storage.kind !== "union") return [step, children];
  const width = (stored.nullBranch ?? -1) + 1;
  return [
    { encoding: "union", capacity: vector.length * SHORT_VARINT, values: vector.validity, width },
    children,
  ];
}

/** Appends the fields' steps to the plan. Returns the most bytes that the fields can take. */
export function planBoundFields(
  workspace: Workspace,
  bindings: Binding[],
  vectors: Vector[],
  form: AvroForm,
  plan: BoundPlan,
  union?: Binding["stored"],
): number {
  let capacity = 0;
  for (const binding of bindings) {
    const { stored, index, children } = binding;
    const vector = vectors[index]!;
    const [step, inner] = boundStep(workspace, binding, vector, form);
    const place = union?.children.indexOf(stored) ?? 0;
    const branchNumber = place + Number(place >= (union?.nullBranch ?? Infinity));
    const { valueBranch, nullBranch } = stored;
    const { encoding, indices = 0, values = 0, width = 0, offsets = 0 } = step;
    // A union of several types writes its own branch, that of null too.
    const isUnion = Number(valueBranch === 1);
    const validity = union || isUnion ? vector.validity : ALL_VALID;
    const own = { encoding: Encoding[encoding], extent: 0, isUnion, branchNumber, hasMisfit: 0 };
    const planned = { ...own, validity, indices, values, width, offsets };
    const nulls = nullBranch === undefined ? ALL_VALID : vector.validity;
    const outer = { ...planned, encoding: Encoding.nullLast, indices: 0, values: nulls };
    const added = valueBranch === 0 ? [outer, planned] : [planned];
    const start = plan.steps.length;
    plan.steps.push(...added);
    plan.bindings.push(...added.map(() => binding));
    capacity += step.capacity + vector.length;
    capacity += planBoundFields(
      workspace,
      children,
      inner,
      form,
      plan,
      encoding === "union" ? stored : undefined,
    );
    for (const [at, each] of added.entries())
      each.extent = (plan.steps.length - start - at) * WriteStepLayout.byteLength;
  }
  return capacity;
}
