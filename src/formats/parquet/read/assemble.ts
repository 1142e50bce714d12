import type { Address } from "../../../batch/arena.ts";
import { spreadOverNulls } from "../../../batch/expand.ts";
import { variantsOfGroups } from "../../../batch/variant-groups.ts";
import { ALL_VALID, countValid, nullVector, type Vector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { obstacleError } from "../../../schema/obstacles.ts";
import { childrenOf } from "../../../schema/traverse.ts";
import type { Field } from "../../../schema/types.ts";
import { damaged, inColumn } from "../../damaged.ts";
import type { Entries } from "./column-reader.ts";
import type { Column, SchemaNode } from "./schema.ts";

/** A projected field. Its nulls and lengths come from the levels of `guide`, one of the columns below it. */
export interface Projected {
  node: SchemaNode;
  children: Projected[];
  guide: Column;
}

function firstColumn(node: SchemaNode): Column {
  return node.column ?? firstColumn(node.children[0]!);
}

function project(nodes: SchemaNode[], fields: Field[]): Projected[] {
  const byName = new Map(nodes.map((node) => [node.field.name, node]));
  return fields.map(({ name, type }) => {
    const node = byName.get(name);
    if (!node) throw new RangeError(`The projection names ${name}, which the file lacks.`);
    if (node.field.obstacle) throw obstacleError([node.field], node.field.obstacle);
    const children = project(node.children, childrenOf(node.group ?? type));
    return { node, children, guide: children[0]?.guide ?? firstColumn(node) };
  });
}

function columnsOf({ children, guide }: Projected): Column[] {
  return children.length === 0 ? [guide] : children.flatMap(columnsOf);
}

export interface ProjectionPlan {
  nodes: SchemaNode[];
  fields: Projected[];
  columns: Column[];
}

/** The files of a folder mostly share their schema, and then their projection too. */
const plans = new WeakMap<Field[], ProjectionPlan>();

export function planOf(nodes: SchemaNode[], projection: Field[]): ProjectionPlan {
  const known = plans.get(projection);
  if (known?.nodes === nodes) return known;
  const fields = project(nodes, projection);
  const plan = { nodes, fields, columns: fields.flatMap(columnsOf) };
  plans.set(projection, plan);
  return plan;
}

/** Without the columns that store a variant, which are no fields of the file's schema. */
export function leafColumnsOf({ node, children, guide }: Projected): Column[] {
  if (node.group) return [];
  return children.length === 0 ? [guide] : children.flatMap(leafColumnsOf);
}

interface Slots {
  length: number;
  validity: Address;
}

function disagreement({ guide }: Projected): Error {
  return damaged(`the levels of column ${guide.path.join(".")} contradict each other or its neighbours'`);
}

/** `length` is the number of slots that the field's parent has for it. */
function slotsOf(workspace: Workspace, field: Projected, entries: Entries, length: number): Slots {
  const { definition, slotDefinition, slotRepetition } = field.node;
  const { count, definitions, repetitions } = entries;
  if (entries.values.length === count && count === length) return { length, validity: ALL_VALID };
  if (definition === slotDefinition) return { length, validity: ALL_VALID };
  const validity = workspace.scratch.allocate(count);
  const levels = [slotDefinition, slotRepetition, definition] as const;
  if (workspace.kernels.validityOfLevels(definitions, repetitions, count, ...levels, validity) !== length) {
    throw disagreement(field);
  }
  return { length, validity: countValid(workspace, { length, validity }) === length ? ALL_VALID : validity };
}

/** Builds a field's vector of `length` slots from the entries of its columns. */
export function assemble(
  workspace: Workspace,
  field: Projected,
  entriesOf: Map<Column, Entries>,
  length: number,
): Vector {
  const { node, children } = field;
  const entries = entriesOf.get(field.guide)!;
  const slots = slotsOf(workspace, field, entries, length);
  const assembleChildren = (count: number): Vector[] =>
    children.map((child) => assemble(workspace, child, entriesOf, count));
  const { kind } = node.field.type;
  if (kind === "null") return nullVector(workspace, length);
  if (node.column) {
    if (countValid(workspace, slots) !== entries.values.length) throw disagreement(field);
    return spreadOverNulls(workspace, entries.values, slots.validity, length);
  }
  if (node.group) {
    const groups: Vector = { kind: "struct", ...slots, fields: assembleChildren(length) };
    try {
      return variantsOfGroups(workspace, node.group, groups);
    } catch (error) {
      throw inColumn(node.field.name, error);
    }
  }
  if (kind === "struct") return { kind, ...slots, fields: assembleChildren(length) };

  const { count, definitions, repetitions } = entries;
  const offsets = workspace.scratch.allocate((count + 1) * 4);
  const levels = [node.slotDefinition, node.slotRepetition, node.children[0]!.slotDefinition] as const;
  if (workspace.kernels.offsetsOfLevels(definitions, repetitions, count, ...levels, offsets) !== length) {
    throw disagreement(field);
  }
  const total = workspace.uint32At(offsets, length);
  const fields = assembleChildren(total);
  const elements: Vector =
    kind === "list" ? fields[0]! : { kind: "struct", length: total, validity: ALL_VALID, fields };
  return { kind: "list", ...slots, offsets, elements };
}
