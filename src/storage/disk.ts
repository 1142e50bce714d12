import {
  closeSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, posix, resolve, sep } from "node:path";
import { badOption } from "../base/error.ts";
import { rightsOfFolder } from "./disk-rights.ts";
import { DiskStaging, moveIntoPlace } from "./disk-staging.ts";
import { attempt, errorCode, readAt, versionOf } from "./file-system.ts";
import { createStagingFolder, removeAbandonedStaging } from "./staging-folder.ts";
import type { Entry, Folders, Staging, Storage, Wanted } from "./storage.ts";
import { statEach, walk } from "./walk.ts";

const MAY_NEED_NORMALISING = /(^|\/)(\.|\/|$)/;

/** Another run may remove a folder at any moment, so there is no use in looking for it first. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw error;
  }
}

/** A local folder. Its calls block, since a trip through the thread pool takes longer than they do. */
export class DiskStorage implements Storage {
  readonly isRemote = false;
  readonly folders: Folders = {
    create: async (path) => {
      const location = this.locate(path);
      attempt(`create ${location}`, () => {
        const staging = createStagingFolder(this.#root);
        try {
          mkdirSync(join(staging, "folder"));
          moveIntoPlace(join(staging, "folder"), location);
        } finally {
          rmSync(staging, { recursive: true, force: true });
        }
      });
    },
    rightsOf: async (path) => {
      const location = this.locate(path);
      return attempt(`use ${location}`, () => rightsOfFolder(location));
    },
    move: async ({ path }, to) => {
      const location = this.locate(path);
      try {
        // The working folder would go with it, and every relative path would change its meaning.
        if (join(process.cwd(), sep).startsWith(join(resolve(location), sep))) return false;
        renameSync(location, this.locate(to));
        return true;
      } catch {
        // The causes differ by system, and each leaves both names as they were.
        return false;
      }
    },
    remove: async (path) => this.#remove(path, true),
  };
  readonly #root: string;
  /** What stands before a path that needs no normalising. */
  readonly #prefix: string;
  readonly #signal: AbortSignal | undefined;

  constructor(root: string, signal?: AbortSignal) {
    this.#root = root;
    this.#prefix = join(root, "_").slice(0, -1);
    this.#signal = signal;
  }

  locate(path: string): string {
    // A table may have a million files, and `join` looks at each character.
    if (sep === "/" && !MAY_NEED_NORMALISING.test(path)) return this.#prefix + path;
    if (path.includes("..") && path.replaceAll(sep, "/").split("/").includes("..")) {
      throw badOption(`The path ${path} leads out of ${this.#root}.`);
    }
    return join(this.#root, path);
  }

  /** Hadoop takes the characters of a path as they are, so none is escaped. */
  address(path: string): string {
    return `file://${posix.join("/", resolve(this.locate(path)).replaceAll(sep, "/"))}`;
  }

  async stat(path: string): Promise<Entry | undefined> {
    const location = this.locate(path);
    const options = { bigint: true, throwIfNoEntry: false } as const;
    return attempt(`use ${location}`, () => {
      const own = lstatSync(location, options);
      if (!own) return undefined;
      const target = own.isSymbolicLink() ? (statSync(location, options) ?? own) : own;
      const entry: Entry = {
        path,
        isFolder: target.isDirectory(),
        size: Number(target.size),
        // A link that has taken a file's place is a change, wherever it points.
        version: versionOf(own),
        modified: Number(own.mtimeMs),
      };
      if (!entry.isFolder && target !== own) entry.targetVersion = versionOf(target);
      return entry;
    });
  }

  statAll(paths: string[]): Promise<Entry[]> {
    return statEach(this, paths);
  }

  async read(path: string, offset: number, length: number): Promise<Uint8Array> {
    const location = this.locate(path);
    return attempt(`read ${location}`, () => {
      const bytes = Buffer.allocUnsafeSlow(length);
      const descriptor = openSync(location, "r");
      try {
        return bytes.subarray(0, readAt(descriptor, bytes, offset));
      } finally {
        closeSync(descriptor);
      }
    });
  }

  names(folder: string): string[] {
    const location = this.locate(folder);
    return attempt(`list ${location}`, () => namesIn(location)).sort();
  }

  async list(folder: string): Promise<Entry[]> {
    return this.statAll(this.names(folder).map((name) => posix.join(folder, name)));
  }

  listBelow(folder: string, isWanted: Wanted): Promise<Entry[]> {
    return walk(this, folder, isWanted, this.#signal);
  }

  async remove(path: string): Promise<void> {
    this.#remove(path, false);
  }

  stage(group?: string): Staging {
    return new DiskStaging((path) => this.locate(path), group);
  }

  async clearLeftovers(published: string[], group?: string): Promise<void> {
    const tops = published.filter((path) => path.includes("/")).map((path) => path.split("/")[0]!);
    for (const folder of new Set(["", ...tops])) {
      const location = this.locate(folder);
      if (existsSync(location)) attempt(`tidy ${location}`, () => removeAbandonedStaging(location, group));
    }
  }

  async createExclusive(path: string, bytes: Uint8Array): Promise<boolean> {
    const location = this.locate(path);
    return attempt(`write ${location}`, () => {
      const folder = createStagingFolder(dirname(location));
      try {
        const temporary = join(folder, "file");
        writeFileSync(temporary, bytes, { flush: true });
        // Unlike a rename, a link refuses a name that is taken.
        linkSync(temporary, location);
        return true;
      } catch (error) {
        if (errorCode(error) === "EEXIST") return false;
        throw error;
      } finally {
        rmSync(folder, { recursive: true, force: true });
      }
    });
  }

  #remove(path: string, recursive: boolean): void {
    const location = this.locate(path);
    attempt(`remove ${location}`, () => rmSync(location, { force: true, recursive }));
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      try {
        rmdirSync(this.locate(folder));
      } catch {
        // The folder is not empty, or this user may not remove it.
        return;
      }
    }
  }
}
