import { badInput } from "../../base/error.ts";
import type { Action, AddFile, Metadata, Protocol, RemoveFile } from "./actions.ts";
import type { LogReading } from "./checkpoint.ts";
import { canonicalPath, locate } from "./locations.ts";
import { readJsonActions } from "./log-files.ts";
import type { LogSegment } from "./log-segment.ts";

// "Action Reconciliation" in PROTOCOL.md.

export interface Snapshot {
  protocol?: Protocol;
  metadata?: Metadata;
  /** By canonical path, oldest first. */
  files: Map<string, AddFile>;
}

function vectorIdOf({ deletionVector: vector }: RemoveFile): string | undefined {
  return vector ? `${vector.storageType}${vector.pathOrInlineDv}@${vector.offset ?? ""}` : undefined;
}

/** A checkpoint keeps no order. Rows read best, and are verified fastest, in that in which they were written. */
function byAge({ add: first }: Action, { add: second }: Action): number {
  const firstTime = first?.modificationTime ?? 0n;
  const secondTime = second?.modificationTime ?? 0n;
  return firstTime < secondTime ? -1 : Number(firstTime > secondTime);
}

export async function replayLog(reading: LogReading, { checkpoint, commits }: LogSegment): Promise<Snapshot> {
  const { storage, signal } = reading;
  const snapshot: Snapshot = { files: new Map() };
  const { files } = snapshot;
  // A delete adds the file with its new vector and removes it with the old one, in either order.
  const displaced = new Map<string, string>();

  function addFile(file: AddFile): void {
    const path = canonicalPath(storage, file.path);
    const live = files.get(path);
    if (live) {
      displaced.set(`${vectorIdOf(live)} ${path}`, path);
      displaced.delete(`${vectorIdOf(file)} ${path}`);
    }
    files.set(path, file);
  }

  function removeFile(file: RemoveFile): void {
    const path = canonicalPath(storage, file.path);
    const live = files.get(path);
    if (live && vectorIdOf(live) === vectorIdOf(file)) files.delete(path);
    else displaced.delete(`${vectorIdOf(file)} ${path}`);
  }

  function apply({ protocol, metaData, add, remove }: Action): void {
    if (protocol) snapshot.protocol = protocol;
    if (metaData) snapshot.metadata = metaData;
    if (add) addFile(add);
    if (remove) removeFile(remove);
  }

  if (checkpoint.length > 0) {
    const { readCheckpoint } = await import("./checkpoint.ts");
    (await readCheckpoint(reading, checkpoint)).sort(byAge).forEach(apply);
  }
  for await (const [, actions] of readJsonActions(storage, commits, signal)) actions.forEach(apply);
  for (const path of displaced.values()) {
    const file = locate(storage, path);
    throw badInput(
      `The Delta log is damaged: it adds ${file} with another deletion vector, but never removes it with the one before. Engines would read its rows twice.`,
      { file },
    );
  }
  return snapshot;
}
