import { posix } from "node:path";
import { ServiceError } from "../../base/error.ts";
import { folderOf, joinPaths } from "../address.ts";
import { mapConcurrently } from "../concurrency.ts";
import { receiveInto } from "../remote.ts";
import type { Entry } from "../storage.ts";
import { type Operation, unlessRefused, type WebHdfs } from "./client.ts";
import { Refusal } from "./exchange.ts";

export const MISSING = ["FileNotFoundException"];

/** Listing this many entries takes about as long as asking for one by name. */
const ENTRIES_PER_PATH = 20;

export interface FileStatus {
  pathSuffix: string;
  type: "FILE" | "DIRECTORY" | "SYMLINK";
  length: number;
  modificationTime: number;
  owner: string;
  group: string;
  /** In octal. */
  permission: string;
  aclBit?: boolean;
  encBit?: boolean;
  ecPolicy?: string;
  storagePolicy?: number;
  snapshotEnabled?: boolean;
}

interface Page {
  partialListing: { FileStatuses: { FileStatus: FileStatus[] } };
  remainingEntries: number;
}

/** A rename keeps the version. */
export function entryOf(path: string, { type, length, modificationTime }: FileStatus): Entry {
  const version = `${length}-${modificationTime}`;
  return { path, isFolder: type === "DIRECTORY", size: length, version, modified: modificationTime };
}

export function operationOn(
  hdfs: WebHdfs,
  verb: string,
  path: string,
  parameters: Operation["parameters"],
): Operation {
  return { method: "GET", path, parameters, action: `${verb} ${hdfs.locate(path)}` };
}

export function statusOf(hdfs: WebHdfs, path: string): Promise<FileStatus | undefined> {
  return unlessRefused(
    MISSING,
    hdfs.call<FileStatus>(operationOn(hdfs, "use", path, { op: "GETFILESTATUS" }), "FileStatus"),
  );
}

export async function stat(hdfs: WebHdfs, path: string): Promise<Entry | undefined> {
  const status = await statusOf(hdfs, path);
  return status && entryOf(path, status);
}

type Found = [path: string, status: FileStatus];

/** A folder's entries a page at a time, each with the number of those that are still to come. */
export async function* listPages(hdfs: WebHdfs, folder: string) {
  let position: Record<string, string> = {};
  for (;;) {
    const operation = operationOn(hdfs, "list", folder, { op: "LISTSTATUS_BATCH", ...position });
    const page = await unlessRefused(MISSING, hdfs.call<Page>(operation, "DirectoryListing"));
    if (!page) return;
    // A file lists itself, with no name.
    const statuses = page.partialListing.FileStatuses.FileStatus.filter(
      ({ pathSuffix }) => pathSuffix !== "",
    );
    const last = statuses.at(-1)?.pathSuffix;
    if (last !== undefined && last === position.startafter) {
      throw new ServiceError(`Cannot ${operation.action}: the server sends the same page again and again.`);
    }
    const found = statuses.map((status): Found => [joinPaths(folder, status.pathSuffix), status]);
    yield { found, remaining: page.remainingEntries };
    if (page.remainingEntries === 0 || last === undefined) return;
    // A NameNode takes only the first spelling, and HttpFS only the second.
    position = { startafter: last, startAfter: last };
  }
}

export async function list(hdfs: WebHdfs, folder: string): Promise<Found[]> {
  const pages: Found[][] = [];
  for await (const { found } of listPages(hdfs, folder)) pages.push(found);
  return pages.flat();
}

async function findEach(hdfs: WebHdfs, paths: string[]): Promise<Found[]> {
  const statuses = await mapConcurrently(paths, (path) => statusOf(hdfs, path));
  return statuses.flatMap((status, index): Found[] => (status ? [[paths[index]!, status]] : []));
}

async function findWithin(hdfs: WebHdfs, folder: string, paths: Set<string>): Promise<Found[]> {
  if (paths.size === 1) return findEach(hdfs, [...paths]);
  const all: Found[] = [];
  for await (const { found, remaining } of listPages(hdfs, folder)) {
    if (remaining > paths.size * ENTRIES_PER_PATH) return findEach(hdfs, [...paths]);
    all.push(...found.filter(([path]) => paths.has(path)));
  }
  return all;
}

/** The status of each path that exists, found with far fewer requests than there are paths. */
export async function statusesOf(hdfs: WebHdfs, paths: string[]): Promise<Map<string, FileStatus>> {
  const groups = new Map<string, Set<string>>();
  for (const path of paths) {
    const folder = folderOf(path);
    groups.set(folder, (groups.get(folder) ?? new Set<string>()).add(path));
  }
  // Folders that are not there, as those of a new table's partitions, are found out together.
  const inner = [...groups.keys()].filter((folder) => folder !== "");
  const present = groups.size > 1 ? (await statusesOf(hdfs, inner)).keys() : inner;
  const folders = [...present, ...(groups.has("") ? [""] : [])];
  const found = await mapConcurrently(folders, (folder) => findWithin(hdfs, folder, groups.get(folder)!));
  return new Map(found.flat());
}

/** One attempt. Gives how many bytes there were, which is fewer only at the end of the file. */
export function readInto(hdfs: WebHdfs, path: string, offset: number, target: Uint8Array): Promise<number> {
  const operation = operationOn(hdfs, "read", path, {
    op: "OPEN",
    offset: `${offset}`,
    length: `${target.length}`,
  });
  return hdfs.transfer(operation, (response) => receiveInto(response, target));
}

export async function remove(hdfs: WebHdfs, path: string, recursive = false): Promise<void> {
  const operation = operationOn(hdfs, "remove", path, { op: "DELETE", recursive: `${recursive}` });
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
    // The folder is not empty, or this user may not remove it.
    if (!(error instanceof Refusal)) throw error;
  }
}

/** The folders that lead to it are made with the same `permission`. */
export async function createFolder(hdfs: WebHdfs, folder: string, permission?: string): Promise<void> {
  const operation = operationOn(hdfs, "create", folder, { op: "MKDIRS", ...(permission && { permission }) });
  await hdfs.call({ ...operation, method: "PUT" }, "boolean");
}
