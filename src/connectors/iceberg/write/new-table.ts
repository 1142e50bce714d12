import { randomBytes } from "node:crypto";
import { refuse } from "../../../base/error.ts";
import { sumBy } from "../../../base/sum.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { numberedRows, type Timeline } from "../../../spec/changes/timeline.ts";
import type { History } from "../../../spec/dataset.ts";
import { keepsRowIds, writeModeOf } from "../../../spec/history/batches.ts";
import { batchTag, type FirstNumbers, type NewTable } from "../catalog/catalog.ts";
import { NAME_MAPPING_PROPERTY, type Snapshot } from "../metadata.ts";
import type { WrittenDataFile } from "./data-file.ts";
import { nameMappingText, partitionSpecJson, schemaJson } from "./schema-json.ts";
import { createManifests, type StoreFile } from "./snapshot-manifests.ts";
import { liveRowsOf, summaryOf } from "./summaries.ts";

export interface TableHistory {
  /** As messages name it. */
  name: string;
  history: History;
  /** Set if its snapshots are the batches of changes. */
  timeline?: Timeline;
}

/** Which of the earlier files a snapshot removes, if its way of writing removes any. */
function removalOf({ history, timeline }: TableHistory, added: WrittenDataFile[]) {
  const mode = timeline && writeModeOf(history, timeline);
  if (mode === "copy-on-write") return () => true;
  if (mode !== "deletion-vectors") return undefined;
  // A data file has one vector at a time.
  const targets = new Set(added.map(({ target }) => target));
  return ({ target }: WrittenDataFile) => target !== undefined && targets.has(target);
}

/** Turns a history's appends or batches into snapshots, one after the other. */
export async function buildTable(
  workspace: Workspace,
  table: TableHistory,
  first: FirstNumbers,
  allFiles: WrittenDataFile[],
  store: StoreFile,
): Promise<NewTable> {
  const { name, history, timeline } = table;
  const { appends, schemas, partitionSpecs, formatVersion, currentSchemaId } = history;
  const hasRowLineage = formatVersion === 3;
  // Snapshots are a millisecond apart, so that a time names one, and the last is now.
  const startTime = Date.now() - appends.length + 1;
  const manifests = await createManifests(workspace, history, first, store);
  const filesByAppend = appends.map((): WrittenDataFile[] => []);
  for (const file of allFiles) filesByAppend[file.append]!.push(file);
  const snapshots: Snapshot[] = [];
  let usedRowIds = 0;
  let dueRows = 0;

  for (const [index, append] of appends.entries()) {
    const files = filesByAppend[index]!;
    const id = randomBytes(8).readBigUInt64LE() >> 1n;
    const { "snapshot-id": parentId, summary: parentSummary } = snapshots.at(-1) ?? {};
    const sequenceNumber = first.sequenceNumber + BigInt(index);
    const firstRowId = first.rowId + BigInt(usedRowIds);
    const identity = { id, sequenceNumber, firstRowId };
    const isRemoved = removalOf(table, files);
    const removed = isRemoved ? await manifests.remove(isRemoved, identity) : [];
    await manifests.add(files, identity);

    const summary = summaryOf(files, removed, parentSummary);
    dueRows = append.rowCount + (timeline ? 0 : dueRows);
    if (liveRowsOf(summary) !== dueRows)
      refuse(
        `Snapshot ${index + 1} of ${name} has ${dueRows} rows, but its files hold ${liveRowsOf(summary)}. Run again.`,
      );
    // Every row of a new data file takes an id. Where the files state ids, those are used up too.
    const statedRowIds = timeline && keepsRowIds(history, timeline) ? numberedRows(timeline, index) : 0;
    const addedRows = Math.max(
      sumBy(files, (file) => (file.deletes ? 0 : file.rowCount)),
      statedRowIds - usedRowIds,
    );
    usedRowIds += addedRows;

    const listBytes = manifests.listBytes({
      "snapshot-id": String(id),
      "parent-snapshot-id": String(parentId ?? null),
      "sequence-number": String(sequenceNumber),
      "format-version": String(formatVersion),
      ...(hasRowLineage && { "first-row-id": String(firstRowId) }),
    });
    snapshots.push({
      "snapshot-id": id,
      "parent-snapshot-id": parentId,
      "sequence-number": sequenceNumber,
      "timestamp-ms": startTime + index,
      "manifest-list": await store(`snap-${id}.avro`, listBytes),
      summary,
      "schema-id": first.schemaId + append.schemaId,
      ...(hasRowLineage && { "first-row-id": firstRowId, "added-rows": BigInt(addedRows) }),
    });
  }
  return {
    schemas: schemas.map((fields, index) => schemaJson(fields, first.schemaId + index)),
    currentSchemaId: first.schemaId + currentSchemaId,
    lastColumnId: history.lastColumnId,
    specs: partitionSpecs.map((fields, index) => partitionSpecJson(fields, first.specId + index)),
    defaultSpecId: first.specId + history.currentSpecId,
    snapshots,
    tags:
      timeline && Object.fromEntries(snapshots.map((each, batch) => [batchTag(batch), each["snapshot-id"]])),
    properties: { [NAME_MAPPING_PROPERTY]: nameMappingText(schemas[currentSchemaId]!, schemas) },
  };
}
