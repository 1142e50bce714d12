import type { Address } from "../batch/arena.ts";
import { ALL_VALID, intersectValidity } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { DataType } from "../schema/types.ts";
import type { Column, Edges, Presence, Values } from "../spec/dataset.ts";
import { asMade } from "../spec/facts.ts";
import { evolved } from "./evolved.ts";
import { validityPins, valuePins } from "./pins.ts";
import type { Positions } from "./positions.ts";
import { RandomStream } from "./random.ts";
import { numberingOf, type SourceContext, type ValueSource, type ValuesOf } from "./source.ts";
import * as registry from "./sources/registry.ts";

type CreateSource<Kind extends Values["kind"]> = (
  context: SourceContext,
  values: ValuesOf<Kind>,
) => ValueSource;

const SOURCES: { [Kind in Values["kind"]]: CreateSource<Kind> } = registry;

const NESTED_KINDS: Values["kind"][] = ["struct", "list", "map"];

/** Gives the source of a sibling that a column is made from. */
type CompileSibling = (column: Column) => ValueSource;

function compileValues(
  workspace: Workspace,
  seed: bigint,
  path: string[],
  type: DataType,
  values: Values,
  edges?: Edges,
  sibling?: CompileSibling,
): ValueSource {
  const isMadeFromSiblings = ["template", "offset", "formula"].includes(values.kind);
  const context: SourceContext = {
    workspace,
    seed,
    type,
    edges,
    stream: (purpose) => new RandomStream(workspace, seed, path, purpose),
    // No field has an empty name, so a part's path is never a field's.
    part: (name, partType, partValues) =>
      compileValues(workspace, seed, [...path, "", name], partType, partValues),
    column: (isMadeFromSiblings && sibling) || ((column) => compileColumn(workspace, seed, column)),
  };
  return (SOURCES[values.kind] as CreateSource<Values["kind"]>)(context, values);
}

/** Clears a byte a position where the siblings rule out a value. */
function compilePresence(workspace: Workspace, presence: Presence, sibling: CompileSibling) {
  const { kernels } = workspace;
  const [needed, excluded] = [presence.with.map(sibling), presence.without.map(sibling)];
  return (positions: Positions, own: Address): void => {
    const { count } = positions;
    const validityOf = (source: ValueSource): Address =>
      source.at(positions, ALL_VALID).validity || workspace.filled(count, 1);
    workspace.scratch.scoped(() => {
      for (const source of needed) kernels.andBytes(own, validityOf(source), count, own);
      for (const source of excluded) kernels.clearWhereValid(validityOf(source), count, own);
    });
  };
}

/** A source that is null where the column is. A nested one is left empty, as a union's branches can be large. */
function compileNulls(workspace: Workspace, seed: bigint, column: Column): ValueSource {
  const { field, values, edges, madeAs } = column;
  if (madeAs || edges?.pins.some(({ value }) => value !== undefined) || !NESTED_KINDS.includes(values.kind))
    return compileColumn(workspace, seed, column);
  return compileColumn(workspace, seed, {
    ...column,
    field: { ...field, type: { kind: "struct", fields: [] } },
    values: { kind: "struct", fields: [] },
  });
}

/** A column's values with its nulls and edge values laid over them. */
export function compileColumn(
  workspace: Workspace,
  seed: bigint,
  column: Column,
  sibling?: CompileSibling,
): ValueSource {
  const { streamPath, field, nullRatio, presence, edges } = column;
  if (column.madeAs) {
    const made = asMade(column);
    return evolved(workspace, compileColumn(workspace, seed, made, sibling), made.field, field);
  }
  const source = compileValues(workspace, seed, streamPath, field.type, column.values, edges, sibling);
  if (nullRatio === 0 && !presence && !edges) return source;

  const nulls = new RandomStream(workspace, seed, streamPath, "nulls");
  const pinValidity = validityPins(workspace, edges);
  const followSiblings =
    presence &&
    compilePresence(workspace, presence, sibling ?? ((each) => compileNulls(workspace, seed, each)));
  const withValues = valuePins(workspace, field.type, edges);
  const withNulls = (positions: Positions, validity: Address): Address => {
    if (!field.nullable) return validity;
    const own = nulls.flags(positions, nullRatio);
    source.placeNulls?.(positions, own);
    pinValidity?.(positions, own);
    followSiblings?.(positions, own);
    return intersectValidity(workspace, validity, own, positions.count);
  };
  return {
    at: (positions, validity) => withValues(source.at(positions, withNulls(positions, validity)), positions),
    numbered(needed) {
      const { count, at } = numberingOf(source, needed);
      return {
        count,
        at: (indices, positions, validity) =>
          withValues(at(indices, positions, withNulls(positions, validity)), positions),
      };
    },
  };
}
