import type { Order } from "../schema/layout.ts";
import type { Address, Span } from "./arena.ts";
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

/** The same, with the values left in the workspace: in the vector's own memory, or in the scratch arena. */
export interface SummaryInPlace {
  min: Span | undefined;
  max: Span | undefined;
  nanCount: number;
}

const SPARSE_USE = 4;

function noExtremes(nanCount: number): SummaryInPlace {
  return { min: undefined, max: undefined, nanCount };
}

function pairAt(address: Address, width: number, nanCount: number): SummaryInPlace {
  return { min: { address, length: width }, max: { address: address + width, length: width }, nanCount };
}

function summarizeBytes(workspace: Workspace, vector: FlatVector): SummaryInPlace {
  const slots = workspace.scratch.allocate(8);
  workspace.kernels.extremesBytes(...flatArguments(vector), vector.length, slots);
  const min = spanOf(workspace, vector, workspace.uint32At(slots, 0), 1);
  return { min, max: spanOf(workspace, vector, workspace.uint32At(slots, 1), 1), nanCount: 0 };
}

function summarizeFlags(workspace: Workspace, { values, length }: FixedVector): SummaryInPlace {
  const trueCount = workspace.kernels.countEqualBytes(values, length, 1);
  const out = workspace.scratch.allocate(2);
  workspace.bytes[out] = Number(trueCount === length);
  workspace.bytes[out + 1] = Number(trueCount > 0);
  return pairAt(out, 1, 0);
}

function summarizeNumbers(
  workspace: Workspace,
  { values, length, width }: FixedVector,
  order: Order,
): SummaryInPlace {
  const { kernels } = workspace;
  const out = workspace.scratch.allocate(width * 2);
  let nanCount = 0;
  if (order === "float") nanCount = kernels.extremesFloat(values, length, width, out);
  else if (width === 4) kernels.extremes32(values, length, order === "signed", out);
  else if (width === 8) kernels.extremes64(values, length, order === "signed", out);
  else kernels.extremesWide(values, length, width, out);
  return nanCount === length ? noExtremes(nanCount) : pairAt(out, width, nanCount);
}

/** The least and greatest of the values that are not null. */
export function summarizeInPlace(workspace: Workspace, vector: LeafVector, order: Order): SummaryInPlace {
  const values = dropNulls(workspace, vector);
  if (values.length === 0) return noExtremes(0);
  if (values.kind === "fixed" && order === "flag") return summarizeFlags(workspace, values);
  if (values.kind !== "dictionary") {
    return order === "bytes"
      ? summarizeBytes(workspace, values)
      : summarizeNumbers(workspace, values as FixedVector, order);
  }
  // Going through a large dictionary for every short run of values would take far longer than the values do.
  if (values.dictionary.length > values.length * SPARSE_USE)
    return summarizeInPlace(workspace, flatten(workspace, values), order);
  const used = workspace.filled(values.dictionary.length, 0);
  workspace.kernels.markIndices(values.indices, values.length, used);
  const summary = summarizeInPlace(workspace, { ...values.dictionary, validity: used }, order);
  // The entries cannot tell how often NaN occurs.
  return summary.nanCount === 0 ? summary : summarizeInPlace(workspace, flatten(workspace, values), order);
}

/** The least and greatest values, copied out of the workspace. Byte strings are cut after `longest` bytes. */
export function summarize(
  workspace: Workspace,
  vector: LeafVector,
  order: Order,
  longest = Infinity,
): ValueSummary {
  const { min, max, nanCount } = summarizeInPlace(workspace, vector, order);
  if (!min || !max) return { nanCount };
  const limit = order === "bytes" ? longest : Infinity;
  const copy = ({ address, length }: Span) => workspace.copyOut({ address, length: Math.min(length, limit) });
  return { extremes: { min: copy(min), max: copy(max) }, nanCount };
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
