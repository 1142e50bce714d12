import type { Workspace } from "../../batch/workspace.ts";
import type { ReadOptions } from "../../formats/reader.ts";
import type { InputFormat } from "../../formats/readers.ts";
import type { Field } from "../../schema/types.ts";
import type { Handler, ThreadContext } from "../pool/handlers.ts";
import type { WorkerPool } from "../pool/pool.ts";
import { withFile } from "./open-file.ts";
import type { StoredFile } from "./scan.ts";

const FILES_PER_TASK = 64;

export interface FileSchema {
  /** The first file that has this schema. */
  name: string;
  format: InputFormat;
  fields: Field[];
}

export function schemaOfFile(workspace: Workspace, file: StoredFile, text: ReadOptions): Promise<FileSchema> {
  return withFile(workspace, file, text, ({ format, reader }) => ({
    name: file.name,
    format,
    fields: reader.fields,
  }));
}

export async function openHandler(
  { workspace }: ThreadContext,
  text: ReadOptions,
): Promise<Handler<StoredFile[], Map<string, FileSchema>>> {
  return async (files) => {
    const schemas = new Map<string, FileSchema>();
    for (const file of files) {
      const schema = await schemaOfFile(workspace, file, text);
      const key = JSON.stringify([schema.format, schema.fields]);
      if (!schemas.has(key)) schemas.set(key, schema);
      workspace.scratch.reset();
    }
    return schemas;
  };
}

/** The schemas that these files have, each once, in the order of the files. */
export async function surveyFiles(
  pool: WorkerPool,
  files: StoredFile[],
  text: ReadOptions,
): Promise<FileSchema[]> {
  if (files.length === 0) return [];
  const schemas = new Map<string, FileSchema>();
  function receive(found: Map<string, FileSchema>): void {
    for (const [key, schema] of found) if (!schemas.has(key)) schemas.set(key, schema);
  }
  const assignments = Array.from({ length: Math.ceil(files.length / FILES_PER_TASK) }, (_, index) => ({
    task: files.slice(index * FILES_PER_TASK, (index + 1) * FILES_PER_TASK),
    receive,
  }));
  await pool.run(
    { kind: "survey", setup: text, results: "small", inline: assignments.length <= 1 },
    assignments,
  );
  return [...schemas.values()];
}
