import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sumBy } from "../../base/sum.ts";
import { literalsOf } from "../../batch/literals.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { exactJsonOf } from "../../connectors/iceberg/json.ts";
import { CONTENT, MAIN_BRANCH, metadataText, type TableMetadata } from "../../connectors/iceberg/metadata.ts";
import {
  createRecordFile,
  encodeRecords,
  type RecordValues,
} from "../../connectors/iceberg/write/avro-records.ts";
import type { DeleteFile } from "../../connectors/iceberg/write/delete-files.ts";
import { deleteEntryFields, manifestFileFields } from "../../connectors/iceberg/write/manifest-fields.ts";
import { openReader } from "../../formats/avro/reader.ts";
import { METADATA_FOLDER } from "../../scan/files/iceberg-markers.ts";
import { childrenOf } from "../../schema/traverse.ts";
import type { Field } from "../../schema/types.ts";
import { inputOfBytes } from "../../storage/input-file.ts";
import type { WrittenSample } from "./columns.ts";

const ADDED = 1n;
const DELETE_MANIFEST = 1n;

async function readRecords(workspace: Workspace, path: string): Promise<RecordValues[]> {
  const reader = await openReader(workspace, inputOfBytes(path, readFileSync(path)), {});
  const { fields } = reader;
  const records: RecordValues[] = [];
  for (const split of reader.splits.keys()) {
    for await (const { columns, rowCount } of reader.read(split, fields)) {
      const values = fields.map(({ type }, index) => literalsOf(workspace, type, columns[index]!));
      for (let row = 0; row < rowCount; row++)
        records.push(
          Object.fromEntries(fields.map(({ name }, index) => [name, values[index]![row] ?? null])),
        );
    }
  }
  return records;
}

/** Ends a new, unpartitioned table on disk with a snapshot that adds one delete file. */
export async function addDeleteSnapshot(
  workspace: Workspace,
  { location, path }: Pick<WrittenSample, "location" | "path">,
  metadata: TableMetadata,
  deletes: DeleteFile,
): Promise<void> {
  const parent = metadata.snapshots.at(-1)!;
  const id = parent["snapshot-id"] ^ 1n;
  const sequenceNumber = parent["sequence-number"] + 1n;
  const { "format-version": version, "current-schema-id": schemaId, "default-spec-id": specId } = metadata;
  const hasRowLineage = version === 3;

  function store(name: string, bytes: Uint8Array): string {
    writeFileSync(join(location, name), bytes);
    return `${metadata.location}/${name}`;
  }
  async function recordFile(
    name: string,
    fields: Field[],
    records: RecordValues[],
    header: Record<string, string>,
  ) {
    const file = await createRecordFile(workspace, name, fields);
    for (const record of encodeRecords(workspace, fields, records)) file.add(record);
    return file.bytes({ ...header, "format-version": String(version) });
  }

  const shared = {
    file_path: store(`data/deletes${deletes.extension}`, deletes.bytes),
    file_size_in_bytes: BigInt(deletes.bytes.length),
    partition: [],
  };
  const entryFields = deleteEntryFields(hasRowLineage);
  const entries = deletes.entries.map((entry) => {
    const values: RecordValues = { ...entry, ...shared };
    const dataFile = childrenOf(entryFields.at(-1)!.type).map(({ name }) => values[name] ?? null);
    return { status: ADDED, snapshot_id: id, data_file: dataFile };
  });
  const manifest = await recordFile("manifest_entry", entryFields, entries, {
    schema: exactJsonOf(metadata.schemas.find((schema) => schema["schema-id"] === schemaId)),
    "schema-id": String(schemaId),
    "partition-spec": "[]",
    "partition-spec-id": String(specId),
    content: "deletes",
  });

  const rowCount = sumBy(deletes.entries, (entry) => Number(entry.record_count));
  const manifests = await readRecords(
    workspace,
    join(location, parent["manifest-list"]!.slice(metadata.location.length)),
  );
  manifests.push({
    manifest_path: store(`${METADATA_FOLDER}/deletes.avro`, manifest),
    manifest_length: BigInt(manifest.length),
    partition_spec_id: BigInt(specId),
    content: DELETE_MANIFEST,
    sequence_number: sequenceNumber,
    min_sequence_number: sequenceNumber,
    added_snapshot_id: id,
    added_files_count: BigInt(entries.length),
    existing_files_count: 0n,
    deleted_files_count: 0n,
    added_rows_count: BigInt(rowCount),
    existing_rows_count: 0n,
    deleted_rows_count: 0n,
    partitions: [],
  });
  const list = await recordFile("manifest_file", manifestFileFields(hasRowLineage), manifests, {
    "snapshot-id": String(id),
    "parent-snapshot-id": String(parent["snapshot-id"]),
    "sequence-number": String(sequenceNumber),
    ...(hasRowLineage && { "first-row-id": String(metadata["next-row-id"]) }),
  });

  const kind = deletes.entries[0]!.content === CONTENT.equalityDeletes ? "equality" : "position";
  const time = {
    "snapshot-id": id,
    "timestamp-ms": Math.max(parent["timestamp-ms"], metadata["last-updated-ms"]) + 1,
  };
  const snapshot = {
    ...time,
    "parent-snapshot-id": parent["snapshot-id"],
    "sequence-number": sequenceNumber,
    "manifest-list": store(`${METADATA_FOLDER}/snap-${id}.avro`, list),
    summary: {
      ...Object.fromEntries(Object.entries(parent.summary).filter(([key]) => key.startsWith("total-"))),
      operation: "delete",
      "added-delete-files": String(entries.length),
      "total-files-size": String(Number(parent.summary["total-files-size"]) + deletes.bytes.length),
      "total-delete-files": String(entries.length),
      [`total-${kind}-deletes`]: String(rowCount),
    },
    "schema-id": schemaId,
    ...(hasRowLineage && { "first-row-id": metadata["next-row-id"], "added-rows": 0n }),
  };
  const text = metadataText({
    ...metadata,
    "last-sequence-number": sequenceNumber,
    "last-updated-ms": time["timestamp-ms"],
    "current-snapshot-id": id,
    snapshots: [...metadata.snapshots, snapshot],
    refs: { [MAIN_BRANCH]: { "snapshot-id": id, type: "branch" } },
    "snapshot-log": [...metadata["snapshot-log"], time],
  });
  writeFileSync(path, text);
}
