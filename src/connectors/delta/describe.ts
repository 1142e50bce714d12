import { basename, resolve } from "node:path";
import { sumBy } from "../../base/sum.ts";
import { Workspace } from "../../batch/workspace.ts";
import {
  describeField,
  type FileDescription,
  type PartDescription,
  type SnapshotDescription,
} from "../../scan/description.ts";
import type { ScanJobOptions, ScanOptions } from "../../scan/options.ts";
import { formatLiteral } from "../../schema/literal-format.ts";
import { refuseObstacles } from "../../schema/obstacles.ts";
import { fieldAt } from "../../schema/traverse.ts";
import type { Field } from "../../schema/types.ts";
import { locate } from "./locations.ts";
import { readJsonActions } from "./log-files.ts";
import { findHistory } from "./log-segment.ts";
import { PartitionValues } from "./partitions.ts";
import { FileStatistics } from "./statistics.ts";
import { type OpenTable, openTable } from "./table.ts";

/** A commit's `commitInfo` is optional, and may hold anything. */
async function describeVersions({ storage }: OpenTable, signal?: AbortSignal) {
  const versions: SnapshotDescription[] = [];
  for await (const [{ first, modified }, actions] of readJsonActions(
    storage,
    await findHistory(storage),
    signal,
  )) {
    const info = actions.find(({ commitInfo }) => commitInfo)?.commitInfo ?? {};
    const facts = Object.entries({ operation: info.operation, ...info.operationMetrics });
    const stated = facts.filter(([, value]) => value !== undefined && typeof value !== "object");
    versions.push({
      id: String(first),
      ...(first > 0 && { parentId: String(first - 1) }),
      committedAt: new Date(info.inCommitTimestamp ?? info.timestamp ?? modified).toJSON(),
      refs: [],
      summary: Object.fromEntries(stated.map(([name, value]) => [name, String(value)])),
    });
  }
  return versions;
}

function describeDataFiles({ storage, files, fields, partitionColumns }: OpenTable): PartDescription[] {
  const partitions = new PartitionValues(partitionColumns);
  return Array.from(files, ([canonical, file]) => {
    const path = locate(storage, canonical);
    const { rowCount } = new FileStatistics(file);
    const texts = Array.from(partitions.of(file, path), ([name, value]) => [
      name,
      value === null ? null : formatLiteral(fieldAt(fields, [name]).type, value),
    ]);
    return {
      path,
      ...(rowCount !== undefined && { rowCount }),
      byteLength: Number(file.size),
      partition: Object.fromEntries(texts),
      hasDeletes: Boolean(file.deletionVector),
    };
  });
}

function propertiesOf({ segment, protocol, metadata, partitionColumns }: OpenTable): Record<string, string> {
  const own = {
    version: String(segment.version),
    "reader version": String(protocol.minReaderVersion),
    ...(protocol.readerFeatures?.length && { "reader features": protocol.readerFeatures.join(", ") }),
    partitioning: partitionColumns.map(({ field }) => field.name).join(", ") || "none",
  };
  const configured = Object.entries(metadata.configuration ?? {}).map(([name, value]) => [
    name,
    String(value),
  ]);
  // Ours come first, and a property of the same name does not hide one.
  return { ...own, ...Object.fromEntries(configured), ...own };
}

/** From the log alone, so a table whose files lack statistics states no number of rows. */
export async function describeTable(place: string, options: ScanJobOptions): Promise<FileDescription> {
  const table = await openTable(place, options, { workspace: new Workspace(), needsStatistics: true });
  const parts = describeDataFiles(table);
  const byteLength = sumBy(parts, (part) => part.byteLength);
  const deleted = sumBy([...table.files.values()], (file) => Number(file.deletionVector?.cardinality ?? 0));
  const rowCount = sumBy(parts, (part) => part.rowCount ?? Number.NaN) - deleted;
  options.onProgress?.({ rowsDone: rowCount || 0, bytesDone: byteLength, byteCount: byteLength });
  return {
    path: place,
    format: "delta",
    byteLength,
    ...(rowCount >= 0 && { rowCount }),
    properties: propertiesOf(table),
    fields: table.fields.map(describeField),
    partName: "data file",
    parts,
    snapshots: await describeVersions(table, options.signal),
  };
}

/** The name of the table's folder, and its columns at the chosen version. */
export async function statedTable(
  place: string,
  options: ScanOptions,
): Promise<{ name: string; fields: Field[] }> {
  const { fields } = await openTable(place, options, { workspace: new Workspace(), needsStatistics: false });
  refuseObstacles(fields);
  return { name: basename(resolve(place)), fields };
}
