// Paths are relative to a storage's root, and their segments are joined by "/".

export interface Entry {
  path: string;
  isFolder: boolean;
  size: number;
  /** Changes whenever the file is written or replaced. */
  version: string;
}

export interface NewFile {
  /** Where there is one, any thread may write to it with `writeAt`, in any order, until `close`. */
  descriptor?: number;
  /** The file as messages name it. */
  location: string;
  /** `offset` is the end of all that was written so far. Resolves once it is done with `bytes`. */
  append(bytes: Uint8Array, offset: number): Promise<void>;
  /** Gives the version that the file will have. */
  close(): Promise<string>;
}

/** New files, none of which shows under its name before `publish`. */
export interface Staging {
  /** Whether its files have descriptors. */
  readonly writesAtOffsets: boolean;
  create(path: string): Promise<NewFile>;
  /** Puts each file in place at one stroke, over whatever file had its name. All must be closed. */
  publish(): Promise<void>;
  /** Drops all that was not published. No thread may still be writing. */
  discard(): Promise<void>;
}

export interface Storage {
  /** A path as the user would write it. */
  locate(path: string): string;
  /** A path as an absolute address without secrets, as Hadoop and Iceberg's metadata spell it. `openStorage` takes it. */
  address(path: string): string;
  stat(path: string): Promise<Entry | undefined>;
  /** Gives fewer bytes only at the end of the file. */
  read(path: string, offset: number, length: number): Promise<Uint8Array>;
  /** What lies directly in a folder, in order of name; nothing if there is no such folder. */
  list(folder: string): Promise<Entry[]>;
  /** Removes a file if it is there, and the folders below the root that this leaves empty. */
  remove(path: string): Promise<void>;
  stage(): Staging;
  /**
   * Makes a small file appear whole, unless its name is taken: then it gives false and changes nothing.
   * Of several who try at once, with different bytes, one succeeds.
   */
  createExclusive(path: string, bytes: Uint8Array): Promise<boolean>;
}

export async function writeWholeFile(storage: Storage, path: string, bytes: Uint8Array): Promise<void> {
  const staging = storage.stage();
  try {
    const file = await staging.create(path);
    await file.append(bytes, 0);
    await file.close();
    await staging.publish();
  } finally {
    await staging.discard();
  }
}
