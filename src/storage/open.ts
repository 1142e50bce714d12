import { existsSync } from "node:fs";
import { badOption } from "../base/error.ts";
import {
  HDFS_SCHEMES,
  localPathOf,
  parseAddress,
  type RemoteAddress,
  S3_SCHEMES,
  unknownScheme,
} from "./address.ts";
import { DiskStorage } from "./disk.ts";
import { openDiskInput } from "./disk-input.ts";
import type { OpenInput } from "./input-file.ts";
import { liesWithin } from "./local-paths.ts";
import type { ReadRange, RemoteStorage, Storage } from "./storage.ts";

export { localPathOf } from "./address.ts";

async function openRemote(root: RemoteAddress, signal?: AbortSignal): Promise<RemoteStorage> {
  if (S3_SCHEMES.includes(root.scheme)) return (await import("./s3/storage.ts")).openS3(root, signal);
  if (HDFS_SCHEMES.includes(root.scheme)) return (await import("./hdfs/storage.ts")).openHdfs(root, signal);
  throw unknownScheme(root.scheme);
}

/** The storage whose root is `place`. The signal ends its requests, but for those that clean up. */
export async function openStorage(place: string, signal?: AbortSignal): Promise<Storage> {
  if (place === "") throw badOption("The path is empty. Give a folder, such as output or .");
  const path = localPathOf(place);
  return path === undefined ? openRemote(parseAddress(place), signal) : new DiskStorage(path, signal);
}

export interface InputOptions {
  /** From a listing. It saves a remote file a round trip. */
  byteLength?: number;
  /** From a listing. A file that no longer has it is refused. */
  version?: string;
  /** A shared counter of the bytes that are read from the disk or the network. */
  meter?: BigInt64Array;
}

/** Opens a file that a storage has located. `name` is the file as messages name it. */
export async function openInput(
  location: string,
  name: string,
  options: InputOptions = {},
): Promise<OpenInput> {
  const { byteLength, version, meter } = options;
  const count = (bytes: number) => void (meter && Atomics.add(meter, 0, BigInt(bytes)));
  const path = localPathOf(location);
  if (path !== undefined) return openDiskInput(path, name, count, version);
  const { RemoteInput } = await import("./remote-input.ts");
  const closing = new AbortController();
  const storage = await openRemote(parseAddress(location), closing.signal);
  const size = byteLength ?? (await storage.sizeOfRoot());
  const readRange = storage.rangesOfRoot(size, version);
  const readAndCount: ReadRange = (offset, target) =>
    readRange(offset, target).then(() => count(target.length));
  return new RemoteInput(name, size, readAndCount, closing);
}

/** Whether one remote place is another or lies below it, by any scheme or NameNode. */
async function liesWithinRemote(place: string, outer: string): Promise<boolean> {
  const [inside, around] = [parseAddress(place), parseAddress(outer)];
  const kinds = [S3_SCHEMES, HDFS_SCHEMES];
  if (!kinds.some((schemes) => schemes.includes(inside.scheme) && schemes.includes(around.scheme)))
    return false;
  if (around.path !== "" && !`${inside.path}/`.startsWith(`${around.path}/`)) return false;
  if (S3_SCHEMES.includes(inside.scheme)) return inside.authority === around.authority;
  // One cluster goes by many names, but two hardly have the same path with the same time of change.
  const versions = [inside, around].map(async (address) => {
    return (await (await openRemote({ ...address, path: around.path })).stat(""))?.version;
  });
  return new Set(await Promise.all(versions)).size === 1;
}

/** Whether a place, which need not exist, is one of these files or folders or lies below one. */
export async function liesWithinAny(place: string, others: string[]): Promise<boolean> {
  const path = localPathOf(place);
  if (path !== undefined)
    return liesWithin(path, others.flatMap((other) => localPathOf(other) ?? []).filter(existsSync));
  for (const other of others) {
    if (localPathOf(other) === undefined && (await liesWithinRemote(place, other))) return true;
  }
  return false;
}
