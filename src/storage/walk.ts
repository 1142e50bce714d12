import { mapConcurrently } from "./concurrency.ts";
import type { Entry, Storage, Wanted } from "./storage.ts";

/** The order of a walk that takes each folder's names in turn. */
export function sortByPath(entries: Entry[]): Entry[] {
  const keyed = entries.map((entry) => ({ entry, key: entry.path.replaceAll("/", "\0") }));
  return keyed.sort((left, right) => (left.key < right.key ? -1 : 1)).map(({ entry }) => entry);
}

/** `listBelow` for a storage that lists one folder at a time. The folders of one depth are listed together. */
export async function walk(
  storage: Pick<Storage, "list">,
  root: string,
  isWanted: Wanted,
  signal?: AbortSignal,
): Promise<Entry[]> {
  const files: Entry[] = [];
  for (let folders = [root]; folders.length > 0; ) {
    const listings = await mapConcurrently(folders, (folder) => {
      signal?.throwIfAborted();
      return storage.list(folder);
    });
    folders = [];
    for (const entry of listings.flat().filter(isWanted)) {
      if (entry.isFolder) folders.push(entry.path);
      else files.push(entry);
    }
  }
  return sortByPath(files);
}

/** `statAll` with a request for each path. */
export async function statEach(storage: Pick<Storage, "stat">, paths: string[]): Promise<Entry[]> {
  const entries = await mapConcurrently(paths, (path) => storage.stat(path));
  return entries.filter((entry) => entry !== undefined);
}
