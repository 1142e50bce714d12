import { posix } from "node:path";
import { LakeproofError } from "../../schema/error.ts";
import { joinPaths } from "../address.ts";
import { receiveInto } from "../remote.ts";
import type { Entry, StagedFile } from "../storage.ts";
import { type Operation, unlessRefused, type WebHdfs } from "./client.ts";
import { Refusal } from "./exchange.ts";

export const MISSING = ["FileNotFoundException"];

const TRAITS = [
  "owner",
  "group",
  "permission",
  "aclBit",
  "encBit",
  "ecPolicy",
  "storagePolicy",
  "snapshotEnabled",
] as const;

interface FileStatus extends Partial<Record<(typeof TRAITS)[number], unknown>> {
  pathSuffix: string;
  type: "FILE" | "DIRECTORY" | "SYMLINK";
  length: number;
  modificationTime: number;
}

interface Page {
  partialListing: { FileStatuses: { FileStatus: FileStatus[] } };
  remainingEntries: number;
}

/** A rename keeps the version. */
function entryOf(path: string, status: FileStatus): Entry {
  const { type, length, modificationTime } = status;
  const version = `${length}-${modificationTime}`;
  const entry = { path, isFolder: type === "DIRECTORY", size: length, version, modified: modificationTime };
  return entry.isFolder ? { ...entry, traits: TRAITS.map((name) => status[name]).join("/") } : entry;
}

function asking(hdfs: WebHdfs, verb: string, path: string, parameters: Operation["parameters"]): Operation {
  return { method: "GET", path, parameters, action: `${verb} ${hdfs.locate(path)}` };
}

export async function stat(hdfs: WebHdfs, path: string): Promise<Entry | undefined> {
  const request = hdfs.call<FileStatus>(asking(hdfs, "use", path, { op: "GETFILESTATUS" }), "FileStatus");
  const status = await unlessRefused(MISSING, request);
  return status && entryOf(path, status);
}

/** A folder's entries a page at a time, each with the number of those that are still to come. */
export async function* listPages(hdfs: WebHdfs, folder: string) {
  let position: { startafter?: string } = {};
  for (;;) {
    const operation = asking(hdfs, "list", folder, { op: "LISTSTATUS_BATCH", ...position });
    const page = await unlessRefused(MISSING, hdfs.call<Page>(operation, "DirectoryListing"));
    if (!page) return;
    // A file lists itself, with no name.
    const statuses = page.partialListing.FileStatuses.FileStatus.filter(
      ({ pathSuffix }) => pathSuffix !== "",
    );
    const last = statuses.at(-1)?.pathSuffix;
    if (last !== undefined && last === position.startafter) {
      throw new LakeproofError(`Cannot ${operation.action}: the server sends the same page again and again.`);
    }
    const entries = statuses.map((status) => entryOf(joinPaths(folder, status.pathSuffix), status));
    yield { entries, remaining: page.remainingEntries };
    if (page.remainingEntries === 0 || last === undefined) return;
    // The documentation has `startAfter`, which Hadoop 3.5 ignores. Java's client sends this.
    position = { startafter: last };
  }
}

export async function list(hdfs: WebHdfs, folder: string): Promise<Entry[]> {
  const pages: Entry[][] = [];
  for await (const { entries } of listPages(hdfs, folder)) pages.push(entries);
  return pages.flat();
}

/** One attempt. Gives how many bytes there were, which is fewer only at the end of the file. */
export function readInto(hdfs: WebHdfs, path: string, offset: number, target: Uint8Array): Promise<number> {
  const operation = asking(hdfs, "read", path, {
    op: "OPEN",
    offset: `${offset}`,
    length: `${target.length}`,
  });
  return hdfs.transfer(operation, (response) => receiveInto(response, target));
}

export async function remove(hdfs: WebHdfs, path: string, recursive = false): Promise<void> {
  const operation = asking(hdfs, "remove", path, { op: "DELETE", recursive: `${recursive}` });
  await hdfs.call({ ...operation, method: "DELETE" }, "boolean");
}

/** Also removes the folders that this leaves empty. */
export async function removeAndPrune(hdfs: WebHdfs, path: string, recursive: boolean): Promise<void> {
  await remove(hdfs, path, recursive);
  try {
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      await remove(hdfs, folder);
    }
  } catch (error) {
    // It holds something else, or is not ours to remove.
    if (!(error instanceof Refusal)) throw error;
  }
}

export async function createFolder(hdfs: WebHdfs, folder: string): Promise<void> {
  await hdfs.call({ ...asking(hdfs, "create", folder, { op: "MKDIRS" }), method: "PUT" }, "boolean");
}

/** Renames at one stroke. Without `overwrite`, it gives false if the name is taken. */
export async function move(
  hdfs: WebHdfs,
  { path, temporary, version }: StagedFile,
  overwrite: boolean,
): Promise<boolean> {
  const action = `write ${hdfs.locate(path)}`;
  const parameters = {
    op: "RENAME",
    destination: hdfs.absolute(path),
    renameoptions: overwrite ? "OVERWRITE" : "NONE",
  };
  const operation: Operation = { method: "PUT", path: temporary, parameters, action };
  const rename = async () =>
    (await unlessRefused(["FileAlreadyExistsException"], hdfs.call<boolean>(operation))) ?? false;
  const isMoved = await unlessRefused(MISSING, rename());
  if (isMoved !== undefined) return isMoved;
  if (await stat(hdfs, temporary)) {
    // It is the folder that is missing. Another shard may have removed it, with the last stale file in it.
    await createFolder(hdfs, joinPaths(posix.dirname(path)));
    return rename();
  }
  // An earlier try may have moved it, and lost the answer.
  if ((await stat(hdfs, path))?.version === version) return true;
  throw vanishedError(hdfs.locate(path));
}

export function vanishedError(location: string): LakeproofError {
  return new LakeproofError(
    `Cannot write ${location}: its temporary file was removed or changed, perhaps by another run that wrote the same file. Try again.`,
  );
}
