import { INT64_DIGITS } from "../../schema/layout.ts";
import type { ParquetOptions } from "../../schema/parquet-options.ts";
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

/** The types whose bounds the deprecated fields can hold. */
const SIGNED: TypePattern[] = [
  ...ofKinds("boolean", "date", "time", "timestamp"),
  { kind: "int", signed: true },
  { kind: "float", bits: [32, 64] },
  decimals(1, INT64_DIGITS),
];
const DECIMALS_ON_BYTES = ["decimal-fixed", "decimal-fixed-9", "decimal-fixed-16", "decimal-bytes"];

function affectingFilters(layouts: ParquetLayout[]): ParquetLayout[] {
  return layouts.map((layout) => ({ ...layout, affectsFilters: true }));
}

function ofStatistics(layout: ParquetLayout): ParquetLayout {
  return { ...layout, excludes: ["no-statistics", ...(layout.excludes ?? [])] };
}

const STATISTICS = affectingFilters([
  {
    name: "bloom-filter",
    about: "Bloom filters",
    options: { writeBloomFilter: true },
    types: ALL_BUT_BOOLEANS,
  },
  ofStatistics({
    name: "no-null-count",
    about: "Statistics without null_count",
    options: { writeNullCounts: false },
  }),
  ofStatistics({
    name: "no-nan-count",
    about: "Statistics without nan_count",
    options: { writeNanCounts: false },
    types: ofKinds("float"),
  }),
  { name: "no-statistics", about: "No statistics", options: { writeStatistics: false } },
  { name: "page-index", about: "Column and offset indexes", options: { writePageIndex: true } },
  {
    name: "uneven-pages",
    about: "Pages whose edges differ by column",
    columns: [{ maxPageRows: 1 }, { maxPageRows: 3 }, { maxPageRows: 2 }],
    needs: ["page-index"],
    excludes: ["one-row-pages"],
  },
  ofStatistics({
    name: "boundary-order",
    about: "Column indexes that say when their pages are sorted",
    options: { writeBoundaryOrder: true, maxPageRows: 2 },
    types: [...ON_INTEGERS, ...ON_FIXED_BYTES, ...ofKinds("boolean", "float", "string", "enum", "binary")],
    needs: ["page-index"],
    excludes: ["int96"],
  }),
  ofStatistics({
    name: "truncated-statistics",
    about: "Bounds that are cut to two bytes",
    options: { statisticsTruncateLength: 2 },
    types: ofKinds("string", "binary"),
  }),
  ofStatistics({
    name: "deprecated-statistics",
    about: "Bounds only in min and max, as old writers have them",
    options: { boundFields: "deprecated" },
  }),
  ofStatistics({
    name: "no-deprecated-statistics",
    about: "Bounds only in min_value and max_value",
    options: { boundFields: "current" },
    types: SIGNED,
    excludes: ["int96", ...DECIMALS_ON_BYTES],
  }),
  ofStatistics({
    name: "page-statistics",
    about: "Statistics in the page headers",
    options: { writePageStatistics: true },
  }),
]);

function v2Pages(name: string, about: string, options: ParquetOptions): ParquetLayout {
  return { name, about, options, needs: ["page-v2"], excludes: ["uncompressed", "mixed-codecs"] };
}

/** Each null gets a page whose values take no bytes. */
const EMPTY_PAGES = { encoding: "plain", maxPageRows: 1 } as const;

const PAGES: ParquetLayout[] = [
  {
    name: "split-rows",
    about: "Rows that go on in the next page",
    options: { maxPageValues: 2 },
    types: ofKinds("list", "map"),
    excludes: ["page-v2", "page-index"],
  },
  { name: "page-v2", about: "Data pages of version 2", options: { dataPageVersion: 2 } },
  v2Pages("empty-v2-marked", "Pages of nulls that are marked as compressed and have no body", {
    v2Compression: "marked_if_empty",
    ...EMPTY_PAGES,
  }),
  v2Pages("empty-v2-compressed", "Pages of nulls whose empty body is compressed", {
    v2Compression: "always",
    ...EMPTY_PAGES,
  }),
  v2Pages("v2-uncompressed", "Uncompressed pages in a column that has a codec", { v2Compression: "never" }),
  v2Pages("v2-implied-compression", "Pages that leave is_compressed at its default", {
    v2Compression: "implied",
  }),
  { name: "one-row-pages", about: "A page for each row", options: { maxPageRows: 1 }, affectsFilters: true },
  { name: "page-checksums", about: "A CRC for each page", options: { writePageChecksums: true } },
];

const ROW_GROUPS = affectingFilters([
  {
    name: "empty-group-first",
    about: "A row group without rows at the start",
    options: { emptyRowGroups: "first" },
  },
  {
    name: "empty-group-middle",
    about: "Row groups without rows between the others",
    options: { emptyRowGroups: "middle", rowGroupSize: 2 },
  },
  {
    name: "empty-group-last",
    about: "A row group without rows at the end",
    options: { emptyRowGroups: "last" },
  },
  { name: "one-row-groups", about: "A row group for each row", options: { rowGroupSize: 1 } },
]);

function dictionaries(name: string, about: string, options: ParquetOptions): ParquetLayout {
  return { name, about, options, types: ALL_BUT_BOOLEANS, needs: ["dictionary"], affectsFilters: true };
}

const ENCODINGS: ParquetLayout[] = [
  { name: "plain", about: "PLAIN, without a dictionary", options: { encoding: "plain" } },
  {
    name: "dictionary",
    about: "RLE_DICTIONARY",
    options: { encoding: "dictionary" },
    types: ALL_BUT_BOOLEANS,
    affectsFilters: true,
  },
  dictionaries("plain-dictionary", "The older tag PLAIN_DICTIONARY", { usePlainDictionaryTag: true }),
  dictionaries("dictionary-fallback", "Plain pages after a full dictionary", {
    maxDictionaryEntries: 2,
    maxPageRows: 1,
  }),
  dictionaries("alternate-dictionary", "A dictionary in every second row group", {
    alternateDictionary: true,
    rowGroupSize: 2,
  }),
  dictionaries("no-encoding-stats", "No counts of the pages of each encoding", { writeEncodingStats: false }),
  { name: "rle", about: "Booleans in RLE", options: { encoding: "rle" }, types: ofKinds("boolean") },
  {
    name: "delta_binary_packed",
    about: "DELTA_BINARY_PACKED",
    options: { encoding: "delta_binary_packed" },
    types: ON_INTEGERS,
    excludes: ["int96", ...DECIMALS_ON_BYTES],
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

const TYPES = affectingFilters([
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
    types: [{ kind: "int", bits: [32, 64], signed: true }],
  },
]);

/** The types that have both annotations, each of which says all. */
const TWICE_ANNOTATED: TypePattern[] = [
  ...ofKinds("string", "enum", "json", "bson", "date", "decimal", "list", "map"),
  { kind: "int", bits: [8, 16] },
  { kind: "int", signed: false },
  { kind: "time", utc: true, units: ["s", "ms", "us"] },
  { kind: "timestamp", utc: true, units: ["s", "ms", "us"] },
];
const ARROW_BYTES = ofKinds("string", "enum", "binary", "bson", "geometry", "geography");
const TWO_LEVELS: TypePattern[] = [{ kind: "list", fits: "two levels" }];

const SCHEMAS: ParquetLayout[] = [
  ...affectingFilters([
    { name: "arrow-schema", about: "ARROW:schema", options: { arrowSchema: "plain" } },
    {
      name: "arrow-dictionary",
      about: "An ARROW:schema that calls the columns dictionaries",
      options: { arrowSchema: "dictionary" },
      types: [...ARROW_BYTES, ...ofKinds("int", "float", "decimal", "date", "time", "timestamp", "fixed")],
    },
    {
      name: "arrow-large",
      about: "An ARROW:schema with 64-bit offsets",
      options: { arrowSchema: "large" },
      types: [...ARROW_BYTES, ...ofKinds("list")],
    },
    {
      name: "arrow-view",
      about: "An ARROW:schema with views",
      options: { arrowSchema: "view" },
      types: ARROW_BYTES,
    },
    {
      name: "converted-types",
      about: "Only the older annotation",
      options: { annotations: "converted" },
      types: TWICE_ANNOTATED,
      excludes: ["int96"],
    },
  ]),
  { name: "no-field-ids", about: "No field ids", options: { fieldIds: "none" } },
  { name: "partial-field-ids", about: "Only some fields have ids", options: { fieldIds: "odd" } },
  {
    name: "two-level-lists",
    about: "Lists of two levels, as parquet-avro has them",
    options: { listLayout: "two_level" },
    types: TWO_LEVELS,
  },
  {
    name: "tuple-lists",
    about: "Lists of two levels, as parquet-thrift has them",
    options: { listLayout: "tuple" },
    types: TWO_LEVELS,
  },
  {
    name: "bare-repeated",
    about: "Lists as repeated fields without a group",
    options: { listLayout: "repeated" },
    types: [{ kind: "list", fits: "bare repeated" }],
    restricts: ["list", "map"],
  },
  {
    name: "legacy-list-names",
    about: "Lists with Hive's inner names",
    options: { listLayout: "legacy_names" },
    types: ofKinds("list"),
  },
  {
    name: "legacy-map-names",
    about: "Maps with Hive's inner group",
    options: { mapLayout: "legacy_names" },
    types: ofKinds("map"),
  },
  {
    name: "map-key-value",
    about: "Maps annotated MAP_KEY_VALUE",
    options: { mapLayout: "map_key_value" },
    types: ofKinds("map"),
  },
];

const CODECS: ParquetLayout[] = [
  { name: "uncompressed", about: "No compression", options: { compression: "none" } },
  { name: "gzip", about: "GZIP", options: { compression: "gzip" } },
  {
    name: "gzip-members",
    about: "GZIP with several members in a page",
    options: { gzipMembers: 3 },
    needs: ["gzip"],
  },
  { name: "zstd", about: "ZSTD", options: { compression: "zstd" } },
  { name: "brotli", about: "BROTLI", options: { compression: "brotli" } },
  { name: "lz4_raw", about: "LZ4_RAW", options: { compression: "lz4_raw" } },
  { name: "lz4_hadoop", about: "LZ4 in Hadoop's blocks", options: { compression: "lz4_hadoop" } },
  {
    name: "mixed-codecs",
    about: "Another codec for each column",
    columns: [{ compression: "gzip" }, { compression: "snappy" }, { compression: "none" }],
  },
];

export const LAYOUTS: ParquetLayout[] = [
  ...STATISTICS,
  ...PAGES,
  ...SCHEMAS,
  ...ENCODINGS,
  ...TYPES,
  ...ROW_GROUPS,
  ...CODECS,
];
