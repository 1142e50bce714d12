import { type DataType, type Field, INT32, INT64, STRING } from "../../../schema/types.ts";

// The records of "Manifests" and "Manifest Lists" in Iceberg's table specification, as far as lakeproof fills them.

const BOOLEAN: DataType = { kind: "boolean" };
const BINARY: DataType = { kind: "binary" };

const required = (id: number, name: string, type: DataType): Field => ({ id, name, type, nullable: false });
const optional = (id: number, name: string, type: DataType): Field => ({ id, name, type, nullable: true });
const listOf = (id: number, type: DataType): DataType => ({
  kind: "list",
  element: required(id, "element", type),
});

/** From field ids to values. The id of the value follows that of the key. */
function byFieldId(keyId: number, type: DataType): DataType {
  return { kind: "map", key: required(keyId, "key", INT32), value: required(keyId + 1, "value", type) };
}

export function dataFileFields(partition: Field[]): Field[] {
  return [
    required(134, "content", INT32),
    required(100, "file_path", STRING),
    required(101, "file_format", STRING),
    required(102, "partition", { kind: "struct", fields: partition }),
    required(103, "record_count", INT64),
    required(104, "file_size_in_bytes", INT64),
    optional(109, "value_counts", byFieldId(119, INT64)),
    optional(110, "null_value_counts", byFieldId(121, INT64)),
    optional(137, "nan_value_counts", byFieldId(138, INT64)),
    optional(125, "lower_bounds", byFieldId(126, BINARY)),
    optional(128, "upper_bounds", byFieldId(129, BINARY)),
    optional(132, "split_offsets", listOf(133, INT64)),
  ];
}

/** What an entry holds ahead of its data file. */
export const ENTRY_HEAD_FIELDS = [
  required(0, "status", INT32),
  optional(1, "snapshot_id", INT64),
  optional(3, "sequence_number", INT64),
  optional(4, "file_sequence_number", INT64),
];

export const FIRST_ROW_ID_FIELD = optional(142, "first_row_id", INT64);

const entryOf = (fields: Field[]): Field[] => [
  ...ENTRY_HEAD_FIELDS,
  required(2, "data_file", { kind: "struct", fields }),
];

export function entryFields(partition: Field[], statesRowIds = false): Field[] {
  return entryOf([...dataFileFields(partition), ...(statesRowIds ? [FIRST_ROW_ID_FIELD] : [])]);
}

export function deleteFileFields(hasVectors: boolean, partition: Field[]): Field[] {
  return [
    ...dataFileFields(partition),
    optional(135, "equality_ids", listOf(136, INT32)),
    optional(143, "referenced_data_file", STRING),
    ...(hasVectors
      ? [optional(144, "content_offset", INT64), optional(145, "content_size_in_bytes", INT64)]
      : []),
  ];
}

export function deleteEntryFields(hasVectors: boolean, partition: Field[] = []): Field[] {
  return entryOf(deleteFileFields(hasVectors, partition));
}

const PARTITION_SUMMARY: DataType = {
  kind: "struct",
  fields: [
    required(509, "contains_null", BOOLEAN),
    optional(518, "contains_nan", BOOLEAN),
    optional(510, "lower_bound", BINARY),
    optional(511, "upper_bound", BINARY),
  ],
};

export function manifestFileFields(hasRowLineage: boolean): Field[] {
  return [
    required(500, "manifest_path", STRING),
    required(501, "manifest_length", INT64),
    required(502, "partition_spec_id", INT32),
    required(517, "content", INT32),
    required(515, "sequence_number", INT64),
    required(516, "min_sequence_number", INT64),
    required(503, "added_snapshot_id", INT64),
    required(504, "added_files_count", INT32),
    required(505, "existing_files_count", INT32),
    required(506, "deleted_files_count", INT32),
    required(512, "added_rows_count", INT64),
    required(513, "existing_rows_count", INT64),
    required(514, "deleted_rows_count", INT64),
    optional(507, "partitions", listOf(508, PARTITION_SUMMARY)),
    ...(hasRowLineage ? [optional(520, "first_row_id", INT64)] : []),
  ];
}
