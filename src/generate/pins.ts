import type { Address } from "../batch/arena.ts";
import { vectorOfLiterals } from "../batch/literals.ts";
import { flatten } from "../batch/select.ts";
import {
  ALL_VALID,
  type BytesVector,
  type FixedVector,
  type LeafVector,
  spanOf,
  type Vector,
} from "../batch/vector.ts";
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

/** Lays entries over a leaf, whose memory it may reuse. `choices` has a uint32 for each slot: an entry, or 0 for none. */
export function overlay(workspace: Workspace, vector: Vector, entries: Vector, choices: Address): Vector {
  const base = flatten(workspace, vector as LeafVector);
  if (base.kind === "bytes") return overlayBytes(workspace, base, entries as BytesVector, choices);
  workspace.kernels.overlayFixed(
    choices,
    (entries as FixedVector).values,
    base.width,
    base.length,
    base.values,
  );
  return base;
}

type Overlay = (vector: Vector, positions: Positions) => Vector;

/** An empty entry, and then the pin's text. */
function repeatedText(workspace: Workspace, { value, repeats }: Pin): BytesVector {
  const length = Buffer.byteLength(value as string) * repeats!;
  const offsets = workspace.copyIn(Uint32Array.of(0, 0, length)).address;
  const data = workspace.scratch.allocate(length);
  workspace.bytes.fill(value as string, data, data + length);
  return { kind: "bytes", length: 2, validity: ALL_VALID, offsets, data };
}

/** Entry 0 stands for the leaf's own value, and the others are the pins'. */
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
    return choose(positions, choices) === 0 ? vector : overlay(workspace, vector, entries(), choices);
  };
}

/** Lays the pinned values over a leaf's own, whose memory it may reuse. */
export function valuePins(workspace: Workspace, type: DataType, edges?: Edges): Overlay {
  const pins = edges?.pins.filter(({ value }) => value !== undefined && value !== null) ?? [];
  if (pins.length === 0) return (vector) => vector;
  const small = pins.filter(({ repeats }) => !repeats);
  const literals = [null, ...small.map(({ value }) => value!)];
  const stored = vectorOfLiterals(workspace, type, literals, workspace.constants);
  const overlays = [
    overlayOf(workspace, edges, small, () => stored),
    ...pins
      .filter(({ repeats }) => repeats)
      .map((pin) => overlayOf(workspace, edges, [pin], () => repeatedText(workspace, pin))),
  ];
  return (vector, positions) => overlays.reduce((laid, lay) => lay(laid, positions), vector);
}
