import { isDeepStrictEqual } from "node:util";
import type { Address } from "../../batch/arena.ts";
import { ALL_VALID, type Batch, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { Scan } from "../../scan/scan.ts";
import { type ColumnPair, openColumn } from "../cells/columns.ts";
import { HASH_BYTES, hashValues } from "../cells/hash.ts";
import { type ProjectedColumn, projectVector } from "../expected/projection.ts";
import { withTypeRestored } from "../losses/registry.ts";

export type SideName = "expected" | "found";
export type BySide<Item> = Record<SideName, Item>;

/** One of the two tables, as a pass reads it. Plain data. */
export interface Side {
  name: SideName;
  scan: Scan;
  pairs: ColumnPair[];
  /** The places among `pairs` of the columns by which rows are joined. */
  key: number[];
  /** For each pair, how its values are taken from the scan's columns. Without it, they are the scan's. */
  projection?: ProjectedColumn[];
}

/** The rows of one batch, and the means to hash them. Hashes are uint64 values in the scratch arena. */
export interface SideRows extends Batch {
  /** Of one column. They are equal on both sides where the cells are. */
  cellHashes(column: number): Address;
  /** Of the key's columns together. */
  keyHashes(): Address;
  /** The same, but one value stands for all keys with a null in them. */
  nonNullKeyHashes(): Address;
  rowHashes(): Address;
}

type Hasher = (vector: Vector) => Address;

export function createHasher(workspace: Workspace, name: SideName, pair: ColumnPair, isKey: boolean): Hasher {
  if (name === "expected") return (vector) => hashValues(workspace, pair.expected.type, vector);
  // A key whose type has changed still tells its row. Its column is then reported as different.
  const { type, apply } = openColumn(workspace, pair, isKey ? withTypeRestored : undefined);
  return (vector) => hashValues(workspace, type, apply(vector));
}

/** Prepares one thread to take the batches of a side's scan. */
export function openSide(workspace: Workspace, side: Side): (batch: Batch) => SideRows {
  const { kernels } = workspace;
  const { scan, pairs, key, projection } = side;
  const hashers = pairs.map((pair) => createHasher(workspace, side.name, pair, false));
  const keyHashers = new Map(
    key
      .filter((column) => !isDeepStrictEqual(pairs[column]!.expected.type, pairs[column]!.found.type))
      .map((column) => [column, createHasher(workspace, side.name, pairs[column]!, true)]),
  );

  const sources = projection?.map(({ path }) => scan.fields.findIndex(({ name }) => name === path[0]));

  return ({ rowCount, columns: read }) => {
    const columns =
      sources?.map((source, column) =>
        projectVector(projection![column]!, scan.fields[source]!, read[source]!),
      ) ?? read;
    const ofKey: Address[] = [];
    const cellHashes = (column: number) => ofKey[column] ?? hashers[column]!(columns[column]!);

    function combined(parts: Address[]): Address {
      const hashes = workspace.filled(rowCount * HASH_BYTES, 0);
      for (const part of parts) kernels.foldHashes(part, rowCount, hashes);
      kernels.finishHashes(hashes, rowCount);
      return hashes;
    }

    function keyHashes(): Address {
      for (const column of key) if (!keyHashers.has(column)) ofKey[column] = cellHashes(column);
      const parts = key.map((column) => ofKey[column] ?? keyHashers.get(column)!(columns[column]!));
      return parts.length === 1 ? parts[0]! : combined(parts);
    }

    function nonNullKeyHashes(): Address {
      const hashes = keyHashes();
      for (const { validity } of key.map((column) => columns[column]!))
        if (validity !== ALL_VALID) kernels.markNullKeys(validity, rowCount, hashes);
      return hashes;
    }

    const rowHashes = () => combined(pairs.map((_, column) => cellHashes(column)));
    return { rowCount, columns, cellHashes, keyHashes, nonNullKeyHashes, rowHashes };
  };
}
