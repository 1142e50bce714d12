import type { RowSource } from "../batch/row-source.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { EncodedChunk, FormatWriter } from "../formats/format.ts";
import { createWriter } from "../formats/registry.ts";
import type { FileFormat } from "../schema/writer-options.ts";
import type { Recipe } from "../threads/recipe.ts";
import type { PartitionKey } from "./partition/key.ts";
import type { RowPlan } from "./row-plan.ts";

/** Runs `encode`, and adds statistics of the values that it pulls to the chunk's summary. */
export type Meter = (rows: RowSource, encode: (rows: RowSource) => EncodedChunk) => EncodedChunk;

/** How rows are laid out in files. Plain data. */
export interface FileLayout {
  rows: RowPlan;
  /** `rows` with only the columns that the files hold, and the options that they are written with. */
  stored: RowPlan;
  format: FileFormat;
  /** Made from the columns of `rows`. */
  partitionKeys?: Recipe<PartitionKey[]>;
  meter?: Recipe<Meter>;
}

export function writerFor(
  workspace: Workspace,
  { stored, format }: Pick<FileLayout, "stored" | "format">,
): Promise<FormatWriter> {
  const { name, seed, fields, sizes, writerOptions: options, dirt, connect } = stored;
  return createWriter(format, workspace, { name, seed, fields, sizes, options, dirt, connect });
}
