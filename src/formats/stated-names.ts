import type { Field } from "../schema/types.ts";

export function byName(fields: Field[] = []): Map<string, Field> {
  return new Map(fields.map((field) => [field.name, field]));
}

export function folded(name: string): string {
  return name.normalize().toLowerCase();
}

/**
 * The stated fields, each under the name by which a text file has it. Databases and spreadsheets change the letter
 * case of names, and a field that was taken for missing would read as nulls.
 */
export function spelledAs(names: string[], stated: Field[] = []): Field[] {
  if (stated.length === 0) return stated;
  const [inFile, isStated] = [new Set(names), new Set(stated.map(({ name }) => name))];
  const others = new Map<string, string[]>();
  for (const name of names.filter((name) => !isStated.has(name))) {
    others.set(folded(name), [...(others.get(folded(name)) ?? []), name]);
  }
  return stated.map((field) => {
    const name = inFile.has(field.name) ? undefined : others.get(folded(field.name))?.shift();
    return name === undefined ? field : { ...field, name };
  });
}
