import type { Column, Presence } from "./dataset.ts";
import { filledText, listOf } from "./key-kinds.ts";
import type { Checked } from "./keys.ts";
import type { SourceContext } from "./sources/source.ts";

const COLUMN_NAME = filledText("The name of a column beside this one.");

/** These stand beside a source's keys, and tie a column's nulls to those of others. */
export const PRESENCE_KEYS = {
  onlyWith: listOf(COLUMN_NAME, "The column is null wherever one of these is null."),
  onlyWithout: listOf(COLUMN_NAME, "The column is null wherever one of these has a value."),
};

export function readPresence(
  keys: Checked<typeof PRESENCE_KEYS> & { cardinality?: number },
  { field, place, sibling }: SourceContext,
): Presence | undefined {
  function columnsOf(key: keyof typeof PRESENCE_KEYS): Column[] {
    const names = keys[key] ?? [];
    if (names.length > 0 && !field.nullable)
      place.at(key).report(`A REQUIRED column is never null. Remove "${key}".`);
    if (names.length > 0 && keys.cardinality) place.reportClash(key, "cardinality");
    return names.flatMap((name, index) => sibling(name, place.at(key, index)) ?? []);
  }
  return (
    (keys.onlyWith || keys.onlyWithout) && { with: columnsOf("onlyWith"), without: columnsOf("onlyWithout") }
  );
}
