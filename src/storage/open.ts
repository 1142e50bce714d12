import { LakeproofError } from "../schema/error.ts";
import { DiskStorage } from "./disk.ts";
import { openDiskInput } from "./disk-input.ts";
import type { OpenInput } from "./input-file.ts";
import type { Storage } from "./storage.ts";

const SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;

/** The storage whose root is `place`. */
export async function openStorage(place: string): Promise<Storage> {
  if (place === "") throw new LakeproofError("The path is empty. Give a folder, such as output or .");
  const scheme = SCHEME.exec(place)?.[0];
  if (scheme) throw new LakeproofError(`${scheme} addresses are not supported. Give a local folder.`);
  return new DiskStorage(place);
}

/** Opens a file that a storage has located. `name` is the file as messages name it. */
export async function openInput(location: string, name: string): Promise<OpenInput> {
  return openDiskInput(location, name);
}
