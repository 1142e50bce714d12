import type { Address } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";

/** `count` numbers from `first` on or, where `list` is not 0, the uint64 values there. */
export interface Positions {
  count: number;
  first: bigint;
  list: Address;
}

export function positionRange(first: number | bigint, count: number): Positions {
  return { count, first: BigInt(first), list: 0 };
}

export function positionList(list: Address, count: number): Positions {
  return { count, first: 0n, list };
}

export function slicePositions({ first, list }: Positions, start: number, count: number): Positions {
  return list ? positionList(list + start * 8, count) : positionRange(first + BigInt(start), count);
}

/** `start + position * step` as uint64 values that wrap around. */
export function stepPositions(
  workspace: Workspace,
  { count, first, list }: Positions,
  start: bigint,
  step: bigint,
): Address {
  const out = workspace.scratch.allocate(count * 8);
  if (list) workspace.kernels.multiplyAdd64(list, count, step, start, out);
  else workspace.kernels.fillSequence64(start + first * step, step, count, out);
  return out;
}

export function listPositions(workspace: Workspace, positions: Positions): Address {
  return positions.list || stepPositions(workspace, positions, 0n, 1n);
}

/** Extends uint32 values to uint64. */
export function widen(workspace: Workspace, values: Address, count: number, addend = 0n): Address {
  const out = workspace.scratch.allocate(count * 8);
  workspace.kernels.widen32To64(values, count, addend, out);
  return out;
}

/** Cuts uint64 values to uint32. */
export function narrow(workspace: Workspace, values: Address, count: number): Address {
  const out = workspace.scratch.allocate(count * 4);
  workspace.kernels.narrow64To32(values, count, out);
  return out;
}
