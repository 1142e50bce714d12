import type { Workspace } from "../batch/workspace.ts";
import { LakeproofError } from "../schema/error.ts";
import type { FormatName } from "../schema/writer-options.ts";
import type { CreateWriter, FormatWriter, WriteSettings } from "./format.ts";

// A format's code is loaded only when it is used.
const WRITERS: Partial<Record<FormatName, () => Promise<{ createWriter: CreateWriter }>>> = {
  parquet: () => import("./parquet/writer.ts"),
  avro: () => import("./avro/writer.ts"),
  orc: () => import("./orc/writer.ts"),
  arrow: () => import("./arrow/writer.ts"),
  delimited: () => import("./delimited/writer.ts"),
  csv: () => import("./csv/writer.ts"),
  jsonl: () => import("./jsonl/writer.ts"),
};

export async function createWriter(
  format: FormatName,
  workspace: Workspace,
  settings: WriteSettings,
): Promise<FormatWriter> {
  const load = WRITERS[format];
  if (!load)
    throw new LakeproofError(`lakeproof cannot write ${format}. Choose ${Object.keys(WRITERS).join(", ")}.`);
  return (await load()).createWriter(workspace, settings);
}
