import type { Workspace } from "../batch/workspace.ts";
import type { FormatName } from "../schema/writer-options.ts";
import type { CreateWriter, FormatWriter, WriteSettings } from "./format.ts";

// A format's code is loaded only when it is used.
const WRITERS: Record<FormatName, () => Promise<{ createWriter: CreateWriter }>> = {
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
  return (await WRITERS[format]()).createWriter(workspace, settings);
}
