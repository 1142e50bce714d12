import type { CodecName } from "../../codecs/codec.ts";

// "Object Container Files" in the Avro specification.

export const MAGIC = Buffer.from("Obj\x01", "latin1");
export const SYNC_BYTES = 16;
export const LONGEST_VARINT = 10;
/** A Snappy block ends with the big-endian CRC-32 of its uncompressed bytes. */
export const CHECKSUM_BYTES = 4;

export const SCHEMA_KEY = "avro.schema";
export const CODEC_KEY = "avro.codec";

/** Avro's name for each codec. */
export const CODEC_NAMES = {
  none: "null",
  deflate: "deflate",
  snappy: "snappy",
  zstd: "zstandard",
} satisfies Partial<Record<CodecName | "none", string>>;

export type AvroCodec = keyof typeof CODEC_NAMES;
