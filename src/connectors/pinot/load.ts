import { openAsBlob } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { badOption, unsupported } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { suggest } from "../../base/suggest.ts";
import { sumBy } from "../../base/sum.ts";
import { rowsWithin } from "../../batch/row-source.ts";
import { shapeOf } from "../../generate/generator.ts";
import type { Dataset, Table } from "../../spec/dataset.ts";
import { refuseDirt } from "../../spec/dirty/hold.ts";
import { loadDataset, type Spec } from "../../spec/load.ts";
import { openStorage } from "../../storage/open.ts";
import { FolderDestination } from "../../storage/publish/destination.ts";
import { WorkerPool } from "../../threads/pool.ts";
import { checkOptions } from "../../write/connector.ts";
import { writeDataset } from "../../write/file-output.ts";
import type { Shard } from "../../write/options.ts";
import { partsOf } from "../../write/parts.ts";
import type { Registries } from "../connector.ts";
import { rawTimeColumnsOf } from "./changes/raw-times.ts";
import { ControlledTable, RAW_TIMES_SETTING, type UploadFormat } from "./controller.ts";
import type { LoadedTable, PinotLoadOptions, PinotLoadResult } from "./options.ts";
import { definitionOf, prepareTable, segmentNamesOf } from "./own-table.ts";
import { serviceAt } from "./service.ts";

/** The controller builds each segment in its own memory. */
const SEGMENT_BYTES = 50 << 20;

function formatOf({ format = "parquet", compression = "none" }: PinotLoadOptions): UploadFormat {
  if (format === "parquet" || (format === "jsonl" && compression.toLowerCase() === "none")) return format;
  throw badOption(
    `pinot load uploads ${option("format", "parquet")}, or ${option("format", "jsonl")} without compression. Choose one.`,
    "format",
  );
}

function chooseTables({ tables }: Dataset, name: string | undefined): Table[] {
  if (name === undefined || tables.length === 1) return tables;
  const chosen = tables.filter((table) => table.name === name);
  if (chosen.length > 0) return chosen;
  const names = tables.map((table) => table.name);
  throw badOption(`The spec has no table ${name}. ${suggest(name, names)}`);
}

/** Pinot refuses a file without rows. */
function segmentCountOf(table: Table, { files }: PinotLoadOptions): number {
  const count = files ?? Math.ceil(table.rowCount / rowsWithin(SEGMENT_BYTES, shapeOf(table).sizes));
  return Math.min(count, table.rowCount);
}

/** The part lies in a temporary folder while it is used. Gives its size. */
async function withPart(
  dataset: Dataset,
  shard: Shard,
  pool: WorkerPool,
  use: (file: Blob) => Promise<void>,
): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), "lakeproof-pinot-"));
  const destination = new FolderDestination(await openStorage(folder));
  try {
    const { files, byteLength } = await writeDataset(dataset, pool, destination, { shard });
    await destination.commit();
    await use(await openAsBlob(files[0]!.path));
    return byteLength;
  } catch (error) {
    await pool.close();
    throw error;
  } finally {
    await destination.release();
    await rm(folder, { recursive: true, force: true });
  }
}

/** Pinot's setting for raw times also turns INT96 into nanoseconds, which a TIMESTAMP column misreads. */
async function upload(
  controlled: ControlledTable,
  segment: string,
  file: Blob,
  format: UploadFormat,
  table: Table,
): Promise<void> {
  const { needing, harmed } = rawTimeColumnsOf(table);
  const needsRawTimes = format === "parquet" && needing.length > 0;
  const tookSetting = await controlled.upload(segment, file, format, needsRawTimes);
  if (!tookSetting || harmed.length === 0) return;
  await controlled.dropSegment(segment);
  throw unsupported(
    `This release of Pinot misreads ${needing[0]} without ${RAW_TIMES_SETTING}, and the INT96 in ${harmed[0]} with it. Store that column as INT64, or use ${option("format", "jsonl")}.`,
  );
}

export async function loadTables(
  registries: Registries,
  spec: string | Spec,
  options: PinotLoadOptions,
): Promise<PinotLoadResult> {
  const { signal, onProgress } = options;
  checkOptions(registries, options);
  const controller = serviceAt("controller", options.controller, signal);
  const format = formatOf(options);
  const dataset = await loadDataset(spec, { ...options, format });
  const tables = chooseTables(dataset, options.table);
  refuseDirt(tables, "Pinot");
  const definitions = tables.map((table) => definitionOf(options.table ?? table.name, table, format));
  const progress = { rowsDone: 0, rowCount: sumBy(tables, ({ rowCount }) => rowCount), bytesDone: 0 };
  const pool = new WorkerPool(registries.openers, options);

  async function loadTable(table: Table, index: number): Promise<LoadedTable> {
    const definition = definitions[index]!;
    const controlled = new ControlledTable(controller, definition.name);
    const count = segmentCountOf(table, options);
    const segments = segmentNamesOf(table, format, count);
    const kept = await prepareTable(controlled, definition, segments);
    const rowCounts = new Map<string, number>();
    for (const { index, rows } of partsOf(table, { files: count })) {
      const segment = segments[index]!;
      if (!kept.includes(segment)) {
        const send = (file: Blob) => upload(controlled, segment, file, format, table);
        progress.bytesDone += await withPart({ ...dataset, tables: [table] }, { index, count }, pool, send);
      }
      rowCounts.set(segment, rows.count);
      progress.rowsDone += rows.count;
      onProgress?.({ ...progress });
    }
    await controlled.waitUntilServed(rowCounts);
    return {
      name: definition.name,
      rowCount: table.rowCount,
      segmentCount: count,
      uploadedCount: count - kept.length,
      changes: definition.changes,
    };
  }

  try {
    onProgress?.({ ...progress });
    const loaded: LoadedTable[] = [];
    for (const [index, table] of tables.entries()) loaded.push(await loadTable(table, index));
    return { tables: loaded };
  } finally {
    await pool.close();
  }
}
