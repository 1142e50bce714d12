import { readdirSync } from "node:fs";
import { join } from "node:path";
import { literalsOf } from "../../batch/literals.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { TABLE_OUTPUT } from "../../connectors/iceberg/write/output.ts";
import { createGenerator } from "../../generate/generator.ts";
import { METADATA_FOLDER } from "../../scan/files/iceberg-markers.ts";
import { assignFieldIds } from "../../schema/field-ids.ts";
import { childrenOf, pathName } from "../../schema/traverse.ts";
import { type Field, INT64 } from "../../schema/types.ts";
import type { Table } from "../../spec/dataset.ts";
import { Evolution } from "../../spec/history/evolution.ts";
import { snapshotTables } from "../../spec/history/snapshots.ts";
import type { WorkerPool } from "../../threads/pool.ts";
import { writeOutput } from "../../write/output.ts";
import { planDataset } from "../../write/spec-rows.ts";
import type { Sample } from "../cases/sample.ts";
import { coreValues } from "../cases/values.ts";
import { columnOf, tableOf, type WrittenSample } from "./columns.ts";
import { deleteRows } from "./table-deletes.ts";
import { isAddedLater, structIn, tableFeatures, wideningOf } from "./table-features.ts";

const FORMER_NAME = "former";
const FIELD_DEFAULT = 42n;

/** These follow the last append, since a struct whose values are given whole cannot be written with other fields. */
function changeStruct(evolution: Evolution, name: string, features: string[]): void {
  const path = structIn(evolution.find(name).field);
  if (!path) return;
  const members = childrenOf(path.at(-1)!.type);
  const lastMember = pathName([...path, members.at(-1)!]);
  if (features.includes("renamed-field")) evolution.rename(lastMember, "renamed");
  if (features.includes("dropped-field") && members.length > 1) evolution.drop(lastMember);
  if (!features.includes("added-field") && !features.includes("field-default")) return;
  const field: Field = { id: evolution.history.lastColumnId + 1, name: "added", type: INT64, nullable: true };
  if (features.includes("field-default")) field.initialDefault = FIELD_DEFAULT;
  evolution.add(path, columnOf(field, []), field);
}

/** The older half of the rows is appended, the features change the table, and the newer half follows. */
function withHistory(start: Table, { features, groupRows, field: { name } }: Sample): Table {
  const has = (feature: string) => features.includes(feature);
  const [tested, ids] = [start.columns[0]!, start.columns[1]!];
  const first = has("renamed-column") ? { ...tested, field: { ...tested.field, name: FORMER_NAME } } : tested;
  const table = { ...start, columns: isAddedLater(features) && !has("reused-name") ? [ids] : [first, ids] };
  const evolution = new Evolution(table, has("format-version-3") || has("deletion-vectors") ? 3 : undefined);
  const terms = (column: string) => tableFeatures(features).flatMap(({ term }) => term?.(column) ?? []);
  const isPartitionedLater = has("late-partitioning") || isAddedLater(features);
  const format = has("avro-files") ? "avro" : has("orc-files") ? "orc" : "parquet";
  const append = (count: number, isOlder: boolean) => {
    const each = terms(name).length > 0 || has("small-row-groups") ? count : (groupRows ?? count);
    for (let left = count; left > 0; left -= each)
      evolution.append(Math.min(each, left), isOlder && has("mixed-files") ? "orc" : format, []);
  };

  if (!isPartitionedLater) evolution.partition(terms(first.field.name), true);
  const hasChange =
    has("mixed-files") ||
    tableFeatures(features).some(({ group }) => group === "schema" || group === "evolution");
  const olderCount = hasChange ? Math.ceil(table.rowCount / 2) : table.rowCount;
  append(olderCount, true);
  if (has("renamed-column")) evolution.rename(FORMER_NAME, name);
  if (has("reused-name")) evolution.drop(name);
  if (isAddedLater(features)) {
    const field = structuredClone(tested.field);
    assignFieldIds([field], evolution.history.lastColumnId);
    if (has("initial-default")) field.initialDefault = coreValues(field.type)[0];
    evolution.add([], { ...tested, field }, field);
  }
  const widening = has("widened-column") && wideningOf(tested.field);
  if (widening) evolution.widen(widening.name, widening.type);
  if (isPartitionedLater) evolution.partition(terms(name));
  if (has("ended-partitioning")) evolution.partition([]);
  append(table.rowCount - olderCount, false);
  if (table.rowCount === 0) evolution.append(0, format, []);
  changeStruct(evolution, name, features);
  return { ...table, history: evolution.history };
}

/** Writes the Iceberg table `input` into a folder. Rows that its features cannot hold are left out. */
export async function writeTable(
  workspace: Workspace,
  pool: WorkerPool,
  sample: Sample,
  folder: string,
): Promise<WrittenSample> {
  const { field, features, isControl } = sample;
  const held = sample.rows.filter(
    ({ value }) =>
      value === null || tableFeatures(features).every(({ holds }) => holds?.(field, value) ?? true),
  );
  const table = withHistory(tableOf({ field, rows: held }), sample);
  const ofFeatures = tableFeatures(features).find(({ parquet }) => parquet)?.parquet;
  table.writerOptions = {
    parquet: {
      useDictionary: false,
      fieldIds: "all",
      ...ofFeatures,
      ...(isControl && { writeStatistics: false }),
    },
    iceberg: {
      writePartitionColumns: !features.includes("partition-only"),
      writeBounds: !isControl && !features.includes("no-bounds"),
      writeCounts: !isControl && !features.includes("no-counts"),
    },
  };
  const options = { format: "iceberg", output: folder, threads: 1 } as const;
  const dataset = planDataset({ name: table.name, format: "iceberg", tables: [table] });
  await writeOutput(TABLE_OUTPUT, { dataset, pool, options });

  const appends = snapshotTables(table);
  const place = appends[0]!.columns.findIndex((column) => column.field.name === field.name);
  const fields = [place, 1 - place].map((index) => appends[0]!.columns[index]!.field);
  const values = appends.flatMap((append) =>
    workspace.scratch.scoped(() => {
      const vector = createGenerator(workspace, append).read(place, append.firstRow, append.rowCount);
      return literalsOf(workspace, fields[0]!.type, vector);
    }),
  );
  const location = join(folder, table.name);
  const metadata = readdirSync(join(location, METADATA_FOLDER)).find((name) =>
    name.endsWith(".metadata.json"),
  );
  const rows = held.map(({ id }, index) => ({ id, value: values[index]! }));
  const written = { location, path: join(location, METADATA_FOLDER, metadata!), fields, rows };
  return { ...written, rows: await deleteRows(workspace, written, table.history!.appends, features) };
}
