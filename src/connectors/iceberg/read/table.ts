import { basename, dirname, join, resolve } from "node:path";
import { badInput, notFound } from "../../../base/error.ts";
import { option } from "../../../base/options.ts";
import { METADATA_FOLDER } from "../../../scan/files/iceberg-markers.ts";
import type { TableOptions } from "../../../scan/options.ts";
import type { TableState } from "../../../scan/scan.ts";
import { localPathOf, openStorage } from "../../../storage/open.ts";
import type { LoadedTable } from "../catalog/catalog.ts";
import { checkNotOvertaken, findCurrentMetadata, readMetadataFile } from "../catalog/metadata-files.ts";
import type { Snapshot, TableMetadata } from "../metadata.ts";
import { type Locations, locationsOf } from "./locations.ts";
import { TableSchemas } from "./schemas.ts";

const MOST_NAMED_SNAPSHOTS = 5;
const REMOTE_METADATA_FILE = new RegExp(`/${METADATA_FOLDER}/[^/]+$`);

/** A table at one snapshot. */
export interface OpenTable extends LoadedTable {
  locations: Locations;
  /** An empty table has none. */
  snapshot?: Snapshot;
  schemas: TableSchemas;
  state: TableState;
}

type OpenOptions = TableOptions & { signal?: AbortSignal };

/** The table's folder, unless the metadata file has been taken out of it. */
function folderAround(place: string): string | undefined {
  const path = localPathOf(place);
  if (path === undefined)
    return REMOTE_METADATA_FILE.test(place) ? place.replace(REMOTE_METADATA_FILE, "") : undefined;
  return basename(dirname(resolve(path))) === METADATA_FOLDER ? join(path, "..", "..") : undefined;
}

async function loadNamed(name: string, catalog: string, options: OpenOptions): Promise<LoadedTable> {
  const { openRestHome } = await import("../catalog/rest.ts");
  const table = await (await openRestHome(name.split("."), { ...options, catalog })).load();
  if (table) return table;
  throw notFound(`The catalog has no table ${name}. Check the name, and ${option("warehouse")}.`);
}

async function loadStored(place: string, signal?: AbortSignal): Promise<LoadedTable> {
  const storage = await openStorage(place, signal);
  const root = await storage.stat("");
  if (root && !root.isFolder) {
    const { metadata } = await readMetadataFile(storage, root);
    return { metadata, source: storage.locate(""), folder: folderAround(place) };
  }
  const file = await findCurrentMetadata(storage);
  if (file) {
    await checkNotOvertaken(storage, file);
    return { metadata: file.metadata, source: storage.locate(file.path), folder: place };
  }
  throw badInput(
    `${place} holds files of an Iceberg table, but no metadata file. If a catalog keeps the table, give ${option("catalog")} and its name.`,
  );
}

function snapshotNamed(metadata: TableMetadata, name: string): Snapshot {
  const { snapshots, refs } = metadata;
  const id = String(refs[name]?.["snapshot-id"] ?? name);
  const snapshot = snapshots.find((each) => String(each["snapshot-id"]) === id);
  if (snapshot) return snapshot;
  const latest = snapshots.slice(-MOST_NAMED_SNAPSHOTS).map((each) => each["snapshot-id"]);
  const choices = [...latest, ...Object.keys(refs).slice(0, MOST_NAMED_SNAPSHOTS)].join(", ");
  const remedy = choices ? `Give one such as ${choices}; lakeproof inspect lists them.` : "It is empty.";
  throw notFound(`The table has no snapshot, branch or tag ${name}. ${remedy}`);
}

function countSnapshots(
  { snapshots }: TableMetadata,
  last: Snapshot | undefined,
  isCounted: (operation?: string) => boolean,
): number | undefined {
  const unseen = new Map(snapshots.map((snapshot) => [snapshot["snapshot-id"], snapshot]));
  let count = 0;
  let id = last?.["snapshot-id"];
  while (id !== undefined) {
    const snapshot = unseen.get(id);
    if (!snapshot) return undefined;
    unseen.delete(id);
    if (isCounted(snapshot.summary.operation)) count++;
    id = snapshot["parent-snapshot-id"];
  }
  return count;
}

export async function openTable(place: string, options: OpenOptions): Promise<OpenTable> {
  const { catalog, snapshot: chosen } = options;
  const loaded = await (catalog === undefined
    ? loadStored(place, options.signal)
    : loadNamed(place, catalog, options));
  const { metadata } = loaded;
  const name = chosen ?? metadata["current-snapshot-id"];
  const snapshot = name === undefined ? undefined : snapshotNamed(metadata, String(name));
  // As in Java, a branch moves on with the table's schema, and a tag or an id keeps the schema of its time.
  const isCurrent = chosen === undefined || metadata.refs[String(chosen)]?.type === "branch";
  const schemaId = (isCurrent ? undefined : snapshot?.["schema-id"]) ?? metadata["current-schema-id"];
  return {
    ...loaded,
    locations: await locationsOf(loaded),
    snapshot,
    schemas: new TableSchemas(loaded, schemaId),
    state: {
      title: "Iceberg table",
      folder: loaded.folder ?? metadata.location,
      metadataFile: loaded.source,
      isCurrent,
      appendCount: countSnapshots(metadata, snapshot, (operation) => operation === "append"),
      commitCount: countSnapshots(metadata, snapshot, (operation) => operation !== "replace"),
    },
  };
}
