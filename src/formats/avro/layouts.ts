import type { Layout } from "../layout.ts";

export const LAYOUTS: Layout<"avro">[] = [
  { name: "one-row-blocks", about: "A block for each row", options: { blockSize: 1 } },
  { name: "uncompressed", about: "No compression", options: { compression: "none" } },
  { name: "deflate", about: "Deflate", options: { compression: "deflate" } },
  { name: "zstd", about: "Zstandard", options: { compression: "zstd" } },
];
