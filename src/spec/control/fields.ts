import type { Column } from "../dataset.ts";
import type { Place } from "../problems.ts";
import { date, startAndStop } from "./dates.ts";
import { type Entry, readEntry } from "./entries.ts";
import type { Translate } from "./field.ts";
import type { FieldType } from "./keys.ts";
import { nested } from "./nested.ts";
import { number } from "./numbers.ts";
import { arrange } from "./order.ts";
import { boolean, ip, list, nulls, string } from "./texts.ts";

const TRANSLATIONS: { [Type in FieldType]: Translate<Type> } = {
  string,
  number,
  ip,
  boolean,
  date,
  "start.stop": startAndStop,
  null: nulls,
  list,
  nested,
};

export interface PlacedColumn {
  column: Column;
  place: Place;
}

function translate({ type, keys, given, isSound, place }: Entry, paths: string[][]): PlacedColumn[] {
  if (!isSound) return [];
  // A default name is nowhere in the file, so it would not help to find the problem.
  const named = keys.name === undefined ? place : place.inColumn(paths[0]!.at(-1)!);
  const columns = (TRANSLATIONS[type] as Translate<FieldType>)(keys, {
    given,
    place: named,
    paths,
    readFields: (entries, parentPath) =>
      readFields(entries, parentPath, named.at("fields")).map(({ column }) => column),
  });
  return (columns ?? []).map((column) => ({ column, place: named }));
}

/** The columns of one "fields" array, in the order of the output. Those with a problem are left out. */
export function readFields(wrappers: unknown[], parentPath: string[], place: Place): PlacedColumn[] {
  const entries = wrappers.flatMap((wrapper, index) => readEntry(wrapper, place.at(index)) ?? []);
  const slots = arrange(entries);
  const paths = new Map(entries.map((entry): [Entry, string[][]] => [entry, []]));
  for (const { entry, part, name } of slots) paths.get(entry)![part] = [...parentPath, name];
  const columns = new Map(entries.map((entry) => [entry, translate(entry, paths.get(entry)!)]));
  return slots.flatMap(({ entry, part }) => columns.get(entry)![part] ?? []);
}
