import { PARQUET_ENCODINGS, PARQUET_FORMS } from "../schema/parquet-options.ts";
import {
  FORMAT_CODECS,
  FORMAT_RULES,
  type FormatName,
  type FormatRules,
  type OptionRule,
  type OptionsOf,
} from "../schema/writer-options.ts";
import { choice, filledText, flag, type Key, ratio, text, wholeNumber } from "./key-kinds.ts";
import { group } from "./keys.ts";
import { MOST_COUNT } from "./limits.ts";

const MOST_PAGE_BYTES = 2 ** 30;
const CODEC_SPELLINGS = { uncompressed: "none", null: "none", zstandard: "zstd", gz: "gzip" };

export function codecOf<Format extends FormatName>(
  format: Format,
): Key<(typeof FORMAT_CODECS)[Format][number], string> {
  const { codecSpellings }: FormatRules = FORMAT_RULES[format];
  return choice(FORMAT_CODECS[format], "The codec.", { ...CODEC_SPELLINGS, ...codecSpellings });
}

/** What the file sets for all columns, and a column may set for itself. */
export const PAGE_KEYS = {
  compression: codecOf("parquet"),
  pageSize: wholeNumber(1, MOST_PAGE_BYTES, "The most bytes of values in a page, before compression."),
  dataPageVersion: wholeNumber(1, 2, "1 (the default) or 2.") as Key<1 | 2>,
  encoding: choice(PARQUET_ENCODINGS, "Used for the columns that it suits.", {
    rle_dictionary: "dictionary",
    plain_dictionary: "dictionary",
  }),
  useDictionary: flag("Whether to use a dictionary where it helps. True by default."),
  writeStatistics: flag("Whether to write minimum, maximum and null count. True by default."),
  writePageIndex: flag("Whether to write column and offset indexes. False by default."),
  writePageChecksums: flag("Whether to write a CRC for each page. False by default."),
  writeBloomFilter: flag("Whether to write a Bloom filter for each column chunk. False by default."),
  bloomFilterFpp: ratio("The share of false positives that a Bloom filter is sized for. 0.01 by default."),
  maxPageRows: wholeNumber(1, MOST_COUNT, "The most rows in a page."),
  maxPageValues: wholeNumber(1, MOST_COUNT, "The most values in a page, which may then end inside a row."),
  v2Compression: choice(
    PARQUET_FORMS.v2Compression,
    "Which pages of version 2 are compressed and marked so.",
  ),
  gzipMembers: wholeNumber(1, 1000, "Members of the GZIP stream in each page. 1 by default."),
  maxDictionaryEntries: wholeNumber(1, 2 ** 16, "Past this, the rest of a column chunk is plain."),
  alternateDictionary: flag("Whether every second row group has no dictionary. False by default."),
  usePlainDictionaryTag: flag("Whether dictionaries have the older tag PLAIN_DICTIONARY. False by default."),
  writeEncodingStats: flag("Whether the footer counts the pages of each encoding. True by default."),
  writeNullCounts: flag("Whether statistics and column indexes count nulls. True by default."),
  writeNanCounts: flag("Whether statistics count NaNs. True by default."),
  writePageStatistics: flag("Whether page headers hold statistics too. False by default."),
  writeBoundaryOrder: flag("Whether a column index says so if its pages are sorted. False by default."),
  boundFields: choice(PARQUET_FORMS.boundFields, "Which fields of the statistics hold the bounds."),
  statisticsTruncateLength: wholeNumber(1, 4096, "Bytes in a bound of strings or binaries. 64 by default."),
};

const { dialect } = FORMAT_RULES.csv.options;
export const CSV_DIALECT = choice(dialect.names, dialect.about);

function keyOf(rule: OptionRule): Key<unknown> {
  if (rule.kind === "wholeNumber") return wholeNumber(rule.min, rule.max ?? MOST_COUNT, rule.about);
  if (rule.kind === "choice") return choice(rule.names, rule.about);
  return { flag, text, filledText }[rule.kind](rule.about);
}

/** A program may give a name in any letter case, and a number as a bigint. */
type Given<Value> = Value extends string ? string : Value extends number ? number | bigint : Value;
type GivenOptions<Options> = { [Name in keyof Options]?: Given<Options[Name]> };
type FormatGroups = {
  [Format in Exclude<FormatName, "parquet">]: Key<OptionsOf<Format>, GivenOptions<OptionsOf<Format>>>;
};

function formatGroups(): FormatGroups {
  const { parquet, ...formats } = FORMAT_RULES;
  const groups = Object.entries<FormatRules>(formats).map(([format, { title, options }]) => {
    const keys = Object.fromEntries(Object.entries(options).map(([name, rule]) => [name, keyOf(rule)]));
    return [format, group({ compression: codecOf(format as FormatName), ...keys }, `Options for ${title}.`)];
  });
  return Object.fromEntries(groups);
}

export const WRITER_KEYS = {
  ...PAGE_KEYS,
  rowGroupSize: wholeNumber(1, MOST_COUNT, "Rows in a row group."),
  useDeprecatedInt96Timestamps: flag("Whether to store every timestamp as INT96. False by default."),
  emptyRowGroups: choice(PARQUET_FORMS.emptyRowGroups, "Where to add row groups without rows."),
  annotations: choice(PARQUET_FORMS.annotations, "Whether converted types have logical types beside them."),
  fieldIds: choice(PARQUET_FORMS.fieldIds, "Which fields have their id in the schema."),
  listLayout: choice(PARQUET_FORMS.listLayout, "The groups and names with which lists are stored."),
  mapLayout: choice(PARQUET_FORMS.mapLayout, "The names and annotations with which maps are stored."),
  arrowSchema: choice(PARQUET_FORMS.arrowSchema, "Adds ARROW:schema, with Arrow types of this form."),
  ...formatGroups(),
};
