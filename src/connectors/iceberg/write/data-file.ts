import { bytesOfLiteral } from "../../../batch/literals.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Literal } from "../../../schema/types.ts";
import type { WriterOptions } from "../../../schema/writer-options.ts";
import type { DataFormat } from "../../../spec/history/history.ts";
import type { MeasuredLeaf } from "../leaves.ts";
import { CONTENT } from "../metadata.ts";
import { encodeRecords, type RecordValues } from "./avro-records.ts";
import { boundsOf } from "./bounds.ts";
import { dataFileFields } from "./manifest-fields.ts";
import type { LeafMetrics } from "./metrics.ts";
import type { TupleField } from "./partition-tuple.ts";

/** Where a file belongs. */
export interface FileRole {
  /** The table's place in its dataset. */
  table: number;
  /** The append's place in the table's history. */
  append: number;
  /** Those under which its partition was made. */
  schemaId: number;
  specId: number;
  /** Set for a delete file. */
  deletes?: "position" | "vector" | "equality";
  /** The address of the data file that it deletes positions of. */
  target?: string;
}

/** What a commit needs to know of a data file or a delete file. It survives `JSON.stringify`. */
export interface WrittenDataFile extends FileRole {
  /** Below the table's location. */
  path: string;
  rowCount: number;
  byteLength: number;
  /** In base 64, each value as a vector holds it. */
  partition: (string | null)[];
  /** In base 64, its `data_file` record. That takes far less memory than the counts and bounds in it would. */
  record: string;
}

export interface FinishedFile {
  /** Below the table's location. */
  path: string;
  address: string;
  rowCount: number;
  byteLength: number;
  partition: Literal[];
  /** One for each measured leaf. */
  metrics: LeafMetrics[];
  /** Where its row groups or stripes start. */
  splitOffsets?: number[];
  /** What the record of a delete file holds besides. */
  overrides?: RecordValues;
}

interface Described {
  format: DataFormat;
  tuple: TupleField[];
  metricsOptions?: WriterOptions["iceberg"];
}

/** Files wait for their records until they have so many leaves' metrics together. */
const MOST_WAITING_METRICS = 512;

const base64Of = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");

function recordOf(
  file: FinishedFile,
  { format, metricsOptions }: Described,
  leaves: MeasuredLeaf[],
): RecordValues {
  const { writeBounds = true, writeCounts = true } = metricsOptions ?? {};
  const rowCount = BigInt(file.rowCount);
  const valueCounts: Literal[] = [];
  const nullCounts: Literal[] = [];
  const nanCounts: Literal[] = [];
  const lowers: Literal[] = [];
  const uppers: Literal[] = [];
  leaves.forEach((leaf, place) => {
    const { extremes, nullCount, nanCount } = file.metrics[place]!;
    const id = BigInt(leaf.id);
    valueCounts.push([id, rowCount]);
    nullCounts.push([id, BigInt(nullCount)]);
    if (leaf.type.kind === "float") nanCounts.push([id, BigInt(nanCount)]);
    const bounds = extremes && boundsOf(leaf.type, extremes);
    if (bounds?.lower) lowers.push([id, bounds.lower]);
    if (bounds?.upper) uppers.push([id, bounds.upper]);
  });
  return {
    content: CONTENT.data,
    file_path: file.address,
    file_format: format.toUpperCase(),
    partition: file.partition,
    record_count: rowCount,
    file_size_in_bytes: BigInt(file.byteLength),
    value_counts: writeCounts ? valueCounts : null,
    null_value_counts: writeCounts ? nullCounts : null,
    nan_value_counts: writeCounts ? nanCounts : null,
    lower_bounds: writeBounds ? lowers : null,
    upper_bounds: writeBounds ? uppers : null,
    split_offsets: file.splitOffsets?.map(BigInt) ?? null,
    ...file.overrides,
  };
}

/** Describes the files of one append. */
export function createDescriber(
  workspace: Workspace,
  layout: Described,
  leaves: MeasuredLeaf[],
  recordFields = dataFileFields(layout.tuple),
) {
  const { tuple } = layout;
  const waiting: (FinishedFile & { role: FileRole })[] = [];
  const described: WrittenDataFile[] = [];

  function describeWaiting(): void {
    const files = waiting.splice(0);
    const values = files.map((file) => recordOf(file, layout, leaves));
    const records = encodeRecords(workspace, recordFields, values);
    for (const [index, { path, rowCount, byteLength, partition: literals, role }] of files.entries()) {
      const partition = literals.map((value, field) =>
        value === null ? null : base64Of(bytesOfLiteral(workspace, tuple[field]!.type, value)),
      );
      described.push({ ...role, path, rowCount, byteLength, partition, record: base64Of(records[index]!) });
    }
  }

  return {
    add(file: FinishedFile, role: FileRole): void {
      if (waiting.push({ ...file, role }) * Math.max(leaves.length, 1) >= MOST_WAITING_METRICS)
        describeWaiting();
    },
    /** All the files, in the order in which they were added. */
    finish(): WrittenDataFile[] {
      describeWaiting();
      return described;
    },
  };
}
