import { sumBy } from "../../../base/sum.ts";
import { type Staging, stageWholeFile } from "../../../storage/storage.ts";
import { suitsOneThread } from "../../../threads/inline.ts";
import type { WorkerPool } from "../../../threads/pool.ts";
import type { RowList } from "../../../write/partition/row-list.ts";
import type { Tally } from "../../../write/tally.ts";
import type { PlannedFile } from "../../../write/write-files.ts";
import { createDescriber, type WrittenDataFile } from "./data-file.ts";
import type { BatchDeletes } from "./deleted-positions.ts";
import type { FileSet } from "./file-sets.ts";
import { deleteFileFields } from "./manifest-fields.ts";

/** Where one table's files go. */
export interface TableTarget {
  pool: WorkerPool;
  staging: Staging;
  tally: Tally;
  /** Room for the row list of any of its sets. */
  offsets: Uint32Array;
  /** The table's place in its dataset. */
  table: number;
  /** Its absolute address. */
  location: string;
  formatVersion: number;
  /** Called before each file of position deletes. It may refuse. */
  countDeleteFile(): void;
}

export interface DataFile extends PlannedFile {
  /** Below the table's location, without the extension. */
  stem: string;
  address: string;
}

/** Writes the position deletes or deletion vectors of all later batches for some data files of a set. */
export async function stageDeletes(
  { pool, staging, tally, table, location, formatVersion, countDeleteFile }: TableTarget,
  { layout, deletedLater }: FileSet,
  dataFiles: DataFile[],
  list?: RowList,
): Promise<WrittenDataFile[]> {
  const { schemaId, specId, tuple } = layout;
  const usesVectors = formatVersion === 3;
  const describer = createDescriber(pool.workspace, layout, [], deleteFileFields(usesVectors, tuple));
  const assignments = dataFiles.map(({ stem, address: target, rows, partition }) => ({
    task: { address: target, rows, ranges: partition?.ranges },
    async receive(deletes?: BatchDeletes) {
      if (!deletes) return;
      const { batch, extension, bytes, entries } = deletes;
      const path = `${stem}-deletes-${batch}${extension}`;
      const [address, byteLength] = [`${location}/${path}`, bytes.length];
      const rowCount = Number(entries[0]!.record_count);
      countDeleteFile();
      const stagedAt = await stageWholeFile(staging, path, bytes);
      tally.addBytes(byteLength);
      tally.addFile({ path: stagedAt, rowCount, byteLength });
      const file = { path, address, rowCount, byteLength, partition: partition?.values ?? [], metrics: [] };
      describer.add(
        { ...file, overrides: entries[0] },
        { table, append: batch, schemaId, specId, deletes: usesVectors ? "vector" : "position", target },
      );
    },
  }));
  const inline = suitsOneThread(
    layout.rows.sizes,
    sumBy(dataFiles, ({ rows }) => rows.count),
  );
  const setup = { rows: deletedLater!, list, usesVectors };
  await pool.run({ kind: "icebergPositions", setup, results: "small", inline }, assignments);
  return describer.finish();
}
