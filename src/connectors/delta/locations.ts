import { badInput } from "../../base/error.ts";
import { localPathOf } from "../../storage/address.ts";
import type { Storage } from "../../storage/storage.ts";

const ABSOLUTE = /^([a-z][a-z\d+.-]*:)?\//i;
const SCHEME_AND_AUTHORITY = /^[^/]+:\/\/[^/]*/;

/** The log's paths are URIs, so a folder `a=x%2Fy` stands there as `a=x%252Fy`. */
export function decodePath(uri: string): string {
  try {
    return uri.includes("%") ? decodeURIComponent(uri) : uri;
  } catch {
    throw badInput(`The Delta log is damaged: the path ${JSON.stringify(uri)} is not a URI.`);
  }
}

function normalize(location: string): string {
  return localPathOf(location) ?? location.replace(/^s3[an]:/, "s3:");
}

/** A file's path below the table's folder, or else its own address. Two spellings of one file give the same. */
export function canonicalPath(storage: Storage, uri: string): string {
  if (!ABSOLUTE.test(uri)) return decodePath(uri);
  const root = normalize(storage.address("")).replace(/\/?$/, "/");
  // A path without a scheme lies on the table's own file system.
  const fileSystem = uri.startsWith("/") ? (SCHEME_AND_AUTHORITY.exec(root)?.[0] ?? "") : "";
  const path = fileSystem + normalize(decodePath(uri));
  return path.startsWith(root) ? path.slice(root.length) : path;
}

/** Where the file of a canonical path is opened. A shallow clone names the files of another table. */
export function locate(storage: Storage, path: string): string {
  return ABSOLUTE.test(path) ? path : storage.locate(path);
}
