import { sumBy } from "../../../base/sum.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { History } from "../../../spec/dataset.ts";
import type { FirstNumbers } from "../catalog/catalog.ts";
import { exactJsonOf } from "../json.ts";
import { createRecordFile, encodeRecord, encodeRecords } from "./avro-records.ts";
import type { WrittenDataFile } from "./data-file.ts";
import {
  deleteEntryFields,
  ENTRY_HEAD_FIELDS,
  entryFields,
  FIRST_ROW_ID_FIELD,
  manifestFileFields,
} from "./manifest-fields.ts";
import { tupleFieldsOf } from "./partition-tuple.ts";
import { partitionSpecJson, schemaJson } from "./schema-json.ts";
import { summarizePartitions } from "./summaries.ts";

const STATUS = { existing: 0n, added: 1n, deleted: 2n };
const MANIFEST_CONTENT = { data: 0n, deletes: 1n };

/** Stores a file among the table's metadata, under a name that is unique to the run. Gives its address. */
export type StoreFile = (name: string, bytes: Uint8Array) => Promise<string>;

/** The identity of a snapshot, which is fixed before its files are written. */
export interface SnapshotIdentity {
  id: bigint;
  sequenceNumber: bigint;
  firstRowId: bigint;
}

interface Entry {
  file: WrittenDataFile;
  status: keyof typeof STATUS;
  addedBy: SnapshotIdentity;
  firstRowId?: bigint;
}

interface Manifest {
  /** Without the deleted ones. */
  live: Entry[];
  /** Its record in a manifest list. */
  record: Uint8Array;
}

/** The files that one manifest can hold together. */
function groupFiles(files: WrittenDataFile[]): WrittenDataFile[][] {
  const groups = new Map<string, WrittenDataFile[]>();
  for (const file of files) {
    const key = [file.deletes !== undefined, file.schemaId, file.specId].join();
    if (!groups.get(key)?.push(file)) groups.set(key, [file]);
  }
  return [...groups.values()];
}

/** Keeps the manifests of a table's latest snapshot. A snapshot rewrites only those that it removes files from. */
export async function createManifests(
  workspace: Workspace,
  history: History,
  first: FirstNumbers,
  store: StoreFile,
) {
  const { schemas, partitionSpecs, formatVersion } = history;
  const hasRowLineage = formatVersion === 3;
  const listFields = manifestFileFields(hasRowLineage);
  const createList = () => createRecordFile(workspace, "manifest_file", listFields);
  let list = await createList();
  let manifests: Manifest[] = [];
  let writtenCount = 0;

  /** An added file inherits its sequence numbers and its first row id from the manifest list. The others state theirs. */
  function encodeEntries(entries: Entry[], snapshot: SnapshotIdentity, statesRowIds: boolean): Uint8Array[] {
    const heads = entries.map(({ status, addedBy }) => {
      const number = status === "added" ? null : addedBy.sequenceNumber;
      const { id } = status === "existing" ? addedBy : snapshot;
      return {
        status: STATUS[status],
        snapshot_id: id,
        sequence_number: number,
        file_sequence_number: number,
      };
    });
    const rowIds = statesRowIds ? entries.map(({ firstRowId }) => ({ first_row_id: firstRowId! })) : [];
    const tails = statesRowIds ? encodeRecords(workspace, [FIRST_ROW_ID_FIELD], rowIds) : [];
    return encodeRecords(workspace, ENTRY_HEAD_FIELDS, heads).map((head, index) =>
      Buffer.concat([
        head,
        Buffer.from(entries[index]!.file.record, "base64"),
        ...tails.slice(index, index + 1),
      ]),
    );
  }

  async function writeManifest(entries: Entry[], snapshot: SnapshotIdentity): Promise<Manifest> {
    const { schemaId, specId, deletes } = entries[0]!.file;
    const [fields, partitionFields] = [schemas[schemaId]!, partitionSpecs[specId]!];
    const schema = schemaJson(fields, first.schemaId + schemaId);
    const spec = partitionSpecJson(partitionFields, first.specId + specId);
    const tuple = tupleFieldsOf(partitionFields, fields);
    const content = deletes ? "deletes" : "data";
    const statesRowIds = hasRowLineage && !deletes && entries[0]!.status !== "added";
    const recordFields = deletes ? deleteEntryFields(hasRowLineage, tuple) : entryFields(tuple, statesRowIds);
    const manifest = await createRecordFile(workspace, "manifest_entry", recordFields);
    for (const record of encodeEntries(entries, snapshot, statesRowIds)) manifest.add(record);
    const bytes = manifest.bytes({
      schema: exactJsonOf(schema),
      "schema-id": String(schema["schema-id"]),
      "partition-spec": exactJsonOf(spec.fields),
      "partition-spec-id": String(spec["spec-id"]),
      "format-version": String(formatVersion),
      content,
    });
    const counts = Object.keys(STATUS).flatMap((status) => {
      const own = entries.filter((entry) => entry.status === status);
      return [
        [`${status}_files_count`, BigInt(own.length)],
        [`${status}_rows_count`, BigInt(sumBy(own, ({ file }) => file.rowCount))],
      ];
    });
    const live = entries.filter(({ status }) => status !== "deleted");
    const record = encodeRecord(workspace, listFields, {
      manifest_path: await store(`m${++writtenCount}.avro`, bytes),
      manifest_length: BigInt(bytes.length),
      partition_spec_id: BigInt(spec["spec-id"]),
      content: MANIFEST_CONTENT[content],
      sequence_number: snapshot.sequenceNumber,
      // The files of a manifest were all added together.
      min_sequence_number: (live[0]?.addedBy ?? snapshot).sequenceNumber,
      added_snapshot_id: snapshot.id,
      ...Object.fromEntries(counts),
      partitions: summarizePartitions(
        workspace,
        tuple,
        entries.map(({ file }) => file),
      ),
      first_row_id: deletes ? null : snapshot.firstRowId,
    });
    return { live, record };
  }

  /** Drops the manifests that list only files which an earlier snapshot removed. Gives the files that this one removes. */
  async function remove(isRemoved: (file: WrittenDataFile) => boolean, snapshot: SnapshotIdentity) {
    const removed: WrittenDataFile[] = [];
    const kept: Manifest[] = [];
    for (const manifest of manifests.filter(({ live }) => live.length > 0)) {
      const entries = manifest.live.map(
        (entry): Entry => ({ ...entry, status: isRemoved(entry.file) ? "deleted" : "existing" }),
      );
      const deleted = entries.filter(({ status }) => status === "deleted");
      for (const { file } of deleted) removed.push(file);
      kept.push(deleted.length > 0 ? await writeManifest(entries, snapshot) : manifest);
    }
    manifests = kept;
    list = await createList();
    for (const { record } of kept) list.add(record);
    return removed;
  }

  return {
    remove,
    async add(files: WrittenDataFile[], snapshot: SnapshotIdentity): Promise<void> {
      let nextRowId = snapshot.firstRowId;
      for (const group of groupFiles(files)) {
        const entries = group.map((file): Entry => {
          const firstRowId = nextRowId;
          if (!file.deletes) nextRowId += BigInt(file.rowCount);
          return { file, status: "added", addedBy: snapshot, firstRowId };
        });
        const manifest = await writeManifest(entries, snapshot);
        manifests.push(manifest);
        list.add(manifest.record);
      }
    },
    /** The manifest list as it stands. */
    listBytes: (metadata: Record<string, string>) => list.bytes(metadata),
  };
}
