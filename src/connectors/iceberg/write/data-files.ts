import { sumBy } from "../../../base/sum.ts";
import { splitRows } from "../../../batch/row-range.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { FileFrame, FormatWriter } from "../../../formats/format.ts";
import { joinPaths } from "../../../storage/address.ts";
import { openStorage } from "../../../storage/open.ts";
import type { Staging } from "../../../storage/storage.ts";
import { writerFor } from "../../../write/file-layout.ts";
import type { GenerateOptions } from "../../../write/options.ts";
import type { OutputRun, Written } from "../../../write/output.ts";
import type { RowList } from "../../../write/partition/row-list.ts";
import { createOffsets } from "../../../write/partition/windows.ts";
import { type Part, partName, partsOf } from "../../../write/parts.ts";
import { Tally } from "../../../write/tally.ts";
import { type OpenedFile, type PlannedFile, writeFiles } from "../../../write/write-files.ts";
import type { FirstNumbers } from "../catalog/catalog.ts";
import { type MeasuredLeaf, measuredLeavesOf } from "../leaves.ts";
import { CONTENT } from "../metadata.ts";
import { createDescriber, type FileRole, type WrittenDataFile } from "./data-file.ts";
import { type FileSet, fileSetsOf, MOST_DELETE_FILES, tooManyDeleteFilesError } from "./file-sets.ts";
import { deleteFileFields } from "./manifest-fields.ts";
import { type LeafMetrics, type MeasuredSummary, mergeMetrics } from "./metrics.ts";
import type { DataFile, TableTarget } from "./stage-deletes.ts";

/** Chunks' metrics are merged into one once there are this many. */
const MOST_METRICS = 64;
/** The rows of a data file that gets position deletes. Finding those takes eight bytes for each. */
const MOST_TRACKED_ROWS = 1 << 21;

/** The run's own folder in a table's, so that no run touches another's files. */
export function dataFolderOf(runId: string): string {
  return `data/${runId}`;
}

/** A file's frame that also gathers what its manifest entry states. */
function measuringFrame(workspace: Workspace, writer: FormatWriter, leaves: MeasuredLeaf[]) {
  const inner = writer.startFile();
  const parts = leaves.map((): LeafMetrics[] => []);
  const splitOffsets: number[] = [];
  const merged = (place: number) => mergeMetrics(workspace, leaves[place]!.type, parts[place]!);
  const frame: FileFrame<MeasuredSummary> = {
    header: inner.header,
    footer: (offset) => inner.footer(offset),
    add({ chunk, offset, byteLength, summary }) {
      inner.add({ chunk, offset, byteLength, summary: summary.own });
      if (!chunk.columns?.start) splitOffsets.push(offset);
      for (const [place, metrics] of summary.metrics) {
        if (parts[place]!.push(metrics) === MOST_METRICS) parts[place] = [merged(place)];
      }
    },
  };
  return { frame, splitOffsets, metrics: () => leaves.map((_, place) => merged(place)) };
}

/** The set's parts that this run writes, cut where the positions in a file must fit in memory. */
function piecesOf({ layout, deletedLater }: FileSet, options: GenerateOptions): Part[] {
  return partsOf(layout.rows, options).flatMap(({ index, rows }) =>
    Array.from(splitRows(rows, deletedLater ? MOST_TRACKED_ROWS : rows.count), (piece) => ({
      index,
      rows: piece,
    })),
  );
}

async function stageSet(
  target: TableTarget,
  runId: string,
  set: FileSet,
  parts: Part[],
): Promise<WrittenDataFile[]> {
  const { pool, staging, tally, offsets, table, location, formatVersion } = target;
  const { workspace } = pool;
  const { append, layout, equalityIds } = set;
  const { schemaId, specId, tuple } = layout;
  const writer = await writerFor(workspace, layout);
  const leaves = measuredLeavesOf(layout.stored.fields);
  const describer = createDescriber(
    workspace,
    layout,
    leaves,
    equalityIds && deleteFileFields(formatVersion === 3, tuple),
  );
  const role: FileRole = { table, append, schemaId, specId, deletes: equalityIds && "equality" };
  const overrides = equalityIds && {
    content: CONTENT.equalityDeletes,
    equality_ids: equalityIds.map(BigInt),
  };
  const filesByPart = new Map<number, number>();
  const awaitingDeletes: DataFile[] = [];
  const deleteFiles: WrittenDataFile[][] = [];

  async function create(planned: PlannedFile): Promise<OpenedFile> {
    const { part, rows, partition } = planned;
    // No two files share a name, so that folders which differ only in letter case may fall together.
    const earlier = filesByPart.get(part) ?? 0;
    filesByPart.set(part, earlier + 1);
    const stem = joinPaths(
      dataFolderOf(runId),
      partition?.folder ?? "",
      `${set.name}-${partName(part, earlier)}`,
    );
    const path = stem + writer.extension;
    const address = `${location}/${path}`;
    if (set.deletedLater) awaitingDeletes.push({ ...planned, stem, address });
    const { frame, splitOffsets, metrics } = measuringFrame(workspace, writer, leaves);
    const onClosed = (byteLength: number) =>
      describer.add(
        {
          path,
          rowCount: rows.count,
          byteLength,
          address,
          partition: partition?.values ?? [],
          metrics: metrics(),
          splitOffsets: layout.format === "avro" ? undefined : splitOffsets,
          overrides,
        },
        role,
      );
    return { file: await staging.create(path), frame: frame as FileFrame, onClosed };
  }

  async function onWritten(list?: RowList): Promise<void> {
    if (awaitingDeletes.length === 0) return;
    const { stageDeletes } = await import("./stage-deletes.ts");
    deleteFiles.push(await stageDeletes(target, set, awaitingDeletes.splice(0), list));
  }

  const { writesAtOffsets } = staging;
  await writeFiles({ pool, layout, writer, parts, writesAtOffsets, tally, offsets, create, onWritten });
  return [describer.finish(), ...deleteFiles].flat();
}

/**
 * Writes the data and delete files of every snapshot, or of part I of N of each, and closes the pool. They belong to
 * no table until a commit names them. Two attempts at one part may run at once: each puts the same bytes in place,
 * whole. `locations` has the absolute address of each table.
 */
export async function writeDataFiles(
  { dataset, pool, options }: OutputRun,
  runId: string,
  locations: string[],
  firstNumbers: FirstNumbers[],
): Promise<Written<WrittenDataFile[]>> {
  const setsByTable = dataset.tables.map((plan, table) =>
    Array.from(fileSetsOf(pool.workspace, plan, firstNumbers[table]!), (set) => ({
      set,
      parts: piecesOf(set, options),
    })),
  );
  const allParts = setsByTable.flat().flatMap(({ parts }) => parts);
  const rowCount = sumBy(allParts, ({ rows }) => rows.count);
  const tally = new Tally(rowCount, options.onProgress);
  const offsets = createOffsets(rowCount);
  const stagings: Staging[] = [];

  async function publishAll(): Promise<void> {
    for (const staging of stagings) await staging.publish();
  }

  try {
    const written: WrittenDataFile[][] = [];
    for (const [table, { name, evolution }] of dataset.tables.entries()) {
      const location = locations[table]!;
      const staging = (await openStorage(location, options.signal)).stage();
      stagings.push(staging);
      let deleteFileCount = 0;
      const countDeleteFile = () => {
        if (++deleteFileCount > MOST_DELETE_FILES) throw tooManyDeleteFilesError(name);
      };
      const { formatVersion } = evolution!.history;
      const target = { pool, staging, tally, offsets, table, location, formatVersion, countDeleteFile };
      for (const { set, parts } of setsByTable[table]!)
        written.push(await stageSet(target, runId, set, parts));
    }
    options.signal?.throwIfAborted();
    await Promise.all([pool.close(), publishAll()]);
    return { result: tally.result, receipt: written.flat() };
  } finally {
    await pool.close();
    for (const staging of stagings) await staging.discard();
  }
}
