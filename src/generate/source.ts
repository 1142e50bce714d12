import type { Address } from "../batch/arena.ts";
import type { FlatVector, Vector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { DataType } from "../schema/types.ts";
import type { Column, Edges, Values } from "../spec/dataset.ts";
import { type Positions, positionList, stepPositions } from "./positions.ts";
import type { RandomStream } from "./random.ts";

/** Gives the value at any position, and keeps no state between calls. */
export interface ValueSource {
  /** The vector is null at least where `validity` holds 0. It lies in the scratch arena. */
  at(positions: Positions, validity: Address): Vector;
  /** Numbers different values, at least `needed` of them; `distinctCount` tells how many there can be. */
  numbered?(needed: bigint): Numbering;
  /** Overrules the column's own random nulls, a byte a position, where they would hide a value that must appear. */
  placeNulls?(positions: Positions, validity: Address): void;
  /** The position of each value, where no two positions have the same and the way back is known. */
  positionsOf?: Inverse;
}

/**
 * Gives a uint64 for each value, and clears its byte in `isKnown` if it has none. Integers may have any width. It
 * reads only the part of a value that tells it from the others, so a foreign value may get a number too.
 */
export type Inverse = (values: FlatVector, isKnown: Address) => Address;

export interface Numbering {
  count: bigint;
  /** Different indices, uint64 values below `count`, give different values. The positions decide the rest. */
  at(indices: Address, positions: Positions, validity: Address): Vector;
  indicesOf?: Inverse;
}

export interface SourceContext {
  workspace: Workspace;
  seed: bigint;
  type: DataType;
  edges?: Edges;
  /** The column's random stream for one purpose, independent of all others. */
  stream(purpose: string): RandomStream;
  /** A source for a piece of this column's values, with streams of its own. */
  part(name: string, type: DataType, values: Values): ValueSource;
  /** The source of another column, nulls included. */
  column(column: Column): ValueSource;
}

export type ValuesOf<Kind extends Values["kind"]> = Extract<Values, { kind: Kind }>;

/** The spec's checks let only sources that can be numbered get here. */
export function numberingOf(source: ValueSource, needed: bigint): Numbering {
  if (!source.numbered) throw new Error("This source cannot number its values.");
  return source.numbered(needed);
}

/** Gives at each position what `source` gives `distance` further on. */
export function shifted({ workspace }: SourceContext, source: ValueSource, distance: bigint): ValueSource {
  if (distance === 0n) return source;
  const { positionsOf } = source;
  return {
    positionsOf:
      positionsOf &&
      ((values, isKnown) =>
        stepPositions(workspace, positionList(positionsOf(values, isKnown), values.length), -distance, 1n)),
    at: (positions, validity) =>
      source.at(positionList(stepPositions(workspace, positions, distance, 1n), positions.count), validity),
  };
}
