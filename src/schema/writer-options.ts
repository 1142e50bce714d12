import { PARQUET_CODECS, type ParquetOptions } from "./parquet-options.ts";

// What users may say about each format. It is kept apart from src/formats because a spec is checked, and its JSON
// Schema and TypeScript type are made, by a layer that knows no reader or writer.

/** An option's values, and its description for editors. A whole number without `max` may be any 32-bit count. */
export type OptionRule = { about: string } & (
  | { kind: "wholeNumber"; min: number; max?: number }
  | { kind: "flag" | "text" | "filledText" }
  | { kind: "choice"; names: readonly string[] }
);

export interface FormatRules {
  title: string;
  codecs: readonly string[];
  /** Other names that the format's own tools give its codecs. */
  codecSpellings?: Record<string, string>;
  /** The keys of `writerOptions.<format>`, beside `compression`. */
  options: Record<string, OptionRule>;
}

/** Whose escapes, nulls and forms of values a CSV file has. */
export const CSV_DIALECTS = ["rfc4180", "spark", "postgresql", "redshift"] as const;
export type CsvDialect = (typeof CSV_DIALECTS)[number];

const TEXT_CODECS = ["none", "gzip", "zstd"] as const;
const TEXT_OPTIONS = {
  delimiter: { kind: "filledText", about: "The text between fields." },
  nullText: { kind: "text", about: "The text for null." },
} as const;

export const FORMAT_RULES = {
  // Parquet's options lie at the top of `writerOptions` and on single columns. See parquet-options.ts.
  parquet: { title: "Parquet", codecs: PARQUET_CODECS, codecSpellings: { lz4: "lz4_raw" }, options: {} },
  orc: {
    title: "ORC",
    codecs: ["none", "zlib", "snappy", "zstd", "lz4"],
    options: {
      stripeSize: { kind: "wholeNumber", min: 1, about: "Rows in a stripe." },
      rowIndexStride: {
        kind: "wholeNumber",
        min: 0,
        about: "Rows for each entry of the row index; 0 writes no index.",
      },
      // A chunk's header has 23 bits for its length.
      compressionBlockSize: {
        kind: "wholeNumber",
        min: 1,
        max: 2 ** 23 - 1,
        about: "Bytes that are compressed together.",
      },
      useDictionary: { kind: "flag", about: "Whether to use a dictionary where it helps." },
      forceDictionary: {
        kind: "flag",
        about: "Whether strings get a dictionary even if they do not repeat.",
      },
      integerRuns: {
        kind: "choice",
        names: ["auto", "version1", "direct", "short_repeat", "delta", "patched_base"],
        about: "The kind of run that integers take wherever they allow it.",
      },
      writeBloomFilter: { kind: "flag", about: "Whether each entry of the row index has a Bloom filter." },
      writeCalendar: { kind: "flag", about: "Whether the footer says that dates are proleptic Gregorian." },
      writerTimezone: {
        kind: "filledText",
        about: "The zone in which timestamps without a zone are stored.",
      },
    },
  },
  avro: {
    title: "Avro",
    codecs: ["none", "deflate", "snappy", "zstd"],
    options: {
      // Each thread holds a block several times over while it compresses it.
      blockSize: {
        kind: "wholeNumber",
        min: 1,
        max: 2 ** 27,
        about: "Bytes in a block, roughly, before compression.",
      },
      icebergTimestamps: {
        kind: "flag",
        about: "Whether timestamps without a zone take Iceberg's form, in place of Avro's local ones.",
      },
      schema: { kind: "filledText", about: "The text of an Avro schema, under which the rows are written." },
      nullBranch: { kind: "choice", names: ["first", "last"], about: "Where null stands in a union." },
      decimalStorage: { kind: "choice", names: ["fixed", "bytes"], about: "The type that holds a decimal." },
      maxBlockItems: {
        kind: "wholeNumber",
        min: 1,
        about: "The most items in a block of an array or a map.",
      },
      writeBlockSizes: { kind: "flag", about: "Whether the blocks of arrays and maps state their bytes." },
    },
  },
  arrow: {
    title: "Arrow IPC",
    codecs: ["none", "lz4", "zstd"],
    codecSpellings: { lz4_frame: "lz4" },
    options: {
      layout: { kind: "choice", names: ["file", "stream"], about: "The IPC layout." },
      batchSize: { kind: "wholeNumber", min: 1, about: "Rows in a record batch." },
    },
  },
  jsonl: { title: "JSON lines", codecs: TEXT_CODECS, options: {} },
  csv: {
    title: "CSV",
    codecs: TEXT_CODECS,
    options: {
      dialect: {
        kind: "choice",
        names: CSV_DIALECTS,
        about: "The system whose CSV to write. rfc4180 by default.",
      },
      ...TEXT_OPTIONS,
      header: { kind: "flag", about: "Whether the first line names the columns." },
    },
  },
  delimited: { title: "delimited text", codecs: TEXT_CODECS, options: TEXT_OPTIONS },
  // The codecs that Parquet, Avro and ORC all have. It overrules the codec of each format of data files.
  iceberg: {
    title: "Iceberg",
    codecs: ["none", "snappy", "gzip", "zstd"],
    options: {
      writePartitionColumns: {
        kind: "flag",
        about: "Whether appended files hold the columns that their identity partitions give.",
      },
      writeBounds: { kind: "flag", about: "Whether manifests hold each column's least and greatest value." },
      writeCounts: { kind: "flag", about: "Whether manifests count each column's values, nulls and NaNs." },
    },
  },
} as const satisfies Record<string, FormatRules>;

type Rules = typeof FORMAT_RULES;

/** What `format` may be: a format of files, or of tables. */
export type FormatName = keyof Rules;
export type FileFormat = Exclude<FormatName, "iceberg">;
/** Delimited text describes no columns, so it is read only with its control file. */
export type InputFormat = Exclude<FileFormat, "delimited">;

export const FORMAT_CODECS = Object.fromEntries(
  Object.entries<FormatRules>(FORMAT_RULES).map(([format, { codecs }]) => [format, codecs]),
) as { [Format in FormatName]: Rules[Format]["codecs"] };

type ValueOf<Rule> = Rule extends { names: readonly (infer Name)[] }
  ? Name
  : Rule extends { kind: "flag" }
    ? boolean
    : Rule extends { kind: "wholeNumber" }
      ? number
      : string;

export type OptionsOf<Format extends FormatName> = { compression?: Rules[Format]["codecs"][number] } & {
  -readonly [Name in keyof Rules[Format]["options"]]?: ValueOf<Rules[Format]["options"][Name]>;
};

/** Each format's options, by the format's name. A format applies its own defaults. */
export type WriterOptions = { [Format in Exclude<FormatName, "parquet">]?: OptionsOf<Format> } & {
  parquet?: ParquetOptions;
  delimited?: {
    /** A control file's values are checked before they are made, and may hold delimiters to fill several columns. */
    isPrechecked?: true;
  };
};
