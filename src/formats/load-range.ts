import type { Arena, Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import { checkRange, type InputFile } from "../storage/input-file.ts";

/** Reads a range of a file straight into an arena. */
export async function loadRange(
  workspace: Workspace,
  arena: Arena,
  file: InputFile,
  offset: number,
  length: number,
): Promise<Span> {
  checkRange(file, offset, length);
  const span = { address: arena.allocate(length), length };
  await file.readInto(offset, () => workspace.viewOf(span));
  return span;
}
