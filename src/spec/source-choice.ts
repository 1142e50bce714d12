import { typeName } from "../schema/type-syntax.ts";
import { type Declaration, isParquetStyle, walkDeclarations } from "./declaration.ts";
import { PRESENCE_KEYS } from "./presence.ts";
import { REPETITION_KEYS } from "./repetition.ts";
import { VALUE_KEYS, VALUE_SOURCES } from "./sources/registry.ts";
import type { SourceDefinition } from "./sources/source.ts";

function valueKeysOf({ keys }: Declaration): string[] {
  return Object.keys(keys).filter((name) => name in VALUE_KEYS);
}

function reportUnusedKey(name: string, chosen: SourceDefinition, { field, place }: Declaration): void {
  const suitable = VALUE_SOURCES.filter((source) => source.suits(field.type));
  const owner = suitable.find((source) => name in source.keys);
  const keyPlace = place.at(name);
  if (!owner) {
    const usable = new Set(suitable.flatMap((source) => Object.keys(source.keys)));
    keyPlace.report(
      `"${name}" does not apply to ${typeName(field.type)}. Remove it, or use one of: ${[...usable].join(", ")}.`,
    );
  } else if (chosen.askedBy) {
    place.reportClash(name, chosen.askedBy);
  } else {
    keyPlace.report(`"${name}" needs "${owner.askedBy}". Add that, or remove "${name}".`);
  }
}

export function chooseSource(declaration: Declaration): SourceDefinition {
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
export function checkUnreadChildren(children: Declaration[], { askedBy }: SourceDefinition): void {
  for (const child of walkDeclarations(children)) {
    const hasNulls = child.keys.nullRatio && !isParquetStyle(child.keys);
    const others = Object.keys({ ...REPETITION_KEYS, ...PRESENCE_KEYS }).filter((name) => name in child.keys);
    for (const name of [...valueKeysOf(child), ...others, ...(hasNulls ? ["nullRatio"] : [])]) {
      child.place.at(name).report(`"${name}" cannot take effect, as a parent has "${askedBy}". Keep one.`);
    }
  }
}
