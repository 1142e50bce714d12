import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { LakeproofError } from "../../schema/error.ts";
import type { Dialect } from "../../spec/infer/sql/dialects.ts";
import { attempt } from "../../storage/file-system.ts";
import { openStorage } from "../../storage/open.ts";
import { standardOutput } from "../../storage/standard-output.ts";
import { writeWholeFile } from "../../storage/storage.ts";
import { STANDARD_OUTPUT } from "../generate/options.ts";
import type { InputFormat, InputOptions, TableOptions } from "../scan/options.ts";

export interface InferOptions extends Omit<InputOptions, "inputFormat">, TableOptions {
  /** By default, told from the source's name and first bytes. */
  inputFormat?: InputFormat | "sql" | "avsc";
  /** Whose meaning SQL's types have. By default, told from the syntax. */
  dialect?: Dialect;
  /** A file to write the spec to, or `-` for standard output. By default it is only returned. */
  output?: string;
  /** Replaces that file if it is there. */
  overwrite?: boolean;
  /** Stops the work, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface InferResult {
  /** The spec: JSON with comments. */
  text: string;
  tables: { name: string; columnCount: number }[];
}

function refuse(message: string): never {
  throw new LakeproofError(message);
}

/** A spec is edited by hand, so not even one that lakeproof wrote is replaced unasked. */
function checkOutput(source: string, { output = STANDARD_OUTPUT, overwrite }: InferOptions): void {
  if (output === STANDARD_OUTPUT) {
    if (overwrite) refuse("--overwrite has nothing to replace. Give --output FILE, or leave it out.");
    return;
  }
  if (/^$|[/\\]$/.test(output)) refuse("--output names the spec's file. Give one, such as spec.json.");
  const existing = attempt(`write ${output}`, () => lstatSync(output, { throwIfNoEntry: false }));
  if (!existing) return;
  if (!existing.isFile()) refuse(`${output} is not a plain file. Give a file's name, such as spec.json.`);
  const isSource = existsSync(source) && realpathSync(source) === realpathSync(output);
  if (isSource) refuse(`${output} is the source. Give the spec another name.`);
  if (!overwrite) refuse(`${output} is already there. Choose another name, or replace it with --overwrite.`);
}

/**
 * A spec with the schema of a data file or folder, an Iceberg table, an Avro schema, or SQL's CREATE TABLE. `source` is a path, or `-`
 * for standard input. No value is copied from the data.
 */
export async function infer(source: string, options: InferOptions = {}): Promise<InferResult> {
  const { output, signal } = options;
  checkOutput(source, options);
  const { inferSpec } = await import("./infer-spec.ts");
  const result = await inferSpec(source, options);
  signal?.throwIfAborted();
  const bytes = Buffer.from(result.text);
  if (output === STANDARD_OUTPUT) {
    await standardOutput(signal).append(bytes, 0);
  } else if (output !== undefined) {
    // A large folder takes a while to read, and the file may have come since.
    checkOutput(source, options);
    await writeWholeFile(await openStorage(dirname(output)), basename(output), bytes);
  }
  return result;
}
