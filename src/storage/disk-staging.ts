import {
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { LakeproofError } from "../schema/error.ts";
import { attempt, errorCode, traitsOf, versionOf, writeAt } from "./file-system.ts";
import { createStagingFolder } from "./staging-folder.ts";
import type { NewFile, Publishing, StagedFile, Staging } from "./storage.ts";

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

/** Whether files from `staging` can be renamed into `folder`, and have the group and rights of those made there. */
function suits(staging: string, folder: string): boolean {
  const sample = join(staging, "sample");
  mkdirSync(sample, { recursive: true });
  const own = lstatSync(folder, { bigint: true, throwIfNoEntry: false });
  if (own && traitsOf(own) !== traitsOf(lstatSync(sample, { bigint: true }))) return false;
  try {
    // A bind mount shows in nothing else. Linux refuses to cross one before it misses the file.
    renameSync(join(sample, "absent"), join(folder, "absent"));
  } catch (error) {
    if (errorCode(error) === "EXDEV") return false;
  }
  return true;
}

/** Writes files in a hidden folder, and publishes them by renaming. */
export class DiskStaging implements Staging {
  readonly writesAtOffsets = true;
  readonly #locate: (path: string) => string;
  readonly #group: string | undefined;
  /** The hidden folders, by the folder that each lies in. */
  readonly #folders = new Map<string, string>();
  /** The hidden folder for the files below each folder of the root. */
  readonly #foldersByTop = new Map<string, string>();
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
    this.#foldersByTop.clear();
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

  async publish({ placeOf = (path) => path, keepsFoldersApart }: Publishing = {}): Promise<void> {
    // All that may fail for want of space comes before the first file is replaced.
    this.#createFolders(placeOf, keepsFoldersApart);
    for (const { path, temporary, location } of this.#files) {
      attempt(`write ${location}`, () => moveIntoPlace(temporary, this.#locate(placeOf(path))));
    }
  }

  async discard(): Promise<void> {
    for (const descriptor of this.#openDescriptors) closeSync(descriptor);
    this.#openDescriptors.clear();
    for (const folder of this.#folders.values()) rmSync(folder, { recursive: true, force: true });
    this.#folders.clear();
    this.#foldersByTop.clear();
  }

  #createFolders(placeOf: (path: string) => string, keepsApart = false): void {
    const created = new Set<string>();
    const byRealPath = new Map<string, string>();
    for (const { path, location } of this.#files) {
      if (created.has(posix.dirname(path))) continue;
      created.add(posix.dirname(path));
      const folder = dirname(this.#locate(placeOf(path)));
      attempt(`write ${location}`, () => mkdirSync(folder, { recursive: true }));
      if (!keepsApart) continue;
      const realPath = attempt(`write ${location}`, () => realpathSync.native(folder));
      const twin = byRealPath.get(realPath);
      if (twin !== undefined) {
        throw new LakeproofError(
          `${twin} and ${dirname(location)} are one folder here. Write to a file system that tells these names apart.`,
        );
      }
      byRealPath.set(realPath, dirname(location));
    }
  }

  /** In the root where that will do, since a folder that holds another run's files cannot be replaced whole. */
  #folderFor(path: string): string {
    const inRoot = this.#folderIn(this.#locate(""));
    // A group's files must be found again by whoever knows only the root.
    if (this.#group !== undefined || !path.includes("/")) return inRoot;
    const top = path.slice(0, path.indexOf("/"));
    if (!this.#foldersByTop.has(top)) {
      const folder = this.#locate(top);
      this.#foldersByTop.set(
        top,
        !existsSync(folder) || suits(inRoot, folder) ? inRoot : this.#folderIn(folder),
      );
    }
    return this.#foldersByTop.get(top)!;
  }

  #folderIn(parent: string): string {
    if (!this.#folders.has(parent)) this.#folders.set(parent, createStagingFolder(parent, this.#group));
    return this.#folders.get(parent)!;
  }
}
