import type { Address } from "../../batch/arena.ts";
import { vectorOfLiterals } from "../../batch/literals.ts";
import { take } from "../../batch/select.ts";
import { ALL_VALID, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { Literal } from "../../schema/types.ts";
import { distinctLiterals } from "../../spec/distinct.ts";
import { listPositions, narrow, type Positions } from "../positions.ts";
import type { Numbering, SourceContext, ValueSource, ValuesOf } from "../source.ts";

/** The entries at uint32 indices, as a dictionary vector where they allow it. */
export function pickEntries(
  workspace: Workspace,
  entries: Vector,
  indices: Address,
  count: number,
  validity: Address,
): Vector {
  if ((entries.kind === "fixed" || entries.kind === "bytes") && entries.validity === ALL_VALID) {
    return { kind: "dictionary", length: count, validity, indices, dictionary: entries };
  }
  return take(workspace, entries, { indices, count }, validity);
}

export function numberLiterals({ workspace, type }: SourceContext, literals: Literal[]): Numbering {
  const entries = vectorOfLiterals(workspace, type, distinctLiterals(literals), workspace.constants);
  return {
    count: BigInt(entries.length),
    at: (indices, { count }, validity) =>
      pickEntries(workspace, entries, narrow(workspace, indices, count), count, validity),
  };
}

function literalSource(
  context: SourceContext,
  literals: Literal[],
  choose: (positions: Positions) => Address,
): ValueSource {
  const { workspace, type } = context;
  const entries = vectorOfLiterals(workspace, type, literals, workspace.constants);
  return {
    at: (positions, validity) =>
      pickEntries(workspace, entries, choose(positions), positions.count, validity),
    numbered: () => numberLiterals(context, literals),
  };
}

/** Vose's construction: each entry keeps a share of its own draws and gives the rest to one other. */
function aliasTable(weights: number[]): Uint32Array {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const shares = weights.map((weight) => (weight / total) * weights.length);
  const table = Uint32Array.from({ length: weights.length * 2 }, (_, word) => word >> 1);
  const light = [...shares.keys()].filter((index) => shares[index]! < 1);
  const heavy = [...shares.keys()].filter((index) => shares[index]! >= 1);
  while (light.length > 0 && heavy.length > 0) {
    const index = light.pop()!;
    const alias = heavy.pop()!;
    table.set([Math.floor(shares[index]! * 2 ** 32), alias], index * 2);
    shares[alias]! -= 1 - shares[index]!;
    (shares[alias]! < 1 ? light : heavy).push(alias);
  }
  return table;
}

export function set(context: SourceContext, { values, weights }: ValuesOf<"set">): ValueSource {
  const { workspace } = context;
  const random = context.stream("values");
  if (!weights)
    return literalSource(context, values, (positions) => random.uniform32(positions, BigInt(values.length)));

  const table = workspace.copyIn(aliasTable(weights), workspace.constants).address;
  return literalSource(context, values, (positions) => {
    const indices = workspace.scratch.allocate(positions.count * 4);
    workspace.kernels.pickWeighted(random.bits64(positions), positions.count, table, values.length, indices);
    return indices;
  });
}

export function cycle(context: SourceContext, { values }: ValuesOf<"cycle">): ValueSource {
  const { workspace } = context;
  return literalSource(context, values, (positions) => {
    const indices = workspace.scratch.allocate(positions.count * 4);
    workspace.kernels.remainders(
      listPositions(workspace, positions),
      positions.count,
      BigInt(values.length),
      indices,
    );
    return indices;
  });
}
