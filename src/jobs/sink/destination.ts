import { LakeproofError } from "../../schema/error.ts";
import { standardOutput } from "../../storage/standard-output.ts";
import type { NewFile, Staging, Storage } from "../../storage/storage.ts";
import { type Claim, type OwnedFile, Ownership, SIDECAR_FOLDER } from "./ownership.ts";

export { ClosedPipeError, standardOutput } from "../../storage/standard-output.ts";

/** Makes one of a table's files, which belongs to part `part`. */
export type CreateFile = (path: string, part: number) => Promise<NewFile>;

/** Where a job's files go. Whatever happens, `release` comes last, once no thread is writing. */
export interface Destination {
  readonly writesAtOffsets: boolean;
  /** Refuses at once if any of the paths that are known beforehand is taken. */
  claim(claim: Claim, knownPaths: string[]): Promise<CreateFile>;
  /** Replaces the earlier output of every claim. */
  commit(): Promise<void>;
  release(): Promise<void>;
}

export function standardOutputDestination(signal?: AbortSignal): Destination {
  return {
    writesAtOffsets: false,
    claim: async () => async () => standardOutput(signal),
    commit: async () => {},
    release: async () => {},
  };
}

function checkName(name: string): void {
  if (["", ".", "..", SIDECAR_FOLDER].includes(name) || /[/\\\p{Cc}]/u.test(name)) {
    throw new LakeproofError(
      `${JSON.stringify(name)} cannot be the name of a file. Give the dataset a plain name, without slashes.`,
    );
  }
}

/** Keeps the earlier output until all of the new output is written, and touches no other file. */
export class FolderDestination implements Destination {
  readonly writesAtOffsets: boolean;
  readonly #storage: Storage;
  readonly #staging: Staging;
  readonly #claims: { ownership: Ownership; files: OwnedFile[] }[] = [];

  constructor(storage: Storage) {
    this.#storage = storage;
    this.#staging = storage.stage();
    this.writesAtOffsets = this.#staging.writesAtOffsets;
  }

  async claim(claim: Claim, knownPaths: string[]): Promise<CreateFile> {
    checkName(claim.name);
    const ownership = new Ownership(this.#storage, claim);
    await ownership.load();
    for (const path of knownPaths) await ownership.checkFree(path);
    const files: OwnedFile[] = [];
    this.#claims.push({ ownership, files });
    return async (path, part) => {
      await ownership.checkFree(path);
      const file = await this.#staging.create(path);
      async function close(): Promise<string> {
        const version = await file.close();
        files.push({ path, version, part });
        return version;
      }
      return { ...file, close };
    };
  }

  async commit(): Promise<void> {
    // The folder may have changed during a long run.
    for (const { ownership, files } of this.#claims) {
      await ownership.load();
      for (const { path } of files) await ownership.checkFree(path);
    }
    for (const { ownership, files } of this.#claims) await ownership.announce(files);
    await this.#staging.publish();
    await this.#staging.discard();
    for (const { ownership, files } of this.#claims) await ownership.settle(files);
  }

  release(): Promise<void> {
    return this.#staging.discard();
  }
}
