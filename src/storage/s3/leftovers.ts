import { posix } from "node:path";
import { mapConcurrently } from "../concurrency.ts";
import { digestOf, leftoverTest } from "../remote-staging.ts";
import { STAGING_PREFIX } from "../staging-folder.ts";
import type { Entry } from "../storage.ts";
import type { Bucket } from "./client.ts";
import { unlessStatus } from "./errors.ts";
import { listAll, removeObject } from "./objects.ts";

// An unfinished upload does not say who began it. So each is preceded by an empty object in its run's hidden folder,
// whose name is the digest of the upload's path.

interface OpenUpload {
  path: string;
  id: string;
}

export function markerOf(folder: string, path: string): string {
  return `${folder}/${digestOf(path)}`;
}

export async function abortUpload(bucket: Bucket, { path, id }: OpenUpload): Promise<void> {
  await bucket.send("abort the upload of", path, (client, object, options) =>
    unlessStatus(404, client.abortMultipartUpload({ ...object, UploadId: id }, options)),
  );
}

async function listUploads(bucket: Bucket): Promise<OpenUpload[]> {
  const Prefix = bucket.prefixOf("");
  const uploads: OpenUpload[] = [];
  let position = {};
  for (;;) {
    // Where listing them is not allowed, they are left to the bucket's lifecycle rule.
    const page = await bucket.send("list the uploads in", "", (client, { Bucket }, options) =>
      unlessStatus(403, client.listMultipartUploads({ Bucket, Prefix, ...position }, options)),
    );
    for (const { Key = "", UploadId = "" } of page?.Uploads ?? []) {
      uploads.push({ path: Key.slice(Prefix.length), id: UploadId });
    }
    if (!page?.IsTruncated) return uploads;
    position = { KeyMarker: page.NextKeyMarker, UploadIdMarker: page.NextUploadIdMarker };
  }
}

async function listMarkers(bucket: Bucket): Promise<Entry[]> {
  return (await listAll(bucket, STAGING_PREFIX)).filter(({ isFolder }) => !isFolder);
}

/** The markers of the runs that are over. */
function leftoversAmong(markers: Entry[], published: string[], group?: string): Entry[] {
  const lastChanges = new Map<string, number>();
  for (const { path, modified } of markers) {
    const folder = posix.dirname(path);
    lastChanges.set(folder, Math.max(lastChanges.get(folder) ?? 0, modified));
  }
  const isLeftover = leftoverTest(published, group);
  const folders = new Set([...lastChanges].filter((run) => isLeftover(...run)).map(([folder]) => folder));
  return markers.filter(({ path }) => folders.has(posix.dirname(path)));
}

/** Aborts the uploads that these markers stand for, and removes them. A path that another run has marked is left to that run. */
export async function clearMarkers(bucket: Bucket, markers: string[]): Promise<void> {
  if (markers.length === 0) return;
  // In this order, every upload that is seen has its marker seen too.
  const uploads = await listUploads(bucket);
  const known = new Set(markers);
  const others = (await listMarkers(bucket)).filter(({ path }) => !known.has(path));
  const inUse = new Set(others.map(({ path }) => posix.basename(path)));
  const cleared = markers.filter((marker) => !inUse.has(posix.basename(marker)));
  const digests = new Set(cleared.map((marker) => posix.basename(marker)));
  const abandoned = uploads.filter(({ path }) => digests.has(digestOf(path)));
  await mapConcurrently(abandoned, (upload) => abortUpload(bucket, upload));
  await mapConcurrently(cleared, (marker) => removeObject(bucket, marker));
}

export async function clearLeftovers(bucket: Bucket, published: string[], group?: string): Promise<void> {
  const leftovers = leftoversAmong(await listMarkers(bucket), published, group);
  await clearMarkers(
    bucket,
    leftovers.map(({ path }) => path),
  );
}
