import { posix } from "node:path";
import { LakeproofError } from "../../schema/error.ts";
import type { Entry, Folders, StagedFile, Storage } from "../../storage/storage.ts";
import { isAbandoned, randomWord, writerName } from "../../storage/writer-name.ts";
import type { Ownership } from "./ownership.ts";
import { keyOf } from "./records.ts";
import { sidecarOf } from "./sidecar.ts";

// A table's new files are gathered in a hidden folder, RUN.spare, which then takes the place of the table's folder. So
// nobody finds some files of each run. Neither Node nor HDFS can exchange two folders at one stroke: between two renames
// the table has no folder, and its earlier files lie whole in RUN.earlier. A spare folder never holds anything of value.

const SWAPS = "swaps";
const SPARE = ".spare";
const EARLIER = ".earlier";

interface Place {
  storage: Storage;
  folders: Folders;
  /** The table's folder. */
  name: string;
}

function ancestorsOf(paths: Iterable<string>): Set<string> {
  const ancestors = new Set<string>();
  for (const path of paths) {
    for (let folder = posix.dirname(path); !ancestors.has(folder); folder = posix.dirname(folder)) {
      ancestors.add(folder);
    }
  }
  return ancestors;
}

/** The files in a hidden folder, but for the `known`, each with the path that it has in the table's. */
async function filesIn(
  { storage, name }: Place,
  hidden: string,
  isKnown: (file: StagedFile) => boolean = () => false,
): Promise<StagedFile[]> {
  const fileOf = ({ path, version }: Entry) => ({
    temporary: path,
    path: name + path.slice(hidden.length),
    version,
  });
  return (await storage.listBelow(hidden, (entry) => entry.isFolder || !isKnown(fileOf(entry)))).map(fileOf);
}

export class FolderSwap {
  readonly #place: Place;
  readonly #earlierFiles: ReadonlyMap<string, string>;
  readonly #newFiles: ReadonlyMap<string, unknown>;
  readonly #spare: string;
  readonly #earlier: string;
  #setAside: Entry | undefined;

  private constructor(
    place: Place,
    earlierFiles: ReadonlyMap<string, string>,
    newFiles: ReadonlyMap<string, unknown>,
  ) {
    const run = `${sidecarOf(place.name, SWAPS)}/${writerName()}-${randomWord()}`;
    this.#place = place;
    this.#earlierFiles = earlierFiles;
    this.#newFiles = newFiles;
    this.#spare = run + SPARE;
    this.#earlier = run + EARLIER;
  }

  /** Undefined where the files must go in place one by one. Both maps are by path, and the first holds versions. */
  static async prepare(
    storage: Storage,
    name: string,
    earlierFiles: ReadonlyMap<string, string>,
    newFiles: ReadonlyMap<string, unknown>,
  ): Promise<FolderSwap | undefined> {
    const { folders } = storage;
    const ownFolders = ancestorsOf([...earlierFiles.keys(), ...newFiles.keys()]);
    if (!folders || !ownFolders.has(name)) return undefined;
    const swap = new FolderSwap({ storage, folders, name }, earlierFiles, newFiles);
    await folders.create(swap.#spare);
    if (await swap.#isReplaceable(ownFolders)) return swap;
    await swap.discard();
    return undefined;
  }

  /** Where a new file of the table waits for the exchange. */
  placeOf(path: string): string {
    return this.#spare + path.slice(this.#place.name.length);
  }

  async exchange(): Promise<void> {
    const { storage, folders, name } = this.#place;
    const [present, spare] = await Promise.all([storage.stat(name), storage.stat(this.#spare)]);
    if (!spare)
      throw new LakeproofError(`${storage.locate(this.#spare)} was removed while in use. Try again.`);
    const hasNewFolder = [...this.#newFiles.keys()].some((path) => path.startsWith(`${name}/`));
    if (present && (await folders.move(present, this.#earlier))) {
      this.#setAside = { ...present, path: this.#earlier };
    }
    if (!hasNewFolder || (await folders.move(spare, name))) return;
    // Someone else has made the folder meanwhile, or the system holds on to it.
    await this.#moveIn(await filesIn(this.#place, this.#spare));
  }

  /** Puts back what others wrote into the folder after `prepare` had looked at it, and gives up the rest. */
  async returnNewcomers(): Promise<void> {
    if (!this.#setAside) return;
    const { folders } = this.#place;
    await this.#moveIn(await filesIn(this.#place, this.#earlier, (file) => this.#isReplaced(file)));
    // Once it is a spare, no run will bring back what a kill leaves of it.
    await folders.move(this.#setAside, `${this.#earlier}${SPARE}`);
    this.#setAside = undefined;
    await folders.remove(`${this.#earlier}${SPARE}`);
  }

  /** Comes last, whatever has happened. */
  async discard(): Promise<void> {
    const { folders, name } = this.#place;
    if (this.#setAside) await folders.move(this.#setAside, name);
    await folders.remove(this.#spare);
  }

  #isReplaced({ path, version }: Pick<Entry, "path" | "version">): boolean {
    return this.#newFiles.has(path) || this.#earlierFiles.get(path) === version;
  }

  /** Not if it holds anything of anyone else's, is a link or a mount, or has been given other rights. */
  async #isReplaceable(ownFolders: Set<string>): Promise<boolean> {
    const { storage, name } = this.#place;
    const [present, spare] = await Promise.all([storage.stat(name), storage.stat(this.#spare)]);
    if (!present) return true;
    const isOwn = (entry: Entry) =>
      entry.isFolder ? ownFolders.has(entry.path) && entry.traits === spare?.traits : this.#isReplaced(entry);
    let isAllOwn = isOwn(present);
    if (!isAllOwn) return false;
    await storage.listBelow(name, (entry) => {
      isAllOwn &&= isOwn(entry);
      return isAllOwn && entry.isFolder;
    });
    return isAllOwn;
  }

  async #moveIn(files: StagedFile[]): Promise<void> {
    const staging = this.#place.storage.stage();
    staging.adopt(files);
    await staging.publish();
  }
}

/** Clears up after runs that were killed in mid-swap. True if that has brought the table's folder back. */
export async function recoverSwaps(storage: Storage, name: string, ownership: Ownership): Promise<boolean> {
  const { folders } = storage;
  if (!folders) return false;
  let isRestored = false;
  for (const left of await storage.list(sidecarOf(name, SWAPS))) {
    if (!isAbandoned(posix.basename(left.path), () => left.modified)) continue;
    if (left.path.endsWith(EARLIER)) {
      if (await folders.move(left, name)) {
        isRestored = true;
        continue;
      }
      const recorded = ownership.recordedKeys();
      const unknown = await filesIn({ storage, folders, name }, left.path, (file) =>
        recorded.has(keyOf(file)),
      );
      if (unknown.length > 0) continue;
    }
    await folders.remove(left.path);
  }
  return isRestored;
}
