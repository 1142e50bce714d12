import { localPathOf } from "../storage/address.ts";
import type { OpenInput } from "../storage/input-file.ts";
import { openInput } from "../storage/open.ts";
import type { FilePart, ScanFile, StoredFile } from "./scan.ts";

/** Each holds about a megabyte at most. */
const FILES_AHEAD = 16;

/** A file whose first request may be under way. It stays on its thread. */
export interface FileAhead extends StoredFile {
  open?(): Promise<OpenInput>;
}

export function isRemote(file: ScanFile): file is StoredFile {
  return "path" in file && localPathOf(file.path) === undefined;
}

async function openEarly(file: StoredFile): Promise<OpenInput> {
  const input = await openInput(file.path, file.name, file);
  input.fetchEnds?.();
  return input;
}

/**
 * The same files. Opening a remote one with `openFile` also starts to fetch those that follow it, so that many
 * small files do not cost a round trip each.
 */
export function* openingAhead<File extends ScanFile>(files: File[]): Generator<File, void> {
  const started = new Map<number, Promise<OpenInput>>();
  function open(index: number, own: StoredFile): Promise<OpenInput> {
    const input = started.get(index) ?? openEarly(own);
    started.delete(index);
    for (const [step, file] of files.slice(index + 1, index + 1 + FILES_AHEAD).entries()) {
      if (!isRemote(file) || started.has(index + 1 + step)) continue;
      const early = openEarly(file);
      // A failure is heard of when the file's turn comes.
      early.catch(() => {});
      started.set(index + 1 + step, early);
    }
    return input;
  }
  try {
    for (const [index, file] of files.entries()) {
      yield isRemote(file) ? { ...file, open: () => open(index, file) } : file;
    }
  } finally {
    for (const input of started.values()) input.then(({ close }) => close()).catch(() => {});
  }
}

/** The same for the parts of a task. */
export function* openingPartsAhead(parts: FilePart[]): Generator<FilePart, void> {
  let index = 0;
  for (const file of openingAhead(parts.map((part) => part.file))) yield { ...parts[index++], file };
}
