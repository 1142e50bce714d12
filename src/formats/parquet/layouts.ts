import { INT64_DIGITS } from "../../schema/layout.ts";
import { MOST_DECIMAL_DIGITS } from "../../schema/type-syntax.ts";
import { type Layout, ofKinds, type TypePattern } from "../layout.ts";

type ParquetLayout = Layout<"parquet">;

const decimals = (least: number, most: number): TypePattern => ({ kind: "decimal", digits: [least, most] });

// The types by the physical type that they have by default.
const ON_INTEGERS = [...ofKinds("int", "date", "time", "timestamp"), decimals(1, INT64_DIGITS)];
const ON_BYTE_ARRAYS = ofKinds("string", "enum", "json", "binary", "bson", "geometry", "geography");
const ON_FIXED_BYTES: TypePattern[] = [
  ...ofKinds("uuid", "fixed"),
  { kind: "float", bits: [16] },
  decimals(INT64_DIGITS + 1, MOST_DECIMAL_DIGITS),
];
const ALL_BUT_BOOLEANS = [...ON_INTEGERS, ...ON_BYTE_ARRAYS, ...ON_FIXED_BYTES, ...ofKinds("float")];

const STATISTICS: ParquetLayout[] = [
  { name: "no-statistics", about: "No statistics", options: { writeStatistics: false } },
  { name: "page-index", about: "Column and offset indexes", options: { writePageIndex: true } },
];

const PAGES: ParquetLayout[] = [
  { name: "page-v2", about: "Data pages of version 2", options: { dataPageVersion: 2 } },
  { name: "one-row-pages", about: "A page for each row", options: { pageSize: 1 } },
  { name: "page-checksums", about: "A CRC for each page", options: { writePageChecksums: true } },
];

const ENCODINGS: ParquetLayout[] = [
  { name: "plain", about: "PLAIN, without a dictionary", options: { encoding: "plain" } },
  {
    name: "dictionary",
    about: "RLE_DICTIONARY",
    options: { encoding: "dictionary" },
    types: ALL_BUT_BOOLEANS,
  },
  {
    name: "delta_binary_packed",
    about: "DELTA_BINARY_PACKED",
    options: { encoding: "delta_binary_packed" },
    types: ON_INTEGERS,
    excludes: ["int96", "decimal-fixed", "decimal-fixed-9", "decimal-fixed-16", "decimal-bytes"],
  },
  {
    name: "delta_length_byte_array",
    about: "DELTA_LENGTH_BYTE_ARRAY",
    options: { encoding: "delta_length_byte_array" },
    types: ON_BYTE_ARRAYS,
  },
  {
    name: "delta_byte_array",
    about: "DELTA_BYTE_ARRAY",
    options: { encoding: "delta_byte_array" },
    types: [...ON_BYTE_ARRAYS, ...ON_FIXED_BYTES],
  },
  {
    name: "byte_stream_split",
    about: "BYTE_STREAM_SPLIT",
    options: { encoding: "byte_stream_split" },
    types: [...ON_INTEGERS, ...ON_FIXED_BYTES, ...ofKinds("float")],
    excludes: ["int96", "decimal-bytes"],
  },
];

function fixedDecimal(fixedLength: number, mostDigits: number): ParquetLayout {
  return {
    name: `decimal-fixed-${fixedLength}`,
    about: `Decimals in ${fixedLength} bytes, which is more than they need`,
    columns: [{ physicalType: "FIXED_LEN_BYTE_ARRAY", fixedLength }],
    types: [decimals(1, mostDigits)],
    excludes: ["decimal-fixed"],
  };
}

const TYPES: ParquetLayout[] = [
  {
    name: "decimal-int64",
    about: "Small decimals on INT64",
    columns: [{ physicalType: "INT64" }],
    types: [decimals(1, 9)],
  },
  {
    name: "decimal-fixed",
    about: "Decimals in the fewest fixed bytes",
    columns: [{ physicalType: "FIXED_LEN_BYTE_ARRAY" }],
    types: [decimals(1, INT64_DIGITS)],
  },
  fixedDecimal(9, INT64_DIGITS),
  fixedDecimal(16, 35),
  {
    name: "decimal-bytes",
    about: "Decimals on BYTE_ARRAY",
    columns: [{ physicalType: "BYTE_ARRAY" }],
    types: ofKinds("decimal"),
  },
  {
    name: "int96",
    about: "Timestamps as INT96",
    options: { useDeprecatedInt96Timestamps: true },
    types: ofKinds("timestamp"),
  },
  {
    name: "annotated-integers",
    about: "The INT annotation on integers that need none",
    columns: [{ annotateInteger: true }],
    types: [{ kind: "int", bits: [32, 64] }],
  },
];

const CODECS: ParquetLayout[] = [
  { name: "uncompressed", about: "No compression", options: { compression: "none" } },
  { name: "gzip", about: "GZIP", options: { compression: "gzip" } },
  { name: "zstd", about: "ZSTD", options: { compression: "zstd" } },
  { name: "brotli", about: "BROTLI", options: { compression: "brotli" } },
  { name: "lz4_raw", about: "LZ4_RAW", options: { compression: "lz4_raw" } },
  {
    name: "mixed-codecs",
    about: "Another codec for each column",
    columns: [{ compression: "gzip" }, { compression: "snappy" }, { compression: "none" }],
  },
];

export const LAYOUTS: ParquetLayout[] = [...STATISTICS, ...PAGES, ...ENCODINGS, ...TYPES, ...CODECS];
