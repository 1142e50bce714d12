import type { Workspace } from "../../batch/workspace.ts";
import type { FileReader, TextReadOptions } from "../../formats/reader.ts";
import { SchemaMemo } from "../../formats/schema-memo.ts";
import type { Field } from "../../schema/types.ts";
import type { InputFormat } from "../../schema/writer-options.ts";
import type { Handler } from "../../threads/handlers.ts";
import type { WorkerPool } from "../../threads/pool.ts";
import type { ThreadContext } from "../../threads/recipe.ts";
import { type Note, notesOn } from "../notes.ts";
import { openingAhead } from "../open-ahead.ts";
import { type OpenFile, withFile } from "../open-file.ts";
import type { StoredFile } from "../scan.ts";
import { Backoff, loadSmallFile, mayFollow } from "../small-files.ts";

const FILES_PER_TASK = 128;

export interface FileSchema {
  /** The first file that has this schema. */
  name: string;
  format: InputFormat;
  fields: Field[];
}

interface Survey {
  schemas: Map<string, FileSchema>;
  notes: Note[];
}

/** How many of the first `files` are seen to have the schema of `model`, without a reader of their own. */
function countAlike(
  workspace: Workspace,
  model: StoredFile,
  reader: FileReader,
  files: StoredFile[],
): number {
  const test = reader.testSchema!();
  const isAlike = (file: StoredFile) => {
    const bytes = test && mayFollow(model, file) && loadSmallFile(workspace, file);
    return bytes && test(bytes);
  };
  const other = files.findIndex((file) => !workspace.scratch.scoped(() => isAlike(file)));
  return other < 0 ? files.length : other;
}

export async function openHandler(
  { workspace }: ThreadContext,
  text: TextReadOptions,
): Promise<Handler<StoredFile[], Survey>> {
  const memo = new SchemaMemo();
  return async (files) => {
    const schemas = new Map<string, FileSchema>();
    const notes: Note[] = [];
    let lastFields: Field[] | undefined;
    function enter(name: string, { format, reader }: OpenFile): FileReader {
      const { fields } = reader;
      notes.push(...notesOn(name, reader.notes));
      if (fields === lastFields) return reader;
      lastFields = fields;
      const key = JSON.stringify([format, fields]);
      if (!schemas.has(key)) schemas.set(key, { name, format, fields });
      return reader;
    }
    const backoff = new Backoff();
    let position = 0;
    let doneCount = 0;
    for (const file of openingAhead(files)) {
      if (position++ < doneCount) continue;
      const reader = await withFile(workspace, file, text, (open) => enter(file.name, open), memo);
      if (reader.testSchema && backoff.isDue()) {
        doneCount = position + countAlike(workspace, file, reader, files.slice(position));
        backoff.record(doneCount > position);
      }
      workspace.scratch.reset();
    }
    return { schemas, notes };
  };
}

/** The schemas that these files have, each once, in the order of the files. The readers' notes go into `notes`. */
export async function surveyFiles(
  pool: WorkerPool,
  files: StoredFile[],
  text: TextReadOptions,
  notes: Note[] = [],
): Promise<FileSchema[]> {
  if (files.length === 0) return [];
  const schemas = new Map<string, FileSchema>();
  function receive(found: Survey): void {
    notes.push(...found.notes);
    for (const [key, schema] of found.schemas) if (!schemas.has(key)) schemas.set(key, schema);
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
