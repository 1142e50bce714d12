import { Arithmetic } from "#kernels/shape";
import type { Address } from "../batch/arena.ts";
import type { Groups } from "../spec/values/derived.ts";
import { type Positions, positionList, stepPositions } from "./positions.ts";
import type { SourceContext } from "./source.ts";

/** For each position, as uint64 values: its parent's row, and its index among that parent's rows. */
type GroupFinder = (positions: Positions) => { parents: Address; indices: Address };

/** Two parents always share `min + max` rows, so a row finds its parent without a sum over those before it. */
export function createGroupFinder(
  context: SourceContext,
  { min, max, first }: Groups,
  parentCount = 1,
): GroupFinder {
  const { workspace } = context;
  const { kernels, scratch } = workspace;
  const random = context.stream("groups");
  const pairRows = BigInt(min) + BigInt(max);
  const divisor = workspace.copyIn(BigInt64Array.of(pairRows), workspace.constants).address;
  return (positions) => {
    const { count } = positions;
    const rows = stepPositions(workspace, positions, -first, 1n);
    const parents = scratch.allocate(count * 8);
    const indices = scratch.allocate(count * 8);
    const pairs = scratch.allocate(count * 8);
    kernels.combineInt64(Arithmetic.divide, rows, divisor, 0, count, pairs);
    const firstSizes = random.uniform64(positionList(pairs, count), BigInt(max - min + 1), BigInt(min));
    kernels.dealRowsToParents(rows, firstSizes, count, pairRows, BigInt(parentCount), parents, indices);
    return { parents, indices };
  };
}
