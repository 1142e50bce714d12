import type { Order } from "../schema/layout.ts";
import { vectorOfBytes } from "./literals.ts";
import { dropNulls, flatten } from "./select.ts";
import { type FixedVector, type FlatVector, flatArguments, type LeafVector, spanOf } from "./vector.ts";
import type { Workspace } from "./workspace.ts";

/** Values as a vector holds them; `literalOfBytes` reads them. A float's zero is -0 as `min` and +0 as `max`. */
export interface Extremes {
  min: Uint8Array;
  max: Uint8Array;
}

export interface ValueSummary {
  /** Missing where there are no values but null and NaN. */
  extremes?: Extremes;
  nanCount: number;
}

const SPARSE_USE = 4;

function summarizeBytes(workspace: Workspace, vector: FlatVector, longest: number): ValueSummary {
  const slots = workspace.scratch.allocate(8);
  workspace.kernels.extremesBytes(...flatArguments(vector), vector.length, slots);
  const valueAt = (index: number) => {
    const { address, length } = spanOf(workspace, vector, workspace.uint32At(slots, index), 1);
    return workspace.copyOut({ address, length: Math.min(length, longest) });
  };
  return { extremes: { min: valueAt(0), max: valueAt(1) }, nanCount: 0 };
}

function summarizeFlags(workspace: Workspace, { values, length }: FixedVector): ValueSummary {
  const trueCount = workspace.kernels.countEqualBytes(values, length, 1);
  const extremes = {
    min: Uint8Array.of(Number(trueCount === length)),
    max: Uint8Array.of(Number(trueCount > 0)),
  };
  return { extremes, nanCount: 0 };
}

function summarizeNumbers(
  workspace: Workspace,
  { values, length, width }: FixedVector,
  order: Order,
): ValueSummary {
  const { kernels } = workspace;
  const out = workspace.scratch.allocate(width * 2);
  let nanCount = 0;
  if (order === "float") nanCount = kernels.extremesFloat(values, length, width, out);
  else if (width === 4) kernels.extremes32(values, length, order === "signed", out);
  else if (width === 8) kernels.extremes64(values, length, order === "signed", out);
  else kernels.extremesWide(values, length, width, out);
  if (nanCount === length) return { nanCount };
  const min = workspace.copyOut({ address: out, length: width });
  return { extremes: { min, max: workspace.copyOut({ address: out + width, length: width }) }, nanCount };
}

/** The least and greatest of the values that are not null. Byte strings are cut after `longest` bytes. */
export function summarize(
  workspace: Workspace,
  vector: LeafVector,
  order: Order,
  longest = Infinity,
): ValueSummary {
  const values = dropNulls(workspace, vector);
  if (values.length === 0) return { nanCount: 0 };
  if (values.kind === "fixed" && order === "flag") return summarizeFlags(workspace, values);
  if (values.kind !== "dictionary") {
    return order === "bytes"
      ? summarizeBytes(workspace, values, longest)
      : summarizeNumbers(workspace, values as FixedVector, order);
  }
  // Going through a large dictionary for every short run of values would take far longer than the values do.
  if (values.dictionary.length > values.length * SPARSE_USE)
    return summarize(workspace, flatten(workspace, values), order, longest);
  const used = workspace.filled(values.dictionary.length, 0);
  workspace.kernels.markIndices(values.indices, values.length, used);
  const summary = summarize(workspace, { ...values.dictionary, validity: used }, order, longest);
  // The entries cannot tell how often NaN occurs.
  return summary.nanCount === 0 ? summary : summarize(workspace, flatten(workspace, values), order);
}

/** The extremes of several parts together. `width` is the values' own, if they have one. */
export function mergeExtremes(
  workspace: Workspace,
  parts: Extremes[],
  width: number | undefined,
  order: Order,
): Extremes | undefined {
  if (parts.length <= 1) return parts[0];
  const candidates = parts.flatMap(({ min, max }) => [min, max]);
  return workspace.scratch.scoped(
    () => summarize(workspace, vectorOfBytes(workspace, candidates, width), order).extremes,
  );
}
