import type { Transform } from "../../schema/iceberg-transform.ts";

export type FormatVersion = 2 | 3;
export const DATA_FORMATS = ["parquet", "avro", "orc"] as const;
export type DataFormat = (typeof DATA_FORMATS)[number];

export const WRITE_MODES = [
  "copy-on-write",
  "position-deletes",
  "equality-deletes",
  "deletion-vectors",
] as const;
export type WriteMode = (typeof WRITE_MODES)[number];

export const FIRST_PARTITION_FIELD_ID = 1000;

export interface PartitionField {
  id: number;
  name: string;
  sourceId: number;
  transform: Transform;
}

/** One snapshot. Its rows follow those of the append before it, or are all that the table holds after `batch`. */
export interface Append {
  schemaId: number;
  specId: number;
  format: DataFormat;
  firstRow: number;
  rowCount: number;
  /** The fields that hold their write default. */
  defaultedIds: number[];
  /** Set in a table with changes. */
  batch?: number;
}
