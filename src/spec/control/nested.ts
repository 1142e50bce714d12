import type { Column } from "../dataset.ts";
import { MOST_DEPTH } from "../limits.ts";
import { columnOf, type Translate } from "./field.ts";

/** One group is a struct, and groups that repeat are a list of structs. */
export const nested: Translate<"nested"> = (keys, { paths, place, readFields }) => {
  const { delimiter, fields: entries, repeats = 1, repeatsDelimiter } = keys;
  if (delimiter === undefined) place.report('Nothing separates the nested fields. Add "delimiter".');
  if (repeats > 1 && repeatsDelimiter === undefined) {
    place.at("repeats").report('Nothing separates the groups. Add "repeatsDelimiter".');
  } else if (keys.repeats === undefined && repeatsDelimiter !== undefined) {
    place
      .at("repeatsDelimiter")
      .report('There is only one group. Add "repeats", or remove "repeatsDelimiter".');
  }
  if (!entries) return place.report('The nested field is empty. Add "fields".');
  const path = paths[0]!;
  const groupPath = repeats > 1 ? [...path, "element"] : path;
  if (groupPath.length >= MOST_DEPTH) {
    return place.report(`Fields nest more than ${MOST_DEPTH} levels deep here. Flatten them.`);
  }

  const fields = readFields(entries, groupPath);
  const group: Column = columnOf(
    groupPath,
    { kind: "struct", fields: fields.map(({ field }) => field) },
    { kind: "struct", fields },
    { kind: "joined", separator: delimiter ?? "" },
  );
  if (repeats === 1) return [group];
  const groups = columnOf(
    path,
    { kind: "list", element: group.field },
    { kind: "list", length: { min: 1, max: repeats }, element: group },
    { kind: "joined", separator: repeatsDelimiter ?? "" },
  );
  return [groups];
};
