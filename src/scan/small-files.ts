import { extname } from "node:path";
import type { Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import { localPathOf } from "../storage/address.ts";
import { readWholeFile } from "../storage/disk-input.ts";
import type { StoredFile } from "./scan.ts";

// Opening a reader costs several times as much as decoding a hundred rows. So one file's reader also handles the small
// files after it that are like it. Whatever fails that way is left to each file's own reader, which names the fault.

/** Such a file is read whole, even for one column or for its schema. */
const LARGEST_SMALL_FILE = 1 << 18;

/** Whether `file` is a small one on the disk, and would be taken for the format of `model` if it starts like that. */
export function mayFollow(model: StoredFile, file: StoredFile): boolean {
  if (file.byteLength > LARGEST_SMALL_FILE || file.meter || localPathOf(file.path) === undefined)
    return false;
  return (
    file.format === model.format && (file.format !== undefined || extname(file.name) === extname(model.name))
  );
}

/** Its bytes in the scratch arena, unless it has changed or cannot be read. */
export function loadSmallFile(
  workspace: Workspace,
  { path, byteLength, version }: StoredFile,
): Span | undefined {
  const span = { address: workspace.scratch.allocate(byteLength), length: byteLength };
  try {
    return readWholeFile(localPathOf(path)!, workspace.viewOf(span), version) ? span : undefined;
  } catch {
    return undefined;
  }
}

/** Spaces out the tries at a short cut while they fail, since each reads a file in vain. */
export class Backoff {
  #wait = 0;
  #left = 0;

  /** Counts one chance to try. */
  isDue(): boolean {
    return this.#left-- <= 0;
  }

  record(hasWorked: boolean): void {
    this.#wait = hasWorked ? 0 : this.#wait * 4 + 1;
    this.#left = this.#wait;
  }
}
