import { closeSync, mkdirSync, openSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { LakeproofError } from "../schema/error.ts";
import { attempt, errorCode, versionOf, writeAt } from "./file-system.ts";
import { createStagingFolder, removeAbandonedStaging } from "./staging-folder.ts";
import type { NewFile, StagedFile, Staging } from "./storage.ts";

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
  readonly #group: string | undefined;
  /** The hidden folders, by the folder that each lies in. */
  readonly #folders = new Map<string, string>();
  readonly #files: { path: string; temporary: string; location: string }[] = [];
  readonly #versions = new Map<string, string>();
  readonly #openDescriptors = new Set<number>();

  constructor(locate: (path: string) => string, group?: string) {
    this.#group = group;
    this.#locate = locate;
  }

  async create(path: string): Promise<NewFile> {
    const location = this.#locate(path);
    const action = `write ${location}`;
    const temporary = attempt(action, () => join(this.#folderFor(path), String(this.#files.length)));
    const descriptor = attempt(action, () => openSync(temporary, "wx"));
    this.#files.push({ path, temporary, location });
    this.#openDescriptors.add(descriptor);
    return {
      descriptor,
      location,
      append: async (bytes, offset) => writeAt({ descriptor, location }, [bytes], offset),
      close: async () => {
        this.#openDescriptors.delete(descriptor);
        // A network file system may report a failed write, and settle the file's time, only on closing.
        attempt(action, () => closeSync(descriptor));
        this.#versions.set(path, versionOf(attempt(action, () => statSync(temporary, { bigint: true }))));
      },
    };
  }

  async versions(): Promise<Map<string, string>> {
    return this.#versions;
  }

  async handOver(): Promise<StagedFile[]> {
    this.#folders.clear();
    return this.#files.splice(0).map(({ path, temporary }) => ({
      path,
      version: this.#versions.get(path)!,
      temporary: relative(this.#locate(""), temporary),
    }));
  }

  adopt(files: StagedFile[]): void {
    for (const { path, version, temporary } of files) {
      this.#files.push({ path, temporary: this.#locate(temporary), location: this.#locate(path) });
      this.#versions.set(path, version);
    }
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
    // A group's files must be found again by whoever knows only the root.
    const mayGoInside = this.#group === undefined && path.includes("/");
    const parent = mayGoInside && statSync(top, { throwIfNoEntry: false }) ? top : root;
    if (!this.#folders.has(parent)) {
      if (parent !== root) removeAbandonedStaging(root);
      this.#folders.set(parent, createStagingFolder(parent, this.#group));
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
