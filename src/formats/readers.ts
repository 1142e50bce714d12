import { badInput } from "../base/error.ts";
import { option } from "../base/options.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { InputFormat } from "../schema/writer-options.ts";
import { type InputFile, readRange } from "../storage/input-file.ts";
import type { FileReader, TextReadOptions } from "./reader.ts";
import { FORMATS, INPUT_FORMATS, isTextFormat } from "./registry.ts";
import type { SchemaMemo } from "./schema-memo.ts";

const EXTENSIONS = /\.(\w+?)(\.gz|\.zst)?$/;
const DUCKDB_MAGIC = "DUCK";
/** It follows the checksum of the header. */
const DUCKDB_MAGIC_OFFSET = 8;
const HEAD_BYTES = 512;

/** What a file that is to be read is named as. Text may have a codec's extension after its own. */
export function formatOfName(name: string): InputFormat | undefined {
  const [, extension = "", codec] = EXTENSIONS.exec(name.toLowerCase()) ?? [];
  return INPUT_FORMATS.find((format) => {
    const { extensions, inputExtensions, isText } = FORMATS[format];
    return (
      (isText || !codec) && (Object.hasOwn(extensions, extension) || inputExtensions?.includes(extension))
    );
  });
}

/** By the first bytes, and else by the name. */
export async function recogniseFormat(file: InputFile): Promise<InputFormat> {
  const head = await readRange(file, 0, Math.min(file.size, HEAD_BYTES));
  const start = head.toString("latin1");
  const named = formatOfName(file.location);
  // A header line may well start with "ORCID".
  const looksLikeText = head.every((byte) => byte >= "\t".charCodeAt(0));
  if (named && isTextFormat(named) && looksLikeText) return named;
  const marked = INPUT_FORMATS.find((format) =>
    FORMATS[format].magic?.some((magic) => start.startsWith(magic)),
  );
  const format = marked ?? named ?? INPUT_FORMATS.find((format) => FORMATS[format].likelyStart?.test(start));
  if (format) return format;
  if (start.startsWith(DUCKDB_MAGIC, DUCKDB_MAGIC_OFFSET))
    throw badInput(
      "This is a DuckDB database, which lakeproof does not read. Export its tables first, as with EXPORT DATABASE 'warehouse' (FORMAT parquet).",
    );
  throw badInput(
    "Neither the name nor the first bytes tell this file's format. " +
      `If it holds data, give ${option("inputFormat")}: ${INPUT_FORMATS.join(", ")}.`,
  );
}

export async function openReader(
  format: InputFormat,
  workspace: Workspace,
  file: InputFile,
  options: TextReadOptions,
  memo?: SchemaMemo,
): Promise<FileReader> {
  return (await FORMATS[format].reader!()).openReader(workspace, file, options, memo);
}
