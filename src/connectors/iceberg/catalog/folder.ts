import { randomUUID } from "node:crypto";
import { option } from "../../../base/options.ts";
import { METADATA_FOLDER, VERSION_HINT } from "../../../scan/files/iceberg-markers.ts";
import { FIRST_PARTITION_FIELD_ID } from "../../../spec/history/history.ts";
import { openStorage } from "../../../storage/open.ts";
import { writeWholeFile } from "../../../storage/storage.ts";
import { MAIN_BRANCH, metadataText, type TableMetadata } from "../metadata.ts";
import {
  CommitRefusedError,
  type DraftOptions,
  lostRaceError,
  type NewTable,
  type TableDraft,
  type TableHome,
} from "./catalog.ts";
import { findCurrentMetadata, listCatalogFiles, type MetadataFile, versionOf } from "./metadata-files.ts";
import { checkReplaceable, ownedProperties } from "./ownership.ts";
import { FIRST_OF_NEW_TABLE, UNSORTED } from "./updates.ts";

const ROW_LINEAGE_VERSION = 3;

type Identity = Pick<TableMetadata, "format-version" | "table-uuid" | "location">;

function metadataOf(table: NewTable, identity: Identity): TableMetadata {
  const { snapshots, specs, tags = {} } = table;
  const current = snapshots.at(-1);
  const partitionIds = specs.flatMap(({ fields }) => fields.map((field) => field["field-id"]));
  const rowIds = snapshots.reduce((sum, snapshot) => sum + (snapshot["added-rows"] ?? 0n), 0n);
  return {
    ...identity,
    "last-sequence-number": current?.["sequence-number"] ?? 0n,
    "last-updated-ms": Math.max(Date.now(), current?.["timestamp-ms"] ?? 0),
    "last-column-id": table.lastColumnId,
    schemas: table.schemas,
    "current-schema-id": table.currentSchemaId,
    "partition-specs": specs,
    "default-spec-id": table.defaultSpecId,
    "last-partition-id": Math.max(FIRST_PARTITION_FIELD_ID - 1, ...partitionIds),
    "sort-orders": [UNSORTED],
    "default-sort-order-id": UNSORTED["order-id"],
    properties: ownedProperties(table, identity),
    "current-snapshot-id": current?.["snapshot-id"],
    snapshots,
    refs: {
      ...(current && { [MAIN_BRANCH]: { "snapshot-id": current["snapshot-id"], type: "branch" } }),
      ...Object.fromEntries(
        Object.entries(tags).map(([name, id]) => [name, { "snapshot-id": id, type: "tag" }]),
      ),
    },
    "snapshot-log": snapshots.map((snapshot) => ({
      "snapshot-id": snapshot["snapshot-id"],
      "timestamp-ms": snapshot["timestamp-ms"],
    })),
    "next-row-id": identity["format-version"] >= ROW_LINEAGE_VERSION ? rowIds : undefined,
  };
}

/** A table in a folder of its own, as Java's Hadoop tables are: whoever creates the next `vN.metadata.json` commits. */
export async function openFolderHome(folder: string): Promise<TableHome> {
  const storage = await openStorage(folder);

  async function draft(options: DraftOptions): Promise<TableDraft> {
    const file = await findCurrentMetadata(storage);
    if (file) checkReplaceable(folder, file.metadata, options);
    await checkNoCatalog();
    await storage.checkExclusiveCreates?.();
    const identity = {
      "format-version": options.formatVersion,
      // Java refuses to refresh a table whose id has changed.
      "table-uuid": file?.metadata["table-uuid"] ?? randomUUID(),
      location: storage.address("").replace(/\/$/, ""),
    };
    return {
      location: identity.location,
      first: FIRST_OF_NEW_TABLE,
      earlier: file && { metadata: file.metadata, source: storage.locate(file.path), folder },
      commit: (table) => commit(file, metadataOf(table, identity)),
    };
  }

  async function checkNoCatalog(): Promise<void> {
    const [other] = await listCatalogFiles(storage);
    if (!other) return;
    throw new CommitRefusedError(
      `The Iceberg table ${folder} belongs to a catalog, which has written ${other.path}. Replace it through ${option("catalog")}, or write elsewhere.`,
    );
  }

  /** Earlier versions stay, so that a slow rival cannot take one's name and believe that it has committed. */
  async function commit(base: MetadataFile | undefined, metadata: TableMetadata): Promise<void> {
    await checkNoCatalog();
    // A rival may have committed under another name, such as that of a compressed file.
    if ((await findCurrentMetadata(storage))?.path !== base?.path) throw lostRaceError(folder);
    const version = ((base && versionOf(base.path)) ?? 0) + 1;
    const path = `${METADATA_FOLDER}/v${version}.metadata.json`;
    const isFirst = await storage.createExclusive(path, Buffer.from(metadataText(metadata)));
    if (!isFirst) throw lostRaceError(folder);
    await writeWholeFile(storage, VERSION_HINT, Buffer.from(String(version)));
  }

  return { name: folder, draft };
}
