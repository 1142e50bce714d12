import { isDeepStrictEqual } from "node:util";
import { suggest } from "../../base/suggest.ts";
import type { Column } from "../dataset.ts";
import { hasUniqueValues, inputsOf, walkColumns } from "../facts.ts";
import type { Place } from "../problems.ts";
import type { ChangesKeys } from "./keys.ts";

export function columnNamed(name: string, columns: Column[], place: Place): Column | undefined {
  const names = columns.map(({ field }) => field.name);
  return (
    columns[names.indexOf(name)] ?? place.report(`There is no column "${name}". ${suggest(name, names)}`)
  );
}

/** Whether it is a foreign key that follows from the row's place in the table. */
function isStructural(column: Column): boolean {
  return [...walkColumns([column])].some(
    ({ values }) => values.kind === "reference" && (values.tree ?? values.groups),
  );
}

/** Whether each further position uses up a value, so that positions must leave no gap. */
export function usesUpValues(column: Column): boolean {
  return [...walkColumns([column])].some(({ field, values }) =>
    // A sequence with jitter is an offset from itself.
    values.kind === "offset"
      ? values.from.field === field
      : values.kind === "runs" || hasUniqueValues(values),
  );
}

/** The foreign key whose picks a column shares, or else the column itself. */
export function linkOf(column: Column, columns: Column[]): Column {
  const { values } = column;
  if (values.kind !== "companion") return column;
  return columns.find(({ streamPath }) => isDeepStrictEqual(streamPath, values.column.streamPath)) ?? column;
}

function obstacleTo(column: Column, columns: Column[], listed: string[]): string | undefined {
  const { values, field } = column;
  const link = linkOf(column, columns);
  if (isStructural(link))
    return `"${field.name}" follows from the row's place in the table, which stays. Leave it out.`;
  const isMade = values.kind === "template" || values.kind === "formula";
  const inputs = isMade ? inputsOf(values) : [link];
  if (inputs.some((input) => listed.includes(input.field.name))) return undefined;
  return `"${field.name}" is made from columns that do not change. List one of them too, or leave it out.`;
}

/** The columns that an update changes. One that shares a foreign key's picks changes with that key. */
export function readUpdated(keys: ChangesKeys, columns: Column[], key: Column, place: Place): Column[] {
  if (!keys.updates) return [];
  const listed = keys.columns;
  for (const [index, name] of listed?.entries() ?? []) {
    const at = place.at("columns", index);
    const column = columnNamed(name, columns, at);
    const obstacle =
      column === key
        ? `An update cannot change the key "${name}". Leave it out.`
        : column && obstacleTo(column, columns, listed!);
    if (obstacle) at.report(obstacle);
  }
  const updated = columns.filter((column) => {
    const link = linkOf(column, columns);
    return listed ? listed.includes(link.field.name) : !usesUpValues(link) && !isStructural(link);
  });
  if (updated.length === 0 && !listed)
    place
      .at("updates")
      .report('Every column is unique, so an update has none to change. Add one, or list "columns".');
  return updated;
}
