import { Encoding, type WriteStep, WriteStepLayout } from "#kernels/avro";
import type { Arena } from "../../../batch/arena.ts";
import { asGroup } from "../../../batch/variants.ts";
import {
  ALL_VALID,
  type Batch,
  type BytesVector,
  type LeafVector,
  type ListVector,
  type StructVector,
  type Vector,
} from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { childrenOf } from "../../../schema/traverse.ts";
import { type Field, isNested } from "../../../schema/types.ts";
import { bindFields, misfit } from "./bindings.ts";
import { type BoundPlan, planBoundFields } from "./bound-plan.ts";
import { type AvroForm, formOf, isUnion } from "./schema.ts";
import { leafStep, nestedStep } from "./steps.ts";

const MISFITS: Partial<Record<string, string>> = {
  enum: "a value is none of its symbols",
  union: 'a row has no branch of the union, or several. Tie them by "onlyWithout"',
};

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
    const vector = group ? group.convert(workspace, vectors[index]!) : vectors[index]!;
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
      branchNumber: 0,
      hasMisfit: 0,
      validity,
      indices,
      values,
      width,
      offsets,
    };
    const start = plan.length;
    if (branchBytes && formOf(field, form).nullBranch === "last") {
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

/** Each row in Avro's binary encoding under `schemaTextOf(name, fields, form)`, back to back in `arena`. */
export function encodeDatums(
  workspace: Workspace,
  fields: Field[],
  { rowCount, columns }: Batch,
  arena: Arena = workspace.scratch,
  form: AvroForm = {},
): BytesVector {
  const steps: WriteStep[] = [];
  const bound: BoundPlan = { steps, bindings: [] };
  const { schema } = form;
  const capacity = schema
    ? planBoundFields(workspace, bindFields(fields, { ...form, schema }), columns, form, bound)
    : planFields(workspace, fields, columns, form, steps);
  const plan = workspace.copyInStructs(WriteStepLayout, steps);
  const offsets = workspace.scratch.allocate((rowCount + 1) * 4);
  const { address: data } = arena.fill(capacity, (out) =>
    workspace.kernels.encodeAvroRows(plan.address, plan.length, rowCount, offsets, out),
  );
  const faulty = schema && bound.bindings[workspace.kernels.findAvroMisfit(plan.address, steps.length)];
  if (faulty) {
    const problem = faulty.isStandIn ? undefined : MISFITS[faulty.stored.storage.kind];
    throw misfit(faulty.path, problem ?? "text cannot stand there, unless it is always null");
  }
  return { kind: "bytes", length: rowCount, validity: ALL_VALID, offsets, data };
}
