// Paths are relative to a storage's root, and their segments are joined by "/".

export interface Entry {
  path: string;
  isFolder: boolean;
  size: number;
  /** Changes whenever the file is written or replaced. */
  version: string;
  /** In milliseconds since 1970. */
  modified: number;
  /** What `Staging.versions` gave before the file was published, where that differs. Only `stat` gives it. */
  stagedVersion?: string;
  /** For a symbolic link, the version of the file that it leads to. */
  targetVersion?: string;
}

export type Wanted = (entry: Entry) => boolean;

export interface NewFile {
  /** Where there is one, any thread may write to it with `writeAt`, in any order, until `close`. */
  descriptor?: number;
  /** The file as messages name it. */
  location: string;
  /** `offset` is the end of all that was written so far. Resolves once it is done with `bytes`. */
  append(bytes: Uint8Array, offset: number): Promise<void>;
  /** A remote file may go on being sent. Its staging waits for that, and reports a failure. */
  close(): Promise<void>;
}

/** A whole file that is not yet published, as plain data that another process can adopt. */
export interface StagedFile {
  path: string;
  version: string;
  /** Where it waits, or on S3 its marker, relative to the root. */
  temporary: string;
  upload?: { id: string; size: number; partTags: string[] };
}

export interface Publishing {
  /** Another path for a file than the one it was created with. Only a storage with `folders` takes it. */
  placeOf?(path: string): string;
  /** Refuses folders that the storage takes for one, since their names are part of the data. */
  keepsFoldersApart?: boolean;
  /** Runs after all that may fail for want of room or rights, before the first file goes in place. */
  begin?(): Promise<void>;
}

/** New files, none of which shows under its name before `publish`. */
export interface Staging {
  /** Whether its files have descriptors. */
  readonly writesAtOffsets: boolean;
  /** Set where a file may be missing for a moment while it is replaced. */
  readonly replacesInSteps?: boolean;
  create(path: string): Promise<NewFile>;
  /** The version of each file, by path. All must be closed. On S3, versions change with `publish`. */
  versions(): Promise<Map<string, string>>;
  /** Leaves its files, which must be closed, for another staging to adopt. `discard` no longer drops them. */
  handOver(): Promise<StagedFile[]>;
  /** Takes on files that were handed over in the same root, to publish them with its own. */
  adopt(files: StagedFile[]): void;
  /** Puts each file in place at one stroke, over whatever file had its name and with its rights. All must be closed. */
  publish(options?: Publishing): Promise<void>;
  /** Drops all that was not published. No thread may still be writing. */
  discard(): Promise<void>;
}

/** No signal stops these, since they finish or undo a step that has begun. */
export interface Folders {
  /** It gets the rights that a new folder in the root would get. */
  create(path: string): Promise<void>;
  /** Its owner, mode, ACLs and quota. Where two agree in these, one can take the other's place. Undefined if unknown. */
  rightsOf(path: string): Promise<string | undefined>;
  /** Renames at one stroke. Gives false, and changes nothing, if `to` is taken or the folder cannot be moved. */
  move(folder: Entry, to: string): Promise<boolean>;
  /** Removes it with all that it holds, and the folders below the root that this leaves empty. */
  remove(path: string): Promise<void>;
}

export interface Storage {
  /** Whether each call costs a round trip. */
  readonly isRemote: boolean;
  /** Only where folders are real, as those of S3 are not. */
  readonly folders?: Folders;
  /** A path as the user would write it. */
  locate(path: string): string;
  /** A path as an absolute address without secrets, as Hadoop and Iceberg's metadata spell it. `openStorage` takes it. */
  address(path: string): string;
  stat(path: string): Promise<Entry | undefined>;
  /** Only where it takes fewer requests than `stat`. Call `isFolderAt`. */
  isFolder?(path: string): Promise<boolean>;
  /** Those of the paths that exist, in any order, with far fewer requests than paths where that can be done. */
  statAll(paths: string[]): Promise<Entry[]>;
  /** Gives fewer bytes only at the end of the file. */
  read(path: string, offset: number, length: number): Promise<Uint8Array>;
  /** What lies directly in a folder, in order of name; nothing if there is no such folder. */
  list(folder: string): Promise<Entry[]>;
  /** The names alone of what `list` gives. Only where that is much quicker. */
  names?(folder: string): string[];
  /** The wanted files at any depth, in order of path. Nothing in an unwanted folder counts. */
  listBelow(folder: string, isWanted: Wanted): Promise<Entry[]>;
  /** Removes a file if it is there, and the folders below the root that this leaves empty. */
  remove(path: string): Promise<void>;
  /** A `group` is for files that are handed over: they outlast this process, and belong to the group. */
  stage(group?: string): Staging;
  /** Drops the unpublished files of killed runs, of remote runs whose work `published` has done, and of `group`. */
  clearLeftovers(published: string[], group?: string): Promise<void>;
  /**
   * Makes a small file appear whole, unless its name is taken: then it gives false and changes nothing.
   * Of several who try at once, with different bytes, one succeeds.
   */
  createExclusive(path: string, bytes: Uint8Array): Promise<boolean>;
  /** Refuses a store on which `createExclusive` would replace a file. Only where that can be. */
  checkExclusiveCreates?(): Promise<void>;
}

/** Fills `target` with a file's bytes from `offset` on. */
export type ReadRange = (offset: number, target: Uint8Array) => Promise<void>;

/** A storage whose root may be a file that is read over a network. */
export interface RemoteStorage extends Storage {
  sizeOfRoot(): Promise<number>;
  /** A read fails unless the file has `version`, or without one, the version that it had at first. */
  rangesOfRoot(size: number, version?: string): ReadRange;
}

export async function isFolderAt(storage: Storage, path: string): Promise<boolean> {
  return storage.isFolder?.(path) ?? (await storage.stat(path))?.isFolder === true;
}

/** Gives the file's name in messages. */
export async function stageWholeFile(staging: Staging, path: string, bytes: Uint8Array): Promise<string> {
  const file = await staging.create(path);
  await file.append(bytes, 0);
  await file.close();
  return file.location;
}

export async function writeWholeFile(storage: Storage, path: string, bytes: Uint8Array): Promise<void> {
  const staging = storage.stage();
  try {
    await stageWholeFile(staging, path, bytes);
    await staging.publish();
  } finally {
    await staging.discard();
  }
}
