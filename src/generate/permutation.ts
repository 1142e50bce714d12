import type { Address } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import { listPositions, type Positions } from "./positions.ts";
import type { RandomStream } from "./random.ts";

/** A keyed shuffle of the numbers below a size, as new uint64 arrays. Other numbers give 0. */
export interface Permutation {
  apply(positions: Positions): Address;
  invert(indices: Positions): Address;
}

export function createPermutation(workspace: Workspace, { key }: RandomStream, size: bigint): Permutation {
  const permute = (numbers: Positions, isInverse: boolean): Address => {
    const { count } = numbers;
    const values = listPositions(workspace, numbers);
    const pending = workspace.scratch.allocate(count * 4);
    const out = workspace.scratch.allocate(count * 8);
    workspace.kernels.permuteIndices(key, size, isInverse, values, count, pending, out);
    return out;
  };
  return { apply: (positions) => permute(positions, false), invert: (indices) => permute(indices, true) };
}
