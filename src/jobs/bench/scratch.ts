import { randomBytes } from "node:crypto";
import { openStorage } from "../../storage/open.ts";
import type { Storage } from "../../storage/storage.ts";

const NAME_BYTES = 8;

async function removeAll(storage: Storage, folder: string): Promise<void> {
  for (const { path, isFolder } of await storage.list(folder)) {
    await (isFolder ? removeAll(storage, path) : storage.remove(path));
  }
  // A folder goes with its last file, and a write that failed leaves one that never had a file.
  await storage.remove(`${folder}/none`);
}

/** Lends `work` a new folder in `parent`, and removes it whatever happens. */
export async function withScratchFolder<T>(
  parent: string,
  signal: AbortSignal | undefined,
  work: (folder: Storage) => Promise<T>,
): Promise<T> {
  const storage = await openStorage(parent);
  const name = `lakeproof-bench-${randomBytes(NAME_BYTES).toString("hex")}`;
  let result: T;
  try {
    result = await work(await openStorage(storage.locate(name), signal));
  } catch (error) {
    // Where the storage itself is at fault, the first error says why.
    await removeAll(storage, name).catch(() => {});
    throw error;
  }
  await removeAll(storage, name);
  return result;
}
