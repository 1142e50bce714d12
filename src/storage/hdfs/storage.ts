import { posix } from "node:path";
import { PassingError } from "../../net/retry.ts";
import { type Address, joinPaths } from "../address.ts";
import { mapConcurrently } from "../concurrency.ts";
import { CLEAN_UP_MILLISECONDS, changedError, missingError } from "../remote.ts";
import { leftoverTest } from "../remote-staging.ts";
import { STAGING_PREFIX } from "../staging-folder.ts";
import type { Entry, Folders, ReadRange, RemoteStorage, Staging, Wanted } from "../storage.ts";
import { sortByPath, statEach, walk } from "../walk.ts";
import { connect, unlessRefused, WebHdfs } from "./client.ts";
import { createFolder, list, listPages, move, readInto, remove, removeAndPrune, stat } from "./operations.ts";
import { HdfsStaging } from "./staging.ts";

/** Listing this many entries takes about as long as asking for one by name. */
const ENTRIES_PER_PATH = 20;

function groupByFolder(paths: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const folder = joinPaths(posix.dirname(path));
    if (!groups.has(folder)) groups.set(folder, []);
    groups.get(folder)!.push(path);
  }
  return groups;
}

function foldersOf(hdfs: WebHdfs): Folders {
  const unstopped = () => hdfs.withSignal(AbortSignal.timeout(CLEAN_UP_MILLISECONDS));
  return {
    create: (path) => createFolder(unstopped(), path),
    async move({ path, version }, to) {
      const moved = move(unstopped(), { temporary: path, version, path: to }, false);
      return (await unlessRefused(["AccessControlException"], moved)) ?? false;
    },
    remove: (path) => removeAndPrune(unstopped(), path, true),
  };
}

/** A folder in HDFS, reached over WebHDFS. */
class HdfsStorage implements RemoteStorage {
  readonly isRemote = true;
  readonly folders: Folders;
  readonly #hdfs: WebHdfs;

  constructor(hdfs: WebHdfs) {
    this.folders = foldersOf(hdfs);
    this.#hdfs = hdfs;
  }

  locate(path: string): string {
    return this.#hdfs.locate(path);
  }

  address(path: string): string {
    return this.locate(path);
  }

  stat(path: string): Promise<Entry | undefined> {
    return stat(this.#hdfs, path);
  }

  async statAll(paths: string[]): Promise<Entry[]> {
    if (paths.length <= 1) return statEach(this, paths);
    const groups = groupByFolder(paths);
    // Folders that are not there, as those of a new table's partitions, are found out together.
    const inner = [...groups.keys()].filter((folder) => folder !== "");
    const present = groups.size > 1 ? (await this.statAll(inner)).map(({ path }) => path) : inner;
    const folders = [...present, ...(groups.has("") ? [""] : [])];
    return (await mapConcurrently(folders, (folder) => this.#statWithin(folder, groups.get(folder)!))).flat();
  }

  async read(path: string, offset: number, length: number): Promise<Uint8Array> {
    const bytes = Buffer.allocUnsafeSlow(length);
    if (length === 0) return bytes;
    return this.#hdfs.retry(async () => {
      const count = await readInto(this.#hdfs, path, offset, bytes);
      if (count < length && ((await this.stat(path))?.size ?? 0) > offset + count) throw this.#cutError(path);
      return bytes.subarray(0, count);
    });
  }

  async list(folder: string): Promise<Entry[]> {
    return sortByPath(await list(this.#hdfs, folder));
  }

  listBelow(folder: string, isWanted: Wanted): Promise<Entry[]> {
    return walk(this, folder, isWanted);
  }

  remove(path: string): Promise<void> {
    return removeAndPrune(this.#hdfs, path, false);
  }

  stage(group?: string): Staging {
    return new HdfsStaging(this.#hdfs, group);
  }

  async clearLeftovers(published: string[], group?: string): Promise<void> {
    const isLeftover = leftoverTest(published, group);
    const leftovers: Entry[] = [];
    for await (const { entries } of listPages(this.#hdfs, "")) {
      leftovers.push(...entries.filter(({ path, modified }) => isLeftover(path, modified)));
      if (entries.some(({ path }) => path > STAGING_PREFIX && !path.startsWith(STAGING_PREFIX))) break;
    }
    await mapConcurrently(leftovers, ({ path }) =>
      unlessRefused(["AccessControlException"], remove(this.#hdfs, path, true)),
    );
  }

  async createExclusive(path: string, bytes: Uint8Array): Promise<boolean> {
    const staging = new HdfsStaging(this.#hdfs);
    try {
      const file = await staging.create(path);
      await file.append(bytes, 0);
      await file.close();
      return await staging.publishExclusive();
    } finally {
      await staging.discard();
    }
  }

  async sizeOfRoot(): Promise<number> {
    const entry = await this.stat("");
    if (!entry || entry.isFolder) throw missingError();
    return entry.size;
  }

  /** WebHDFS has no conditional read, so the file is looked at after each range. */
  rangesOfRoot(size: number, version?: string): ReadRange {
    let first: Promise<Entry | undefined> | undefined;
    return async (offset, target) => {
      // One request reads one file, so all of it cannot be a mixture.
      const isWhole = target.length === size;
      if (!isWhole && version === undefined) first ??= this.stat("");
      const expected = version ?? (await first)?.version;
      await this.#hdfs.retry(async () => {
        const count = await readInto(this.#hdfs, "", offset, target);
        const after = await this.stat("");
        if (after?.size !== size || (expected ?? after.version) !== after.version) throw changedError();
        if (count !== target.length) throw this.#cutError("");
      });
    };
  }

  /** A DataNode that fails in mid-answer just closes the connection, as it does at the end of a file. */
  #cutError(path: string): PassingError {
    return new PassingError(`Cannot read ${this.locate(path)}: the connection was cut. Try again later.`);
  }

  async #statWithin(folder: string, paths: string[]): Promise<Entry[]> {
    if (paths.length === 1) return statEach(this, paths);
    const wanted = new Set(paths);
    const found: Entry[] = [];
    for await (const { entries, remaining } of listPages(this.#hdfs, folder)) {
      if (remaining > paths.length * ENTRIES_PER_PATH) return statEach(this, paths);
      found.push(...entries.filter(({ path }) => wanted.has(path)));
    }
    return found;
  }
}

export async function openHdfs(root: Address, signal?: AbortSignal): Promise<RemoteStorage> {
  return new HdfsStorage(new WebHdfs(await connect(root), root, signal));
}
