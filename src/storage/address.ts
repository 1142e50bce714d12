import { basename, dirname, posix } from "node:path";
import { badOption } from "../base/error.ts";

// As in Hadoop and the AWS command line, a path's characters stand for themselves: `%` escapes nothing.

const REMOTE = /^(?<scheme>[a-z][a-z\d+.-]+):\/\/(?<authority>[^/]*)(?<path>.*)$/is;
const FILE_SCHEME = /^file:(\/\/(localhost)?(?=\/)|(?=\/[^/]))(\/(?=[a-z]:\/))?/i;
/** A secret key may hold a slash, so `key:secret@` need not end before the first one. */
const USER_PART = /^[^/]*@|^[^/:[]+:(?!\d*(\/|$))[^@]*@/;
const SETTINGS_QUERY = /\?(.*&)?(delegation|user\.name|doas|op|x-amz-[\w-]+|awsaccesskeyid)=/i;

export const S3_SCHEMES = ["s3", "s3a", "s3n"];
export const HDFS_SCHEMES = ["hdfs", "webhdfs", "swebhdfs"];

export interface RemoteAddress {
  /** In lower case. */
  scheme: string;
  /** A bucket, a name service, or a host and port. */
  authority: string;
  /** With no slash at either end. */
  path: string;
}

/** The local path that a place names, or undefined for an address elsewhere. */
export function localPathOf(place: string): string | undefined {
  const path = place.replace(FILE_SCHEME, "");
  return REMOTE.test(path) ? undefined : path;
}

export function unknownScheme(scheme: string): Error {
  return badOption(
    `${scheme}:// addresses are not supported here. Give a local path, or an s3://, hdfs://, webhdfs:// or swebhdfs:// address.`,
  );
}

/** For a place that is not local. An address that may hold a secret is refused without being repeated. */
export function parseAddress(place: string): RemoteAddress {
  const { scheme = "", authority = "", path = "" } = REMOTE.exec(place)?.groups ?? {};
  if (USER_PART.test(authority + path) || SETTINGS_QUERY.test(place)) {
    // Azure's addresses have an @ of their own, and taking a password out of MySQL's would not help.
    if (![...S3_SCHEMES, ...HDFS_SCHEMES].includes(scheme.toLowerCase())) throw unknownScheme(scheme);
    throw badOption(
      `The ${scheme}:// address holds credentials or a query. Give only the host and the path, and put the rest in ` +
        "the environment: the usual AWS_ variables for S3; HADOOP_USER_NAME or LAKEPROOF_HDFS_TOKEN for HDFS.",
    );
  }
  const segments = path.split("/").filter((segment) => segment !== "" && segment !== ".");
  if (segments.includes("..")) throw badOption(`${place} holds "..". Give the path without it.`);
  return { scheme: scheme.toLowerCase(), authority, path: segments.join("/") };
}

export function joinPaths(...paths: string[]): string {
  return paths.filter((path) => path !== "" && path !== ".").join("/");
}

/** The folder that a path lies in. The root is "". */
export function folderOf(path: string): string {
  return joinPaths(posix.dirname(path));
}

export function formatAddress({ scheme, authority, path }: RemoteAddress): string {
  return `${scheme}://${authority}/${path}`;
}

/** The address of a path below `root`. */
export function addressBelow(root: RemoteAddress, path: string): RemoteAddress {
  if (path.split("/").includes("..")) {
    throw badOption(`The path ${path} leads out of ${formatAddress(root)}.`);
  }
  return { ...root, path: joinPaths(root.path, path) };
}

/** The folder that a file lies in, and its name there. */
export function splitPlace(place: string): { folder: string; name: string } {
  const local = localPathOf(place);
  if (local !== undefined) return { folder: dirname(local), name: basename(local) };
  const address = parseAddress(place);
  if (address.path === "") throw badOption(`${place} names no file. Add the file's name.`);
  const folder = formatAddress({ ...address, path: folderOf(address.path) });
  return { folder, name: posix.basename(address.path) };
}
