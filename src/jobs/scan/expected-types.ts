import type { ReadOptions } from "../../formats/reader.ts";
import { formatOfName } from "../../formats/readers.ts";
import { LakeproofError } from "../../schema/error.ts";
import { walkFields } from "../../schema/traverse.ts";
import type { Field } from "../../schema/types.ts";
import type { ListedFile } from "./list-files.ts";
import { withoutIds } from "./merge-schemas.ts";
import { partitionFieldsOf, withConstants } from "./partitions.ts";
import type { Expectation } from "./planners.ts";

// Text and the names of folders state no types, so they take those that are expected of them.

/** The fields with room for a null wherever text can spell one. */
export function loosened(fields: Field[]): Field[] {
  const copy = withoutIds(fields);
  for (const { field, path } of walkFields(copy)) {
    const parent = path.at(-2)?.type;
    if (parent?.kind !== "map" || parent.key !== field) field.nullable = true;
    delete field.initialDefault;
  }
  return copy;
}

function fitsFolders(files: ListedFile[], field: Field): boolean {
  try {
    withConstants(files, [field]);
    return true;
  } catch (error) {
    if (error instanceof LakeproofError) return false;
    throw error;
  }
}

/** The columns that folders name, each in its expected type if that holds the values of all of them. */
export function expectedPartitions(files: ListedFile[], expected?: Expectation): Field[] {
  return partitionFieldsOf(files).map((inferred) => {
    const [field] = loosened(expected?.fields.filter(({ name }) => name === inferred.name) ?? []);
    return field && fitsFolders(files, field) ? field : inferred;
  });
}

/** How to read the files if they are text: as `given`, and else as the expected table is written. */
export function expectedText(files: ListedFile[], given: ReadOptions, expected?: Expectation): ReadOptions {
  if (!expected) return given;
  const inFolders = partitionFieldsOf(files).map(({ name }) => name);
  const fields = loosened(expected.fields.filter(({ name }) => !inFolders.includes(name)));
  const { format, name } = files[0]!;
  const csv = (format ?? formatOfName(name)) === "csv" ? expected.writerOptions?.csv : undefined;
  return {
    fields,
    delimiter: given.delimiter ?? csv?.delimiter,
    header: given.header ?? csv?.header,
    nullText: given.nullText ?? csv?.nullText,
  };
}
