// Apart from the readers, so that the library's public types need none of theirs.
export const INPUT_FORMATS = ["parquet", "orc", "avro", "arrow", "jsonl", "csv"] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];
