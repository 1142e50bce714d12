import type { Address } from "../batch/arena.ts";
import type { Vector } from "../batch/vector.ts";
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
}

export interface Numbering {
  count: bigint;
  /** Different indices, uint64 values below `count`, give different values. The positions decide the rest. */
  at(indices: Address, positions: Positions, validity: Address): Vector;
}

export interface SourceContext {
  workspace: Workspace;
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
  return {
    at: (positions, validity) =>
      source.at(positionList(stepPositions(workspace, positions, distance, 1n), positions.count), validity),
  };
}
