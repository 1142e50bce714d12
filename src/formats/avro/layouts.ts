import { type Layout, ofKinds } from "../layout.ts";

export const LAYOUTS: Layout<"avro">[] = [
  {
    name: "sized-blocks",
    about: "Arrays and maps whose blocks state their bytes",
    options: { writeBlockSizes: true },
    types: ofKinds("list", "map"),
  },
  {
    name: "many-blocks",
    about: "Arrays and maps in blocks of two items",
    options: { maxBlockItems: 2 },
    types: ofKinds("list", "map"),
  },
  { name: "null-last", about: "Unions that end with null", options: { nullBranch: "last" } },
  {
    name: "decimal-bytes",
    about: "Decimals as bytes",
    options: { decimalStorage: "bytes" },
    types: ofKinds("decimal"),
  },
  { name: "one-row-blocks", about: "A block for each row", options: { blockSize: 1 } },
  { name: "uncompressed", about: "No compression", options: { compression: "none" } },
  { name: "deflate", about: "Deflate", options: { compression: "deflate" } },
  { name: "zstd", about: "Zstandard", options: { compression: "zstd" } },
];
