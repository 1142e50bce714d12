import { LakeproofError } from "../schema/error.ts";
import { DiskStorage } from "./disk.ts";
import { openDiskInput } from "./disk-input.ts";
import type { OpenInput } from "./input-file.ts";
import type { Storage } from "./storage.ts";

const SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;
const FILE_SCHEME = /^file:(\/\/(localhost)?(?=\/)|(?=\/[^/]))(\/(?=[a-z]:\/))?/i;

/** The local path that a place names, or undefined for an address elsewhere. As in Hadoop, `%` escapes nothing. */
export function localPathOf(place: string): string | undefined {
  const path = place.replace(FILE_SCHEME, "");
  return SCHEME.test(path) ? undefined : path;
}

/** The storage whose root is `place`. */
export async function openStorage(place: string): Promise<Storage> {
  if (place === "") throw new LakeproofError("The path is empty. Give a folder, such as output or .");
  const path = localPathOf(place);
  if (path !== undefined) return new DiskStorage(path);
  throw new LakeproofError(`${SCHEME.exec(place)?.[0]} addresses are not supported. Give a local folder.`);
}

/** Opens a file that a storage has located. `name` is the file as messages name it. */
export async function openInput(location: string, name: string): Promise<OpenInput> {
  return openDiskInput(localPathOf(location) ?? location, name);
}
