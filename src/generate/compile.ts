import type { Address } from "../batch/arena.ts";
import { intersectValidity } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { DataType } from "../schema/types.ts";
import type { Column, Values } from "../spec/dataset.ts";
import type { Positions } from "./positions.ts";
import { RandomStream } from "./random.ts";
import { numberingOf, type SourceContext, type ValueSource, type ValuesOf } from "./source.ts";
import { booleans } from "./sources/booleans.ts";
import { bytes, uuids } from "./sources/bytes.ts";
import { characters } from "./sources/characters.ts";
import { bsonDocuments, jsonDocuments, points } from "./sources/documents.ts";
import { floats } from "./sources/floats.ts";
import { integers } from "./sources/integers.ts";
import { ipv4 } from "./sources/ipv4.ts";
import { list, map } from "./sources/list.ts";
import { offset } from "./sources/offset.ts";
import { pool } from "./sources/pool.ts";
import { sequence } from "./sources/sequence.ts";
import { cycle, set } from "./sources/set.ts";
import { struct } from "./sources/struct.ts";

type CreateSource<Kind extends Values["kind"]> = (
  context: SourceContext,
  values: ValuesOf<Kind>,
) => ValueSource;

const SOURCES: { [Kind in Values["kind"]]: CreateSource<Kind> } = {
  booleans,
  bsonDocuments,
  bytes,
  characters,
  cycle,
  floats,
  integers,
  ipv4,
  jsonDocuments,
  list,
  map,
  offset,
  points,
  pool,
  sequence,
  set,
  struct,
  uuids,
};

function compileValues(
  workspace: Workspace,
  seed: bigint,
  path: string[],
  type: DataType,
  values: Values,
): ValueSource {
  const context: SourceContext = {
    workspace,
    type,
    stream: (purpose) => new RandomStream(workspace, seed, path, purpose),
    // No field has an empty name, so a part's path is never a field's.
    part: (name, partType, partValues) =>
      compileValues(workspace, seed, [...path, "", name], partType, partValues),
    column: (column) => compileColumn(workspace, seed, column),
  };
  return (SOURCES[values.kind] as CreateSource<Values["kind"]>)(context, values);
}

/** A column's values with its nulls laid over them. */
export function compileColumn(workspace: Workspace, seed: bigint, column: Column): ValueSource {
  const source = compileValues(workspace, seed, column.streamPath, column.field.type, column.values);
  if (column.nullRatio === 0) return source;

  const nulls = new RandomStream(workspace, seed, column.streamPath, "nulls");
  const withNulls = (positions: Positions, validity: Address): Address =>
    intersectValidity(workspace, validity, nulls.flags(positions, column.nullRatio), positions.count);
  return {
    at: (positions, validity) => source.at(positions, withNulls(positions, validity)),
    numbered(needed) {
      const { count, at } = numberingOf(source, needed);
      return {
        count,
        at: (indices, positions, validity) => at(indices, positions, withNulls(positions, validity)),
      };
    },
  };
}
