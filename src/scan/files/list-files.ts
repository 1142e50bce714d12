import { badOption, notFound } from "../../base/error.ts";
import { suggest } from "../../base/suggest.ts";
import { formatOfName } from "../../formats/readers.ts";
import { INPUT_FORMATS, isTextFormat } from "../../formats/registry.ts";
import { openStorage } from "../../storage/open.ts";
import { refuseSetAside, refuseUnfinished } from "../../storage/publish/unfinished.ts";
import { spoolStream } from "../../storage/spool.ts";
import type { Entry, Storage } from "../../storage/storage.ts";
import { sortByPath } from "../../storage/walk.ts";
import type { Note } from "../notes.ts";
import type { PlanOptions } from "../reading.ts";
import type { StoredFile } from "../scan.ts";
import { isHidden, noteHidden, visiblePart } from "./hidden-files.ts";
import { refuseManifest } from "./stray-files.ts";
import { refuseMarker, refuseTableAround } from "./table-formats.ts";

export interface ListedFile extends StoredFile {
  /** The folders between the place that was asked for and the file. */
  folders: string[];
}

export interface Listing {
  /** At least one, in order of path. */
  files: ListedFile[];
  /** On the files that were left out. */
  notes: Note[];
  /** To be called once the files have been read. */
  release(): void;
}

/** Hive and Spark leave such files for tasks that had no rows. An empty `.parquet` file is a damaged one. */
function isPlaceholder({ path, size }: Entry): boolean {
  if (size > 0) return false;
  const format = formatOfName(path);
  return format === undefined || isTextFormat(format);
}

/** One listing finds the data, the hidden files and the markers of tables. */
async function listFolder(
  place: string,
  storage: Storage,
  signal?: AbortSignal,
): Promise<{ entries: Entry[]; notes: Note[] }> {
  const hidden = new Map<string, Entry>();
  const entries = await storage.listBelow("", (found) => {
    const entry = visiblePart(found);
    refuseMarker(storage, entry);
    if (!isHidden(entry)) return entry.isFolder || !isPlaceholder(entry);
    hidden.set(entry.path, entry);
    return false;
  });
  await refuseUnfinished(place, [...hidden.values()], signal);
  return { entries, notes: await noteHidden(storage, sortByPath([...hidden.values()])) };
}

async function filesAt(place: string, signal?: AbortSignal): Promise<Omit<Listing, "release">> {
  const storage = await openStorage(place, signal);
  const root = await storage.stat("");
  if (!root) {
    await refuseSetAside(place, signal);
    const advice = place.includes("*") ? "Globs are not expanded: give the folder." : "Check the path.";
    throw notFound(`There is no file or folder ${place}. ${advice}`);
  }
  if (root.isFolder) await refuseTableAround(place, signal);
  const { entries, notes } = root.isFolder
    ? await listFolder(place, storage, signal)
    : { entries: [root], notes: [] };
  if (entries.length === 0) {
    throw notFound(
      `The folder ${place} holds no data files. Names that start with . or _ are skipped, so give such a file's own path.`,
    );
  }
  const files = entries.map((entry) => {
    const path = storage.locate(entry.path);
    const version = entry.targetVersion ?? entry.version;
    return { path, name: path, byteLength: entry.size, version, folders: entry.path.split("/").slice(0, -1) };
  });
  if (root.isFolder) await refuseManifest(files);
  return { files, notes };
}

/** The data files at a place: a file, a folder with all that lies below it, or `-` for standard input. */
export async function listFiles(
  place: string,
  { inputFormat, signal, spool: lent }: PlanOptions,
): Promise<Listing> {
  if (inputFormat !== undefined && !INPUT_FORMATS.includes(inputFormat)) {
    throw badOption(`lakeproof cannot read ${inputFormat}. ${suggest(inputFormat, INPUT_FORMATS)}`);
  }
  const spool = lent ?? (await spoolStream(place, signal));
  const { files, notes } = await filesAt(spool?.path ?? place, signal);
  for (const file of files) {
    file.format = inputFormat;
    if (spool) file.name = spool.name;
  }
  return { files, notes, release: () => (lent ? undefined : spool?.remove()) };
}
