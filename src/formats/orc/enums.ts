import type { CodecName } from "../../codecs/codec.ts";

// The enums of orc_proto.proto. In the arrays, a name's index is its number.

export const MAGIC = "ORC";

export const TYPE_KINDS = [
  "boolean",
  "tinyint",
  "smallint",
  "int",
  "bigint",
  "float",
  "double",
  "string",
  "binary",
  "timestamp",
  "list",
  "map",
  "struct",
  "union",
  "decimal",
  "date",
  "varchar",
  "char",
  "timestamp_instant",
  "geometry",
  "geography",
] as const;

export type TypeKind = (typeof TYPE_KINDS)[number];

/** The kinds whose Bloom filters lakeproof writes and checks. */
export const HASHED_AS_NUMBERS: TypeKind[] = [
  "tinyint",
  "smallint",
  "int",
  "bigint",
  "date",
  "float",
  "double",
];
export const HASHED_AS_BYTES: TypeKind[] = ["string", "varchar", "binary"];

export const STREAMS = {
  present: 0,
  data: 1,
  length: 2,
  dictionaryData: 3,
  secondary: 5,
  rowIndex: 6,
  bloomFilterUtf8: 8,
} as const;

export type StreamName = keyof typeof STREAMS;

export const ENCODINGS = ["DIRECT", "DICTIONARY", "DIRECT_V2", "DICTIONARY_V2"] as const;

export type Encoding = (typeof ENCODINGS)[number];

export const COMPRESSIONS = ["none", "zlib", "snappy", "lzo", "lz4", "zstd", "brotli"] as const;

export const CODECS = {
  zlib: "deflate",
  snappy: "snappy",
  lz4: "lz4-block",
  zstd: "zstd",
  brotli: "brotli",
} as const satisfies Record<string, CodecName>;

export const CALENDARS = { hybrid: 1, proleptic: 2 } as const;

/** Before each block of a compressed stream: its length times two, plus one if it is stored as it is. */
export const BLOCK_HEADER_BYTES = 3;
export const DEFAULT_BLOCK_BYTES = 1 << 18;

/** Writers that the ORC project has given a number. */
export const WRITERS = ["ORC Java", "ORC C++", "Presto", "Scritchley Go", "Trino", "cuDF"] as const;
/** Far from those numbers, so that readers apply no other writer's workarounds. */
export const OWN_WRITER = 0x4c50;

/** Statistics state a timestamp in milliseconds, and the nanoseconds past them apart. */
export const NANOS_PER_MILLISECOND = 1_000_000n;
