import { MISFIT } from "#kernels/verify";
import { literalAt, vectorOfLiterals } from "../../batch/literals.ts";
import {
  elementsOf,
  type LeafVector,
  type ListVector,
  offsetsFromZero,
  type StructVector,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { rangeOf } from "../../schema/literal-primitive.ts";
import { childrenOf, mapLeaves } from "../../schema/traverse.ts";
import {
  type DataType,
  DOUBLE,
  type Field,
  isExactNumber,
  isIntegral,
  isNested,
  isText,
  type Literal,
} from "../../schema/types.ts";
import { matchFields, NO_PLACE } from "./match-fields.ts";
import { misfitsOf, shortcutOf, textRestorerOf } from "./shortcuts.ts";
import {
  convert,
  differInMeaning,
  entryFieldsOf,
  entryPlacesOf,
  isBytes,
  type Restorer,
  scaleOf,
  type Value,
} from "./values.ts";

/** Makes found vectors hash as the same values of the expected type do. */
export interface Conformer {
  /** What to hash them as. */
  type: DataType;
  apply(found: Vector): Vector;
}

/** Whether values of two types that are not nested have equal hashes if they are equal, or differ in meaning alone. */
export function hashAlike(expected: DataType, found: DataType): boolean {
  if (isExactNumber(expected) && isExactNumber(found)) return scaleOf(expected) === scaleOf(found);
  const both = [expected, found];
  if (both.some(({ kind }) => kind === "uuid")) return both.every(isBytes);
  return both.every((type) => isText(type) || isBytes(type)) || expected.kind === found.kind;
}

/** The type with room for every float and any number of bytes, so that storing a literal changes nothing. */
function widestType(type: DataType): DataType {
  if (type.kind === "float") return DOUBLE;
  return isBytes(type) ? { kind: "binary" } : type;
}

function isInRange(type: DataType, literal: Literal): boolean {
  if (literal === null) return true;
  if (isIntegral(type)) {
    const { min, max } = rangeOf(type);
    return (literal as bigint) >= min && (literal as bigint) <= max;
  }
  if (!isNested(type)) return true;
  const children = childrenOf(type);
  const fits = (parts: Literal) =>
    (parts as Literal[]).every((part, index) => isInRange(children[index]!.type, part));
  if (type.kind === "struct") return fits(literal);
  return (literal as Literal[]).every((item) => fits(type.kind === "map" ? item : [item]));
}

/** The same value as a literal of another type, if that can hold it. */
export function fitted(value: Value, to: DataType, restore?: Restorer): Literal | undefined {
  const literal = convert(value, to, restore);
  return literal !== undefined && isInRange(to, literal) ? literal : undefined;
}

/** Goes value by value. `reinterpret` may give a value another meaning first. */
export function recaster(
  workspace: Workspace,
  expected: DataType,
  found: DataType,
  reinterpret = (value: Value): Value => value,
  restore?: Restorer,
): Conformer {
  const type = mapLeaves(expected, widestType);
  return {
    type,
    apply(vector) {
      const literals = Array.from({ length: vector.length }, (_, slot) => {
        const value = reinterpret({ type: found, literal: literalAt(workspace, found, vector, slot) });
        return fitted(value, expected, restore);
      });
      const withNulls = literals.map((literal) => literal ?? null);
      const recast = vectorOfLiterals(workspace, type, withNulls);
      for (const [slot, literal] of literals.entries()) {
        if (literal === undefined) workspace.bytes[recast.validity + slot] = MISFIT;
      }
      return recast;
    },
  };
}

type Conform = (expected: DataType, found: DataType) => Conformer;

/** `places` tells where each expected field lies among the found ones. */
function conformFields(conform: Conform, expected: Field[], found: Field[], places: number[]) {
  const conformers = expected.map((field, index) => conform(field.type, found[places[index]!]!.type));
  return {
    fields: expected.map((field, index) => ({ ...field, type: conformers[index]!.type })),
    apply: (vector: Vector): Vector => ({
      ...(vector as StructVector),
      fields: conformers.map(({ apply }, index) => apply((vector as StructVector).fields[places[index]!]!)),
    }),
  };
}

/** Hashing takes a list's elements from its first offset on, so a slice's offsets are made to start at 0. */
function onElements(workspace: Workspace, apply: Conformer["apply"]): Conformer["apply"] {
  return (vector) => {
    const list = vector as ListVector;
    return {
      ...list,
      offsets: offsetsFromZero(workspace, list),
      elements: apply(elementsOf(workspace, list)),
    };
  };
}

function conformNested(
  workspace: Workspace,
  conform: Conform,
  expected: DataType,
  found: DataType,
): Conformer | undefined {
  if (expected.kind === "list" && found.kind === "list") {
    const { type, apply } = conform(expected.element.type, found.element.type);
    return {
      type: { ...expected, element: { ...expected.element, type } },
      apply: onElements(workspace, apply),
    };
  }
  if (expected.kind === "struct" && found.kind === "struct") {
    const places = matchFields(found.fields, expected.fields);
    if (places.includes(NO_PLACE)) return undefined;
    const { fields, apply } = conformFields(conform, expected.fields, found.fields, places);
    return { type: { kind: "struct", fields }, apply };
  }
  const pair = expected.kind === "map" ? entryFieldsOf(found) : undefined;
  if (!pair) return undefined;
  const { fields, apply } = conformFields(conform, childrenOf(expected), pair, entryPlacesOf(found));
  return { type: { kind: "map", key: fields[0]!, value: fields[1]! }, apply: onElements(workspace, apply) };
}

/** With `restore`, a value whose type alone has changed hashes as it did before. */
export function createConformer(
  workspace: Workspace,
  expected: DataType,
  found: DataType,
  restore?: Restorer,
): Conformer {
  const { type, apply } = recaster(workspace, expected, found, undefined, restore);
  if (isNested(expected)) {
    const conform: Conform = (ours, theirs) => createConformer(workspace, ours, theirs, restore);
    return conformNested(workspace, conform, expected, found) ?? { type, apply };
  }
  if (hashAlike(expected, found) && (restore || !differInMeaning(expected, found)))
    return { type: found, apply: (vector) => vector };
  const shortcut =
    shortcutOf(workspace, expected, found) ??
    (restore ? textRestorerOf : misfitsOf)(workspace, expected, found);
  return { type, apply: (vector) => shortcut?.(vector as LeafVector) ?? apply(vector) };
}
