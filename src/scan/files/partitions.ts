import { badInput, LakeproofError } from "../../base/error.ts";
import { mayMatch } from "../../filter/prune.ts";
import { fileError } from "../../formats/file-error.ts";
import { formatLiteral, parseFieldLiteral, parseLiteral } from "../../schema/literal.ts";
import { unlessRefused } from "../../schema/obstacles.ts";
import { resolveSchema } from "../../schema/resolve.ts";
import { parseType } from "../../schema/type-syntax.ts";
import type { DataType, Field, Literal } from "../../schema/types.ts";
import { parseHiveFolder } from "../../write/partition/hive.ts";
import { parseWhere } from "../query.ts";
import type { StoredFile } from "../scan.ts";
import type { ListedFile } from "./list-files.ts";

/** In order of preference. */
const INFERRED_TYPES = [
  "boolean",
  "int64",
  "uint64",
  "double",
  "date",
  ...["ms", "us", "ns"].flatMap((unit) => [`timestamp(${unit})`, `timestamptz(${unit})`]),
];

/** What a file's folders state, by the name of the column. */
export function textsOf({ folders, name }: ListedFile): Map<string, string | null> {
  const pairs = folders.map(parseHiveFolder).filter((pair) => pair !== undefined);
  const texts = new Map(pairs);
  if (texts.size === pairs.length) return texts;
  throw badInput(`${name}: Two of its folders name the same partition column. Rename one.`, { file: name });
}

function printsBack(type: DataType, text: string): boolean {
  const printed = () => formatLiteral(type, parseLiteral(type, text));
  return unlessRefused<string | undefined>(printed, () => undefined) === text;
}

/** A type only counts if it prints every value as its folder has it, so `007` stays text. */
function inferType(texts: string[]): DataType {
  const fits = (type: DataType) => texts.length > 0 && texts.every((text) => printsBack(type, text));
  return INFERRED_TYPES.map(parseType).find(fits) ?? { kind: "string" };
}

/** The columns that Hive-style folders name, outermost first. */
export function partitionFieldsOf(files: ListedFile[]): Field[] {
  const seen = new Map<string, Set<string | null>>();
  for (const file of files) {
    for (const [name, text] of textsOf(file)) seen.set(name, (seen.get(name) ?? new Set()).add(text));
  }
  return Array.from(seen, ([name, texts]) => ({
    name,
    type: inferType([...texts].filter((text) => text !== null)),
    nullable: true,
  }));
}

function constantsOf(file: ListedFile, fields: Field[]): Map<string, Literal> {
  const texts = textsOf(file);
  const named = fields.filter(({ name }) => texts.has(name));
  try {
    return new Map(named.map((field) => [field.name, parseFieldLiteral(field, texts.get(field.name)!)]));
  } catch (error) {
    throw fileError(file.name, error);
  }
}

/** The files with the values that their folders give to `fields`. Files of one folder share their constants. */
export function withConstants(files: ListedFile[], fields: Field[]): StoredFile[] {
  const byFolder = new Map<string, Map<string, Literal>>();
  return files.map((file) => {
    const { folders, ...stored } = file;
    const folder = folders.join("/");
    if (!byFolder.has(folder)) byFolder.set(folder, constantsOf(file, fields));
    return { constants: byFolder.get(folder), ...stored };
  });
}

/** The files whose folders do not rule out every row; or all, if `where` cannot be understood against `table`. */
export async function pruneFolders(
  files: ListedFile[],
  partitions: Field[],
  table: Field[],
  where: string | undefined,
): Promise<ListedFile[]> {
  if (where === undefined || partitions.length === 0) return files;
  const filter = await parseWhere(where, table).catch((error) => {
    if (!(error instanceof LakeproofError)) throw error;
  });
  if (!filter) return files;
  const valued = withConstants(files, partitions);
  return files.filter((_, index) => {
    const { constants } = valued[index]!;
    const known = partitions.filter(({ name }) => constants!.has(name));
    return mayMatch(filter, resolveSchema([], known, { constants }));
  });
}
