import { posix } from "node:path";
import { badOption, type LakeproofError, unsupported } from "../../base/error.ts";
import { folderOf, joinPaths } from "../../storage/address.ts";
import { mapConcurrently } from "../../storage/concurrency.ts";
import { openStorage } from "../../storage/open.ts";
import { type Entry, isFolderAt, type Storage } from "../../storage/storage.ts";
import { parentOf, unlessDenied } from "../../storage/surroundings.ts";
import { METADATA_FOLDER, marksTable } from "./iceberg-markers.ts";

// A table's folder also holds deleted rows, old versions and writes that were never committed. Only its log tells
// which files count, so it is never read as plain files.

interface TableFormat {
  title: string;
  /** Matches the end of the path of a file or folder that only such a table has. A folder's ends in a slash. */
  marker: RegExp;
  /** Whether a connector reads the folder in which the marker lies. */
  hasConnector?: boolean;
}

const DELTA_LOG_FOLDER = "_delta_log";
const DELTA_TITLE = "a Delta Lake table";
/** The root, which has no name, or a hidden folder that is no partition. */
const OUTSIDE_DELTA_DATA = /^([._][^=]*)?$/;

const TABLE_FORMATS: TableFormat[] = [
  // PROTOCOL.md of Delta Lake.
  { title: DELTA_TITLE, marker: /\/_delta_log\/$/, hasConnector: true },
  // HoodieTableMetaClient and HoodiePartitionMetadata.
  {
    title: "a Hudi table",
    marker: /\/\.hoodie(\/|_partition_metadata(\.\w+)?)$/,
  },
  // AcidUtils pads a write's id to seven digits. A longer number may be a date, so then the files must fit too.
  {
    title: "a Hive ACID table",
    marker:
      /\/((base|(delete_)?delta_\d{7})_\d{7}(_v?\d+)*\/|(base|(delete_)?delta)(_v?\d+)+\/(bucket_\d+(_\d+)?|\d{6}_\d+|_orc_acid_version))$/,
  },
  // SchemaManager, SnapshotManager and DataFilePathFactory.
  {
    title: "a Paimon table",
    marker: /\/((schema|snapshot)\/\2-\d+|bucket-(\d+|postpone)\/data-[^/]*[\da-f-]{36}-\d+\.[\w.]+)$/,
  },
  // FileStreamSink.
  { title: "a Spark streaming sink", marker: /\/_spark_metadata\/$/ },
];

const PAIMON_SCHEMA_FOLDER = "schema";
const ICEBERG_DATA_FOLDER = "data";
/** The names that tables give their own folders: partitions, dates, random prefixes, buckets and data. */
const INNER_FOLDER = /=|^(\d[\d-]*|[a-z\d]{2}|bucket-\w+|data|_change_data)$/i;

interface FoundTable {
  title: string;
  /** The marker's place. */
  sign: string;
  /** The folder to give instead, if lakeproof reads such tables. */
  root?: string;
}

function tableMarkedBy(storage: Storage, { path, isFolder }: Entry): FoundTable | undefined {
  const address = storage.address(path) + (isFolder ? "/" : "");
  const format = TABLE_FORMATS.find(({ marker }) => marker.test(address));
  if (!format) return undefined;
  const root = format.hasConnector ? storage.locate(folderOf(path)) : undefined;
  return { title: format.title, sign: storage.locate(path), root };
}

function unreadable(
  { title, sign, root }: FoundTable,
  remedy = "Export its rows with an engine that reads it.",
) {
  if (root !== undefined)
    return badOption(
      `${sign} belongs to ${title}, which is not read as plain files. Give the table's own folder, ${root}.`,
    );
  return unsupported(
    `${sign} belongs to ${title}, which lakeproof does not read: as plain files it would give deleted, old or uncommitted rows. ${remedy}`,
  );
}

function icebergError(table: string): LakeproofError {
  return badOption(`${table} is an Iceberg table, which is not read as plain files. Give that folder.`);
}

/** Looks only at the name of what a listing has found, so it costs no request. */
export function refuseMarker(storage: Storage, entry: Entry): void {
  const table = tableMarkedBy(storage, entry);
  if (table) throw unreadable(table);
  const folder = posix.dirname(entry.path);
  if (posix.basename(folder) === METADATA_FOLDER && marksTable(entry.path)) {
    throw icebergError(storage.locate(joinPaths(posix.dirname(folder))));
  }
}

/** What lies directly in a folder, which takes one request for a thousand names. */
async function entriesAt(storage: Storage, folder = ""): Promise<Entry[]> {
  return (await unlessDenied(() => storage.list(folder))) ?? [];
}

function holdsFolder(entries: Entry[], name: string): boolean {
  return entries.some(({ path, isFolder }) => isFolder && posix.basename(path) === name);
}

/** The table whose root holds these entries. */
async function tableAmong(storage: Storage, entries: Entry[]): Promise<FoundTable | undefined> {
  const schemas = entries.find((entry) => holdsFolder([entry], PAIMON_SCHEMA_FOLDER));
  const all = schemas ? [...entries, ...(await entriesAt(storage, schemas.path))] : entries;
  return all.map((entry) => tableMarkedBy(storage, entry)).find(Boolean);
}

async function tableAt(storage: Storage, folder?: string): Promise<FoundTable | undefined> {
  return tableAmong(storage, await entriesAt(storage, folder));
}

/** Refuses the folder in which these entries lie directly, if it is a table's. */
export async function refuseTableRoot(storage: Storage, entries: Entry[]): Promise<void> {
  const table = await tableAmong(storage, entries);
  if (table) throw unreadable(table);
}

/** The folders that could be the root of a table of which `folder` is a part. Most folders have none. */
function* possibleRoots(folder: string): Generator<{ parent: string; name: string }> {
  for (let step = parentOf(folder); INNER_FOLDER.test(step.name); step = parentOf(step.parent)) yield step;
}

/**
 * The Delta table that a file or folder lies in. Its log may name files in folders of any name, and VACUUM deletes
 * those that it does not name, so as in Spark every folder above is looked at. Hidden folders are no part of its data.
 */
export async function deltaTableAround(place: string, signal?: AbortSignal): Promise<FoundTable | undefined> {
  const parents: string[] = [];
  for (let step = parentOf(place); !OUTSIDE_DELTA_DATA.test(step.name); step = parentOf(step.parent))
    parents.push(step.parent);
  const tables = await mapConcurrently(parents, async (root) => {
    const storage = await openStorage(root, signal);
    const isTable = await unlessDenied(() => isFolderAt(storage, DELTA_LOG_FOLDER));
    return isTable ? { title: DELTA_TITLE, sign: place, root } : undefined;
  });
  return tables.find(Boolean);
}

/** Refuses a partition of a table, where the markers lie above the folder that is listed. */
export async function refuseTableAround(folder: string, signal?: AbortSignal): Promise<void> {
  for (const { parent, name } of possibleRoots(folder)) {
    const storage = await openStorage(parent, signal);
    const entries = await entriesAt(storage);
    await refuseTableRoot(storage, entries);
    if (name !== ICEBERG_DATA_FOLDER || !holdsFolder(entries, METADATA_FOLDER)) continue;
    const metadata = await entriesAt(storage, METADATA_FOLDER);
    if (metadata.some(({ path }) => marksTable(path))) throw icebergError(parent);
  }
  const delta = await deltaTableAround(folder, signal);
  if (delta) throw unreadable(delta);
}

/** Paimon and XTable keep Iceberg metadata beside their own, and it may lag behind. */
export async function refuseIcebergMirror(folder: string, file: string, signal?: AbortSignal): Promise<void> {
  const table = await tableAt(await openStorage(folder, signal));
  if (!table) return;
  throw unreadable(table, `Its Iceberg metadata may lag behind. To read that all the same, give ${file}.`);
}

/** A table's engine would not see new files, and may delete them. `subfolders` are those that get files too. */
export async function refuseWritingIntoTable(
  folder: string,
  subfolders: string[],
  signal?: AbortSignal,
): Promise<void> {
  const storage = await openStorage(folder, signal);
  const entries = await entriesAt(storage);
  let table = await tableAmong(storage, entries);
  for (const name of subfolders) if (holdsFolder(entries, name)) table ??= await tableAt(storage, name);
  for (const { parent } of possibleRoots(folder)) table ??= await tableAt(await openStorage(parent, signal));
  table ??= await deltaTableAround(folder, signal);
  if (!table) return;
  throw unsupported(
    `${table.sign} belongs to ${table.title}, whose engine would not see files that lakeproof adds. Write elsewhere, and load them with that engine.`,
  );
}
