import { type Layout, ofKinds } from "../layout.ts";

const TEXTS = ofKinds("string", "enum", "json");

export const LAYOUTS: Layout<"orc">[] = [
  {
    name: "bloom-filter",
    about: "Bloom filters",
    options: { writeBloomFilter: true },
    types: [
      ...TEXTS,
      ...ofKinds("float", "date", "time", "binary", "uuid", "fixed"),
      { kind: "int", signed: true },
      { kind: "int", bits: [8, 16, 32] },
    ],
    affectsFilters: true,
    excludes: ["no-row-index"],
  },
  { name: "no-row-index", about: "No row index", options: { rowIndexStride: 0 }, affectsFilters: true },
  {
    name: "small-row-groups",
    about: "An index entry for every two rows",
    options: { rowIndexStride: 2 },
    affectsFilters: true,
  },
  {
    name: "small-stripes",
    about: "A stripe for every three rows",
    options: { stripeSize: 3 },
    affectsFilters: true,
  },
  { name: "rle-v1", about: "Integers in version 1 of RLE", options: { integerRuns: "version1" } },
  { name: "direct-runs", about: "Integers packed in their least width", options: { integerRuns: "direct" } },
  { name: "short-repeats", about: "Integers in short repeats", options: { integerRuns: "short_repeat" } },
  { name: "delta-runs", about: "Integers in runs of deltas", options: { integerRuns: "delta" } },
  {
    name: "patched-base",
    about: "Integers in runs with a base and patches",
    options: { integerRuns: "patched_base" },
  },
  {
    name: "writer-time-zone",
    about: "Timestamps as a writer in Los Angeles stores them",
    options: { writerTimezone: "America/Los_Angeles" },
    types: [{ kind: "timestamp", utc: false }],
    affectsFilters: true,
  },
  {
    name: "dictionary",
    about: "Strings with a dictionary",
    options: { forceDictionary: true },
    types: TEXTS,
    excludes: ["direct"],
  },
  {
    name: "direct",
    about: "Strings without a dictionary",
    options: { useDictionary: false },
    types: TEXTS,
  },
  {
    name: "small-blocks",
    about: "Compression blocks that end inside runs and values",
    options: { compressionBlockSize: 61 },
    excludes: ["uncompressed"],
  },
  { name: "uncompressed", about: "No compression", options: { compression: "none" } },
  { name: "zlib", about: "ZLIB", options: { compression: "zlib" } },
  { name: "zstd", about: "ZSTD", options: { compression: "zstd" } },
  { name: "lz4", about: "LZ4", options: { compression: "lz4" } },
];
