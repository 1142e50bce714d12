import type { Workspace } from "../../batch/workspace.ts";
import type { InputFormat } from "../../formats/input-formats.ts";
import type { FileReader, ReadOptions } from "../../formats/reader.ts";
import { openReader, recogniseFormat } from "../../formats/readers.ts";
import { LakeproofError } from "../../schema/error.ts";
import { explainFailure } from "../../storage/file-system.ts";
import { openInput } from "../../storage/open.ts";
import type { StoredFile } from "./scan.ts";

export interface OpenFile {
  reader: FileReader;
  format: InputFormat;
  close(): void;
}

/** What went wrong while a file was read, as an error for the user that names the file. */
export function fileError(name: string, error: unknown): LakeproofError {
  const explained = explainFailure("read it", error);
  const problem =
    explained instanceof LakeproofError
      ? explained.message
      : "The file cannot be decoded, so it is probably damaged. If other tools read it, please report this.";
  return new LakeproofError(`${name}: ${problem}`, { cause: error });
}

/** Errors do not name the file yet. */
export async function openFile(workspace: Workspace, file: StoredFile, text: ReadOptions): Promise<OpenFile> {
  const input = await openInput(file.path, file.name, file);
  try {
    const format = file.format ?? (await recogniseFormat(input));
    return { reader: await openReader(format, workspace, input, text), format, close: input.close };
  } catch (error) {
    input.close();
    throw error;
  }
}

/** Keeps a file open during `work`. Every error names the file. */
export async function withFile<T>(
  workspace: Workspace,
  file: StoredFile,
  text: ReadOptions,
  work: (open: OpenFile) => T | Promise<T>,
): Promise<T> {
  let open: OpenFile | undefined;
  try {
    open = await openFile(workspace, file, text);
    return await work(open);
  } catch (error) {
    throw fileError(file.name, error);
  } finally {
    open?.close();
  }
}
