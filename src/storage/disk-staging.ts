import { closeSync, mkdirSync, openSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LakeproofError } from "../schema/error.ts";
import { attempt, errorCode, versionOf, writeAt } from "./file-system.ts";
import { createStagingFolder, removeAbandonedStaging } from "./staging-folder.ts";
import type { NewFile, Staging } from "./storage.ts";

function moveIntoPlace(temporary: string, location: string): void {
  try {
    renameSync(temporary, location);
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
    // Another shard has just removed the folder, along with the last stale file in it.
    mkdirSync(dirname(location), { recursive: true });
    renameSync(temporary, location);
  }
}

/** Writes files in a hidden folder, and publishes them by renaming. */
export class DiskStaging implements Staging {
  readonly writesAtOffsets = true;
  readonly #locate: (path: string) => string;
  /** The hidden folders, by the folder that each lies in. */
  readonly #folders = new Map<string, string>();
  readonly #files: { temporary: string; location: string }[] = [];
  readonly #openDescriptors = new Set<number>();

  constructor(locate: (path: string) => string) {
    this.#locate = locate;
  }

  async create(path: string): Promise<NewFile> {
    const location = this.#locate(path);
    const action = `write ${location}`;
    const temporary = attempt(action, () => join(this.#folderFor(path), String(this.#files.length)));
    const descriptor = attempt(action, () => openSync(temporary, "wx"));
    this.#files.push({ temporary, location });
    this.#openDescriptors.add(descriptor);
    return {
      descriptor,
      location,
      append: async (bytes, offset) => writeAt({ descriptor, location }, [bytes], offset),
      close: async () => {
        this.#openDescriptors.delete(descriptor);
        // A network file system may report a failed write, and settle the file's time, only on closing.
        attempt(action, () => closeSync(descriptor));
        return versionOf(attempt(action, () => statSync(temporary, { bigint: true })));
      },
    };
  }

  async publish(): Promise<void> {
    // All that may fail for want of space comes before the first file is replaced.
    this.#createFolders();
    for (const { temporary, location } of this.#files) {
      attempt(`write ${location}`, () => moveIntoPlace(temporary, location));
    }
  }

  async discard(): Promise<void> {
    for (const descriptor of this.#openDescriptors) closeSync(descriptor);
    this.#openDescriptors.clear();
    for (const folder of this.#folders.values()) rmSync(folder, { recursive: true, force: true });
    this.#folders.clear();
  }

  /** A rename cannot cross file systems, and a folder in the root may be a mount or a link to another. */
  #folderFor(path: string): string {
    const root = this.#locate("");
    const top = this.#locate(path.split("/")[0]!);
    const parent = path.includes("/") && statSync(top, { throwIfNoEntry: false }) ? top : root;
    if (!this.#folders.has(parent)) {
      if (parent !== root) removeAbandonedStaging(root);
      this.#folders.set(parent, createStagingFolder(parent));
    }
    return this.#folders.get(parent)!;
  }

  #createFolders(): void {
    const byRealPath = new Map<string, string>();
    for (const { location } of this.#files) {
      const realPath = attempt(`write ${location}`, () => {
        mkdirSync(dirname(location), { recursive: true });
        return join(realpathSync.native(dirname(location)), basename(location));
      });
      const twin = byRealPath.get(realPath);
      if (twin !== undefined) {
        throw new LakeproofError(
          `${twin} and ${location} are one file here. Write to a file system that tells these names apart.`,
        );
      }
      byRealPath.set(realPath, location);
    }
  }
}
