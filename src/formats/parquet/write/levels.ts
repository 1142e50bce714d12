import type { Address, Span } from "../../../batch/arena.ts";
import { splitRows } from "../../../batch/row-range.ts";
import {
  elementsOf,
  type LeafVector,
  type StructVector,
  sliceVector,
  type Vector,
} from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { childrenOf } from "../../../schema/traverse.ts";
import type { Field } from "../../../schema/types.ts";

/** A byte an entry. Levels whose greatest value is 0 are not stored. */
interface Levels {
  bytes: Address;
  greatest: number;
}

/** One leaf of a top-level column, as Dremel lays it out. */
export interface ShreddedLeaf {
  entryCount: number;
  definitions: Levels;
  repetitions: Levels;
  values: LeafVector;
}

/** Follows `path` from a top-level column's vector down to a leaf. */
export function shred(workspace: Workspace, path: Field[], column: Vector): ShreddedLeaf {
  const { kernels } = workspace;
  const isFlatAndRequired = path.length === 1 && !path[0]!.nullable;
  const zeros = (): Address => (isFlatAndRequired ? 0 : workspace.filled(column.length, 0));
  const definitions = { bytes: zeros(), greatest: 0 };
  const repetitions = { bytes: path.length > 1 ? zeros() : 0, greatest: 0 };
  let entryCount = column.length;
  let slotLevel = 0;
  let vector = column;

  for (const [depth, field] of path.entries()) {
    if (field.nullable) {
      kernels.raiseDefinitionLevels(definitions.bytes, entryCount, slotLevel, vector.validity, vector.length);
      definitions.greatest++;
    }
    if (vector.kind === "list") {
      const { offsets } = vector;
      vector = elementsOf(workspace, vector);
      const capacity = entryCount + vector.length;
      const newDefinitions = workspace.filled(capacity, ++definitions.greatest);
      const newRepetitions = workspace.filled(capacity, ++repetitions.greatest);
      entryCount = kernels.expandListLevels(
        definitions.bytes,
        repetitions.bytes,
        entryCount,
        slotLevel,
        offsets,
        definitions.greatest,
        newDefinitions,
        newRepetitions,
      );
      definitions.bytes = newDefinitions;
      repetitions.bytes = newRepetitions;
      slotLevel = definitions.greatest;
    }
    if (field.type.kind === "struct" || field.type.kind === "map") {
      vector = (vector as StructVector).fields[childrenOf(field.type).indexOf(path[depth + 1]!)]!;
    }
  }
  return { entryCount, definitions, repetitions, values: vector as LeafVector };
}

/** Cuts a leaf into runs of at most so many entries, wherever its rows end. `values` has no nulls. */
export function* splitEntries(
  { kernels }: Workspace,
  leaf: ShreddedLeaf,
  values: LeafVector,
  mostEntries: number,
): Generator<ShreddedLeaf> {
  let valueStart = 0;
  for (const { start, count } of splitRows({ start: 0, count: leaf.entryCount }, mostEntries)) {
    const slice = ({ bytes, greatest }: Levels): Levels => ({ bytes: bytes + start, greatest });
    const definitions = slice(leaf.definitions);
    const { bytes, greatest } = definitions;
    const valueCount = greatest > 0 ? kernels.countEqualBytes(bytes, count, greatest) : count;
    const repetitions = slice(leaf.repetitions);
    yield {
      entryCount: count,
      definitions,
      repetitions,
      values: sliceVector(values, valueStart, valueCount),
    };
    valueStart += valueCount;
  }
}

export function bitWidthOf(greatest: number): number {
  return Math.max(1, 32 - Math.clz32(greatest));
}

/** The most bytes that the hybrid encoding takes: each block of 64 values may have a header of its own. */
export function hybridCapacity(count: number, bitWidth: number): number {
  return Math.ceil(count / 8) * (bitWidth + 1) + 16;
}

/** Hybrid-encoded bytes, after their uint32 length if it is asked for. */
export function encodeHybridBytes(
  workspace: Workspace,
  { bytes, greatest }: Levels,
  count: number,
  withLength: boolean,
): Span {
  const bitWidth = bitWidthOf(greatest);
  const prefix = withLength ? 4 : 0;
  return workspace.scratch.fill(prefix + hybridCapacity(count, bitWidth), (out) => {
    const length = workspace.kernels.encodeHybridLevels(bytes, count, bitWidth, out + prefix);
    if (withLength) workspace.view.setUint32(out, length, true);
    return prefix + length;
  });
}
