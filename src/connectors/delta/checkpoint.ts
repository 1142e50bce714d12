import { posix } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { rowsOf } from "../../batch/plain/rows.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { FileReader } from "../../formats/reader.ts";
import { openingAhead } from "../../scan/open-ahead.ts";
import { withFile } from "../../scan/open-file.ts";
import type { Field } from "../../schema/types.ts";
import type { Storage } from "../../storage/storage.ts";
import type { Action } from "./actions.ts";
import { decodePath } from "./locations.ts";
import { type LogFile, readJsonActions } from "./log-files.ts";
import { LOG_FOLDER } from "./recognise.ts";

const SIDECAR_FOLDER = `${LOG_FOLDER}/_sidecars`;

/** By a field's name: all of it, or these of its own fields. */
interface Wanted {
  [name: string]: boolean | Wanted;
}

export interface LogReading {
  storage: Storage;
  workspace: Workspace;
  /** Whether the files' statistics are wanted. They are most of a checkpoint. */
  needsStatistics: boolean;
  signal?: AbortSignal;
}

/** A checkpoint's `remove` actions are tombstones for VACUUM, and mean nothing to a reader. */
function wantedActions(stats: boolean): Wanted {
  const file = {
    path: true,
    partitionValues: true,
    size: true,
    modificationTime: true,
    deletionVector: true,
  };
  return {
    protocol: true,
    metaData: { format: { provider: true }, schemaString: true, partitionColumns: true, configuration: true },
    add: { ...file, stats, stats_parsed: stats },
    sidecar: { path: true, sizeInBytes: true },
  };
}

function project(fields: Field[], wanted: Wanted | true): Field[] {
  return fields.flatMap((field): Field[] => {
    const inner = wanted === true ? !field.obstacle : Object.hasOwn(wanted, field.name) && wanted[field.name];
    if (!inner) return [];
    if (field.type.kind !== "struct") return [field];
    const kept = project(field.type.fields, inner);
    return kept.length > 0 ? [{ ...field, type: { kind: "struct", fields: kept } }] : [];
  });
}

/** A row has a `Map` where a line of JSON has an object. */
function asInJson(row: Action): Action {
  const { metaData } = row;
  if (metaData?.configuration instanceof Map)
    metaData.configuration = Object.fromEntries(metaData.configuration);
  return row;
}

async function readRows(reader: FileReader, reading: LogReading, actions: Action[]): Promise<void> {
  const { workspace, needsStatistics, signal } = reading;
  const fields = project(reader.fields, wantedActions(needsStatistics));
  const mark = workspace.scratch.mark();
  for (const split of reader.splits.keys()) {
    for await (const { rowCount, columns } of reader.read(split, fields)) {
      for (const row of rowsOf(workspace, fields, columns, rowCount)) actions.push(asInJson(row));
      workspace.scratch.release(mark);
      await nextTurn();
      if (signal?.aborted) return;
    }
  }
}

async function readParquetActions(reading: LogReading, files: LogFile[], actions: Action[]): Promise<void> {
  const stored = files.map(({ path, size }) => {
    const location = reading.storage.locate(path);
    return { path: location, name: location, byteLength: size, format: "parquet" as const };
  });
  for (const file of openingAhead(stored)) {
    await withFile(reading.workspace, file, {}, ({ reader }) => readRows(reader, reading, actions));
    reading.signal?.throwIfAborted();
  }
}

/** The actions of a checkpoint of any kind, and of its sidecars. */
export async function readCheckpoint(reading: LogReading, parts: LogFile[]): Promise<Action[]> {
  let actions: Action[] = [];
  if (parts[0]!.path.endsWith(".json")) {
    for await (const [, lines] of readJsonActions(reading.storage, parts, reading.signal)) actions = lines;
  } else await readParquetActions(reading, parts, actions);
  const sidecars = actions.flatMap(({ sidecar }) => sidecar ?? []);
  // Sidecars always lie in the table's own folder, even where a path says where that once was.
  const files = sidecars.map(({ path, sizeInBytes }) => ({
    path: `${SIDECAR_FOLDER}/${posix.basename(decodePath(path))}`,
    size: Number(sizeInBytes),
  }));
  await readParquetActions(reading, files, actions);
  return actions;
}
