import { typeName } from "../schema/type-syntax.ts";
import type { Column, Values } from "./dataset.ts";
import { type Declaration, isParquetStyle, walkDeclarations } from "./declaration.ts";
import { VALUE_KEYS, VALUE_SOURCES } from "./sources/registry.ts";
import { FAULTY_VALUES, type ValueSource } from "./sources/source.ts";

function valueKeysOf({ keys }: Declaration): string[] {
  return Object.keys(keys).filter((name) => name in VALUE_KEYS);
}

function reportUnusedKey(name: string, chosen: ValueSource, { field, place }: Declaration): void {
  const suitable = VALUE_SOURCES.filter((source) => source.suits(field.type));
  const owner = suitable.find((source) => name in source.keys);
  const keyPlace = place.at(name);
  if (!owner) {
    const usable = new Set(suitable.flatMap((source) => Object.keys(source.keys)));
    keyPlace.report(
      `"${name}" does not apply to ${typeName(field.type)}. Remove it, or use one of: ${[...usable].join(", ")}.`,
    );
  } else if (chosen.askedBy) {
    keyPlace.report(`"${name}" cannot take effect beside "${chosen.askedBy}". Keep one.`);
  } else {
    keyPlace.report(`"${name}" needs "${owner.askedBy}". Add that, or remove "${name}".`);
  }
}

function chooseSource(declaration: Declaration): ValueSource {
  const suitable = VALUE_SOURCES.filter((source) => source.suits(declaration.field.type));
  const chosen =
    suitable.find(({ askedBy }) => askedBy !== undefined && askedBy in declaration.keys) ??
    suitable.find(({ askedBy }) => askedBy === undefined)!;
  for (const name of valueKeysOf(declaration)) {
    if (!(name in chosen.keys)) reportUnusedKey(name, chosen, declaration);
  }
  return chosen;
}

/** Where a source lists whole nested values, the fields inside have no say. */
function checkUnreadChildren(children: Declaration[], { askedBy }: ValueSource): void {
  for (const child of walkDeclarations(children)) {
    const hasNulls = child.keys.nullRatio && !isParquetStyle(child.keys);
    for (const name of [...valueKeysOf(child), ...(hasNulls ? ["nullRatio"] : [])]) {
      child.place.at(name).report(`"${name}" cannot take effect, as a parent has "${askedBy}". Keep one.`);
    }
  }
}

function readValues(declaration: Declaration, positionCount: bigint): Values | undefined {
  const { field, keys, faultyKeys, place, children } = declaration;
  if (field.type.kind === "null" || faultyKeys.some((name) => name in VALUE_KEYS)) return undefined;
  const source = chooseSource(declaration);
  const isFaulty = (inner: Declaration): boolean => inner.field.type.kind === "null";
  if (source.askedBy && [...walkDeclarations(children)].some(isFaulty)) return undefined;

  const unread = new Set(children);
  const child = (index: number, entries: number): Column => {
    unread.delete(children[index]!);
    return readColumn(children[index]!, positionCount * BigInt(entries));
  };
  const values = source.read(keys, {
    field,
    place,
    positionCount,
    isParquetStyle: isParquetStyle(keys),
    child,
  });
  checkUnreadChildren([...unread], source);
  return values;
}

/** Resolves a column's value keys, and their defaults, for the positions that the run will ask of it. */
export function readColumn(declaration: Declaration, positionCount: bigint, defaultNullRatio = 0): Column {
  const { field, keys, place } = declaration;
  return {
    field,
    streamPath: place.columnPath,
    nullRatio: field.nullable ? (keys.nullRatio ?? defaultNullRatio) : 0,
    values: readValues(declaration, positionCount) ?? FAULTY_VALUES,
  };
}
