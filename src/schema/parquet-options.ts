import type { DataType } from "./types.ts";

export const PARQUET_CODECS = ["none", "snappy", "gzip", "zstd", "brotli", "lz4_raw", "lz4_hadoop"] as const;
export type ParquetCodec = (typeof PARQUET_CODECS)[number];

export const PARQUET_ENCODINGS = [
  "plain",
  "dictionary",
  "delta_binary_packed",
  "delta_length_byte_array",
  "delta_byte_array",
  "byte_stream_split",
  "rle",
] as const;
export type ParquetEncoding = (typeof PARQUET_ENCODINGS)[number];

/** The values of the options that choose among forms of the same content. The first is the default. */
export const PARQUET_FORMS = {
  v2Compression: ["unless_empty", "always", "implied", "marked_if_empty", "never"],
  boundFields: ["both", "current", "deprecated"],
  // Logical types alone would break the specification, which demands the converted type beside each.
  annotations: ["both", "converted"],
  fieldIds: ["all", "none", "odd"],
  listLayout: ["standard", "legacy_names", "two_level", "tuple", "repeated"],
  mapLayout: ["standard", "legacy_names", "map_key_value"],
  arrowSchema: ["none", "plain", "dictionary", "large", "view"],
  emptyRowGroups: ["none", "first", "middle", "last"],
} as const;

export type ParquetForm<Option extends keyof typeof PARQUET_FORMS> = (typeof PARQUET_FORMS)[Option][number];

export type PhysicalType =
  "BOOLEAN" | "INT32" | "INT64" | "INT96" | "FLOAT" | "DOUBLE" | "BYTE_ARRAY" | "FIXED_LEN_BYTE_ARRAY";

/** Options that a file sets for all columns and that a column may set for itself. */
export interface ParquetPageOptions {
  compression: ParquetCodec;
  /** The most bytes of values in a page, before compression. A page holds at least one row. */
  pageSize: number;
  dataPageVersion: 1 | 2;
  /** Where it is unset or does not suit a column's physical type: a dictionary if it helps, else plain. */
  encoding?: ParquetEncoding;
  useDictionary: boolean;
  writeStatistics: boolean;
  writePageIndex: boolean;
  writePageChecksums: boolean;
  writeBloomFilter?: boolean;
  bloomFilterFpp?: number;
  maxPageRows?: number;
  /** Counts nulls and empty lists too, and ends a page even inside a row. */
  maxPageValues?: number;
  v2Compression?: ParquetForm<"v2Compression">;
  gzipMembers?: number;
  maxDictionaryEntries?: number;
  /** Every second row group has no dictionary. */
  alternateDictionary?: boolean;
  usePlainDictionaryTag?: boolean;
  writeEncodingStats?: boolean;
  writeNullCounts?: boolean;
  writeNanCounts?: boolean;
  writePageStatistics?: boolean;
  writeBoundaryOrder?: boolean;
  boundFields?: ParquetForm<"boundFields">;
  statisticsTruncateLength?: number;
}

/** How one leaf column is stored. */
export interface ParquetColumnOptions extends Partial<ParquetPageOptions> {
  physicalType?: PhysicalType;
  /** Bytes of a decimal on FIXED_LEN_BYTE_ARRAY. */
  fixedLength?: number;
  /** Annotates a signed 32- or 64-bit integer, which needs no annotation. */
  annotateInteger?: boolean;
  /** For a variant: the values that fit this type get columns of their own. */
  shredding?: DataType;
}

/** How the footer states the schema. */
export type ParquetSchemaOptions = {
  [Option in "annotations" | "fieldIds" | "listLayout" | "mapLayout" | "arrowSchema"]?: ParquetForm<Option>;
};

export interface ParquetOptions extends Partial<ParquetPageOptions>, ParquetSchemaOptions {
  /** Rows in a row group. */
  rowGroupSize?: number;
  useDeprecatedInt96Timestamps?: boolean;
  emptyRowGroups?: ParquetForm<"emptyRowGroups">;
  /** By the id of a leaf field. */
  columns?: Record<number, ParquetColumnOptions>;
}

export const DEFAULT_PAGE_OPTIONS: ParquetPageOptions = {
  compression: "snappy",
  pageSize: 1 << 20,
  dataPageVersion: 1,
  useDictionary: true,
  writeStatistics: true,
  writePageIndex: false,
  writePageChecksums: false,
};
