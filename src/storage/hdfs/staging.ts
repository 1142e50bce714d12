import { posix } from "node:path";
import { LakeproofError } from "../../schema/error.ts";
import { joinPaths } from "../address.ts";
import { BlockPool } from "../blocks.ts";
import { Background, mapConcurrently } from "../concurrency.ts";
import { CLEAN_UP_MILLISECONDS, ownSignal } from "../remote.ts";
import { stagingName } from "../remote-staging.ts";
import type { NewFile, Publishing, StagedFile, Staging } from "../storage.ts";
import type { WebHdfs } from "./client.ts";
import { createFolder, list, move, remove, vanishedError } from "./operations.ts";
import { Upload, type UploadContext } from "./upload.ts";

const MOST_BYTES_UNDER_WAY = 96 << 20;

/** Writes files in a hidden folder, and publishes them by renaming. */
export class HdfsStaging implements Staging {
  readonly writesAtOffsets = false;
  readonly #stopping = new AbortController();
  readonly #context: UploadContext;
  readonly #uploads: Upload[] = [];
  readonly #group: string | undefined;
  #adopted: StagedFile[] = [];
  #folder: string | undefined;
  #stored: Promise<StagedFile[]> | undefined;

  constructor(hdfs: WebHdfs, group?: string) {
    const signal = ownSignal(this.#stopping.signal, hdfs.signal);
    const background = new Background(MOST_BYTES_UNDER_WAY);
    this.#context = { hdfs: hdfs.withSignal(signal), pool: new BlockPool(), background };
    this.#group = group;
  }

  async create(path: string): Promise<NewFile> {
    this.#folder ??= stagingName(path, this.#group);
    this.#stored = undefined;
    const upload = new Upload(this.#context, path, `${this.#folder}/${this.#uploads.length}`);
    this.#uploads.push(upload);
    const location = this.#context.hdfs.locate(path);
    return { location, append: (bytes) => upload.append(bytes), close: () => upload.close() };
  }

  async versions(): Promise<Map<string, string>> {
    return new Map((await this.#storedFiles()).map(({ path, version }) => [path, version]));
  }

  async handOver(): Promise<StagedFile[]> {
    const files = await this.#storedFiles();
    this.#folder = undefined;
    return files;
  }

  adopt(files: StagedFile[]): void {
    this.#adopted = this.#adopted.concat(files);
    this.#stored = undefined;
  }

  async publish({ placeOf = (path) => path }: Publishing = {}): Promise<void> {
    const { hdfs } = this.#context;
    const stored = (await this.#storedFiles()).map((file) => ({ ...file, path: placeOf(file.path) }));
    // All that may fail for want of room or rights comes before the first file is replaced.
    const folders = new Set(stored.map(({ path }) => joinPaths(posix.dirname(path))));
    folders.delete("");
    await mapConcurrently(folders, (folder) => createFolder(hdfs, folder));
    await mapConcurrently(stored, async (file) => {
      if (await move(hdfs, file, true)) return;
      throw new LakeproofError(
        `Cannot replace ${hdfs.locate(file.path)} through this gateway. Remove it, or give the NameNode's own address.`,
      );
    });
  }

  /** Publishes its one file, unless the name is taken. */
  async publishExclusive(): Promise<boolean> {
    return move(this.#context.hdfs, (await this.#storedFiles())[0]!, false);
  }

  async discard(): Promise<void> {
    this.#stopping.abort();
    await this.#context.background.settle();
    const folder = this.#folder;
    this.#folder = undefined;
    if (folder === undefined) return;
    const hdfs = this.#context.hdfs.withSignal(AbortSignal.timeout(CLEAN_UP_MILLISECONDS));
    // A later run removes what is left, and the failure that matters is the one that led here.
    await remove(hdfs, folder, true).catch(() => {});
  }

  #storedFiles(): Promise<StagedFile[]> {
    this.#stored ??= this.#checkFiles();
    return this.#stored;
  }

  /** A DataNode closes a file as if it were whole when the connection is cut, so its length is the proof. */
  async #checkFiles(): Promise<StagedFile[]> {
    const { hdfs, background } = this.#context;
    await background.finish();
    const files = [...this.#uploads, ...this.#adopted];
    const folders = new Set(files.map(({ temporary }) => posix.dirname(temporary)));
    const entries = (await mapConcurrently(folders, (folder) => list(hdfs, folder))).flat();
    const byTemporary = new Map(entries.map((entry) => [entry.path, entry]));
    return files.map((file) => {
      const { path, temporary } = file;
      const entry = byTemporary.get(temporary);
      const isWhole = file instanceof Upload ? entry?.size === file.size : entry?.version === file.version;
      if (!entry || !isWhole) throw vanishedError(hdfs.locate(path));
      return { path, temporary, version: entry.version };
    });
  }
}
