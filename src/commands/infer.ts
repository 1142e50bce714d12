import type { InferOptions, InferResult } from "../infer/options.ts";
import { checkOutput, saveSpec } from "../infer/save-spec.ts";
import { REGISTRIES } from "./connectors.ts";

export type { InferOptions, InferResult };

/**
 * A spec with the schema of a data file or folder, an Iceberg table, an Avro schema, or SQL's CREATE TABLE.
 * `source` is a path, or `-` for standard input; several of data give a table each. No value is copied from the data
 * without `profile`.
 */
export async function infer(source: string | string[], options: InferOptions = {}): Promise<InferResult> {
  const sources = [source].flat();
  await checkOutput(sources, options);
  const { inferSpec } = await import("../infer/infer-spec.ts");
  const result = await inferSpec(REGISTRIES, sources, options);
  await saveSpec(result.text, sources, options);
  return result;
}
