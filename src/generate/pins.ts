import type { Address, Arena } from "../batch/arena.ts";
import { vectorOfLiterals } from "../batch/literals.ts";
import { flatten } from "../batch/select.ts";
import { type BytesVector, type FixedVector, type LeafVector, spanOf, type Vector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { DataType } from "../schema/types.ts";
import type { Edges, Pin } from "../spec/dataset.ts";
import { listPositions, type Positions } from "./positions.ts";

const PIN_BYTES = 16;
const EVERY_LAP = -1;

/** Changes an array with an entry for each position, and returns how many entries that concerned. */
export type ApplyPins = (positions: Positions, out: Address) => number;

/** `payloadOf` gives what a pin writes, in `width` bytes, if it has a say. `undefined` if none has. */
function compilePins(
  workspace: Workspace,
  edges: Edges | undefined,
  width: 1 | 4,
  payloadOf: (pin: Pin) => number | undefined,
): ApplyPins | undefined {
  const pins = edges?.pins.filter((pin) => payloadOf(pin) !== undefined) ?? [];
  if (!edges || pins.length === 0) return undefined;
  const table = Buffer.alloc((pins.length + 1) * PIN_BYTES);
  for (const [index, pin] of pins.entries()) {
    table.writeBigUInt64LE(BigInt(pin.position), index * PIN_BYTES);
    table.writeInt32LE(pin.lap ?? EVERY_LAP, index * PIN_BYTES + 8);
    table.writeUint32LE(payloadOf(pin)!, index * PIN_BYTES + 12);
  }
  table.writeBigUInt64LE(BigInt(edges.cycleRows) * BigInt(edges.stride), pins.length * PIN_BYTES);
  const { address } = workspace.copyIn(table, workspace.constants);
  const lapCount = BigInt(edges.lapCount);
  return (positions, out) => {
    const list = listPositions(workspace, positions);
    return workspace.kernels.applyPins(address, pins.length, lapCount, list, positions.count, width, out);
  };
}

export function validityPins(workspace: Workspace, edges?: Edges): ApplyPins | undefined {
  return compilePins(workspace, edges, 1, ({ value }) => Number(value !== null));
}

export function lengthPins(workspace: Workspace, edges?: Edges): ApplyPins | undefined {
  return compilePins(workspace, edges, 4, ({ length }) => length);
}

function overlayBytes(
  workspace: Workspace,
  base: BytesVector,
  entries: BytesVector,
  choices: Address,
): Vector {
  const { kernels, scratch } = workspace;
  const { length } = base;
  const offsets = scratch.allocate((length + 1) * 4);
  const capacity =
    spanOf(workspace, base).length + kernels.sumGatheredLengths(entries.offsets, choices, length);
  const data = scratch.allocate(capacity);
  kernels.overlayBytes(
    choices,
    entries.offsets,
    entries.data,
    base.offsets,
    base.data,
    length,
    offsets,
    data,
  );
  return { ...base, offsets, data };
}

type Overlay = (vector: Vector, positions: Positions) => Vector;

/** Entry 0 stands for the leaf's own value. */
function entriesOf(workspace: Workspace, type: DataType, pins: Pin[], arena: Arena): Vector {
  const literals = pins.map(({ value, repeats }) => (repeats ? (value as string).repeat(repeats) : value!));
  return vectorOfLiterals(workspace, type, [null, ...literals], arena);
}

function overlayOf(
  workspace: Workspace,
  edges: Edges | undefined,
  pins: Pin[],
  entries: () => Vector,
): Overlay {
  const choose = compilePins(workspace, edges, 4, (pin) => pins.indexOf(pin) + 1 || undefined);
  if (!choose) return (vector) => vector;
  return (vector, positions) => {
    const choices = workspace.filled(positions.count * 4, 0);
    if (choose(positions, choices) === 0) return vector;
    const base = flatten(workspace, vector as LeafVector);
    if (base.kind === "bytes") return overlayBytes(workspace, base, entries() as BytesVector, choices);
    workspace.kernels.overlayFixed(
      choices,
      (entries() as FixedVector).values,
      base.width,
      base.length,
      base.values,
    );
    return base;
  };
}

/** Lays the pinned values over a leaf's own, whose memory it may reuse. */
export function valuePins(workspace: Workspace, type: DataType, edges?: Edges): Overlay {
  const pins = edges?.pins.filter(({ value }) => value !== undefined && value !== null) ?? [];
  if (pins.length === 0) return (vector) => vector;
  const small = pins.filter(({ repeats }) => !repeats);
  const large = pins.filter(({ repeats }) => repeats);
  const stored = entriesOf(workspace, type, small, workspace.constants);
  const withSmall = overlayOf(workspace, edges, small, () => stored);
  const withLarge = overlayOf(workspace, edges, large, () =>
    entriesOf(workspace, type, large, workspace.scratch),
  );
  return (vector, positions) => withLarge(withSmall(vector, positions), positions);
}
