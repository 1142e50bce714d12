import { posix } from "node:path";
import { LakeproofError } from "../../schema/error.ts";
import { type Entry, type Storage, writeWholeFile } from "../../storage/storage.ts";

/** Hadoop, Spark and PyArrow skip names that start with a dot. */
export const SIDECAR_FOLDER = ".lakeproof";
const ALL_PARTS = "all";
export const SINGLE_FILE = "file";

export interface OwnedFile {
  path: string;
  /** The file is ours only while it has this version. */
  version: string;
  part: number;
}

/** What a run may replace. */
export interface Claim {
  name: string;
  format: string;
  /** `SINGLE_FILE`, or a word without dots that is the same for parts that belong together. */
  layout: string;
  /** The one part that a shard writes. */
  part: number | undefined;
  overwrite: boolean;
}

/** Whether a record's entry is well formed and lies where this table's files do. */
function isFileOf(name: string, file: Partial<OwnedFile> | null): file is OwnedFile {
  const path = file?.path;
  if (typeof path !== "string" || path !== posix.normalize(path)) return false;
  return path === name || path.startsWith(`${name}/`) || path.startsWith(`${name}.`);
}

/**
 * The files that lakeproof wrote for one table in one format. Each shard keeps a record of its own,
 * named `LAYOUT.PART`, so that shards can run at once without a lock.
 */
export class Ownership {
  readonly #storage: Storage;
  readonly #claim: Claim;
  readonly #folder: string;
  readonly #record: string;
  #records: string[] = [];
  /** The earlier files that this run replaces, by path. */
  #earlier = new Map<string, OwnedFile>();

  constructor(storage: Storage, claim: Claim) {
    this.#storage = storage;
    this.#claim = claim;
    this.#folder = `${SIDECAR_FOLDER}/${claim.name}.${claim.format}`;
    this.#record = `${this.#folder}/${claim.layout}.${claim.part ?? ALL_PARTS}`;
  }

  /** Reads the records as they are now. Refuses a shard that does not belong with the parts that are there. */
  async load(): Promise<void> {
    const { layout, part } = this.#claim;
    const records = await this.#storage.list(this.#folder);
    this.#records = records.map(({ path }) => path);
    this.#earlier = new Map();
    for (const record of records) {
      const [itsLayout, itsPart] = posix.basename(record.path).split(".");
      const isSibling = itsLayout === layout && itsPart !== ALL_PARTS && record.path !== this.#record;
      if (part !== undefined && (isSibling || itsLayout === SINGLE_FILE)) continue;
      for (const file of await this.#read(record)) {
        const isOwnPart = part === undefined || file.part === part;
        if ((!isOwnPart && itsLayout === layout) || !(await this.#isUnchanged(file))) continue;
        if (part !== undefined && itsLayout !== layout) throw this.#mixingError();
        this.#earlier.set(file.path, file);
      }
    }
  }

  /** Refuses a path at which something stands that this run may not replace. */
  async checkFree(path: string): Promise<void> {
    const entry = await this.#storage.stat(path);
    if (!entry) return;
    const location = this.#storage.locate(path);
    if (entry.isFolder) {
      throw new LakeproofError(`${location} is a folder. Move it, or write elsewhere.`);
    }
    if (this.#claim.overwrite || this.#earlier.get(path)?.version === entry.version) return;
    throw new LakeproofError(
      `${location} is in the way: lakeproof did not write it, or it has changed since. ` +
        "Move it, write elsewhere, or replace it with --overwrite.",
    );
  }

  /** Records the earlier files with the new ones, so that a run which is killed while it publishes owns both. */
  async announce(files: OwnedFile[]): Promise<void> {
    await this.#write([...this.#earlier.values(), ...files]);
  }

  /** Once `files` are published, removes the earlier files that they did not replace. */
  async settle(files: OwnedFile[]): Promise<void> {
    const current = new Set(files.map(({ path }) => path));
    for (const file of this.#earlier.values()) {
      if (!current.has(file.path) && (await this.#isUnchanged(file))) await this.#storage.remove(file.path);
    }
    if (this.#earlier.size > 0) await this.#write(files);
    if (this.#claim.part !== undefined) return;
    for (const record of this.#records) if (record !== this.#record) await this.#storage.remove(record);
  }

  async #isUnchanged({ path, version }: OwnedFile): Promise<boolean> {
    const entry = await this.#storage.stat(path);
    return entry !== undefined && entry.version === version;
  }

  async #read({ path, size }: Entry): Promise<OwnedFile[]> {
    const text = new TextDecoder().decode(await this.#storage.read(path, 0, size));
    try {
      return (JSON.parse(text).files as OwnedFile[]).filter((file) => isFileOf(this.#claim.name, file));
    } catch {
      // A damaged record proves nothing, so its files count as someone else's.
      return [];
    }
  }

  #write(files: OwnedFile[]): Promise<void> {
    return writeWholeFile(this.#storage, this.#record, Buffer.from(`${JSON.stringify({ files })}\n`));
  }

  #mixingError(): LakeproofError {
    return new LakeproofError(
      `${this.#storage.locate(this.#claim.name)} holds parts from a run with another number of parts or ` +
        "other partitions, and a shard replaces only its own part. Remove them, or choose another --output.",
    );
  }
}
