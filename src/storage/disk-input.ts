import { closeSync, fstatSync, openSync } from "node:fs";
import { conflict } from "../base/error.ts";
import { readAt, versionOf } from "./file-system.ts";
import { checkRange, type OpenInput } from "./input-file.ts";
import { changedError } from "./remote.ts";

/** Reads are synchronous: they go straight into a workspace, whose views do not outlast an `await`. */
export function openDiskInput(
  path: string,
  location = path,
  onRead?: (byteLength: number) => void,
  version?: string,
): OpenInput {
  const descriptor = openSync(path, "r");
  const status = fstatSync(descriptor, { bigint: true });
  if (version !== undefined && version !== versionOf(status)) {
    closeSync(descriptor);
    throw changedError();
  }
  const file = {
    location,
    size: Number(status.size),
    async readInto(offset: number, target: () => Uint8Array): Promise<void> {
      const view = target();
      checkRange(file, offset, view.length);
      if (readAt(descriptor, view, offset) < view.length)
        throw conflict("The file became shorter while it was being read.");
      onRead?.(view.length);
    },
    close: () => closeSync(descriptor),
  };
  return file;
}

/** Fills `target` with a file. False if that has another length or version. */
export function readWholeFile(path: string, target: Uint8Array, version?: string): boolean {
  const descriptor = openSync(path, "r");
  try {
    const status = fstatSync(descriptor, { bigint: true });
    const isExpected =
      Number(status.size) === target.length && (version === undefined || version === versionOf(status));
    return isExpected && readAt(descriptor, target, 0) === target.length;
  } finally {
    closeSync(descriptor);
  }
}
