import type { CodecName } from "../../codecs/codec.ts";
import type { ParquetCodec, PhysicalType } from "../../schema/parquet-options.ts";
import { EXACT_TYPE_KEY } from "../format.ts";

// The numbers that parquet.thrift gives to names.

export const MAGIC = "PAR1";

/** The key of the footer's metadata that gives a leaf's type, where Parquet's schema cannot. */
export function exactTypeKey(leafIndex: number): string {
  return `${EXACT_TYPE_KEY}.${leafIndex}`;
}

export const PHYSICAL_TYPES: Record<PhysicalType, number> = {
  BOOLEAN: 0,
  INT32: 1,
  INT64: 2,
  INT96: 3,
  FLOAT: 4,
  DOUBLE: 5,
  BYTE_ARRAY: 6,
  FIXED_LEN_BYTE_ARRAY: 7,
};

export const REPETITIONS = { required: 0, optional: 1, repeated: 2 } as const;

export const PAGE_TYPES = { data: 0, dictionary: 2, dataV2: 3 } as const;

export const ENCODINGS = {
  plain: 0,
  plain_dictionary: 2,
  rle: 3,
  delta_binary_packed: 5,
  delta_length_byte_array: 6,
  delta_byte_array: 7,
  dictionary: 8,
  byte_stream_split: 9,
} as const;

export const CODECS: Record<ParquetCodec, { id: number; name: CodecName | "none" }> = {
  none: { id: 0, name: "none" },
  snappy: { id: 1, name: "snappy" },
  gzip: { id: 2, name: "gzip" },
  brotli: { id: 4, name: "brotli" },
  lz4_hadoop: { id: 5, name: "lz4-block" },
  zstd: { id: 6, name: "zstd" },
  lz4_raw: { id: 7, name: "lz4-block" },
};

// The names of all members of an enum, by number, since a file may hold those that are never written here.

export const PHYSICAL_TYPE_NAMES = Object.keys(PHYSICAL_TYPES) as PhysicalType[];

export const ENCODING_NAMES = [
  "PLAIN",
  "GROUP_VAR_INT",
  "PLAIN_DICTIONARY",
  "RLE",
  "BIT_PACKED",
  "DELTA_BINARY_PACKED",
  "DELTA_LENGTH_BYTE_ARRAY",
  "DELTA_BYTE_ARRAY",
  "RLE_DICTIONARY",
  "BYTE_STREAM_SPLIT",
  "ALP",
];

export const CODEC_NAMES = ["UNCOMPRESSED", "SNAPPY", "GZIP", "LZO", "BROTLI", "LZ4", "ZSTD", "LZ4_RAW"];

export const CONVERTED_TYPE_NAMES = [
  "UTF8",
  "MAP",
  "MAP_KEY_VALUE",
  "LIST",
  "ENUM",
  "DECIMAL",
  "DATE",
  "TIME_MILLIS",
  "TIME_MICROS",
  "TIMESTAMP_MILLIS",
  "TIMESTAMP_MICROS",
  "UINT_8",
  "UINT_16",
  "UINT_32",
  "UINT_64",
  "INT_8",
  "INT_16",
  "INT_32",
  "INT_64",
  "JSON",
  "BSON",
  "INTERVAL",
];

/** The field of the `ColumnOrder` union by which values sort as their type says. */
export const TYPE_DEFINED_ORDER = 1;
