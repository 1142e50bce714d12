import { type Layout, ofKinds } from "../layout.ts";

export const LAYOUTS: Layout<"orc">[] = [
  { name: "no-row-index", about: "No row index", options: { rowIndexStride: 0 } },
  { name: "small-row-groups", about: "An index entry for every two rows", options: { rowIndexStride: 2 } },
  {
    name: "direct",
    about: "Strings without a dictionary",
    options: { useDictionary: false },
    types: ofKinds("string", "enum", "json"),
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
