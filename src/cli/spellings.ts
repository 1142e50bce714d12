import { spellOptions } from "../base/options.ts";

/** The library's options whose flag is the same words with dashes. */
const PLAIN_NAMES = `accept append asOf baseline batch batchSize beside cases catalog classPath columns command python reader seed timeout
  compression csvDialect delimiter dialect duration encoding engine examples
  expectedSnapshot extremes files forever format ignoreColumns inputFormat junit key limit mappers mappingMode nameMapping namespace node nullText
  output outputDialect overwrite parallel partitionBy pinotOutput profile projectivity rate rename report retryTime rowId runs scale
  dirty envelope expect schema selection settings shard shipNode size snapshot startRow strictSchema table test threads types warehouse where`;
const ADVISED_FORMATS = ["parquet", "avro", "orc", "arrow", "csv", "jsonl", "iceberg"];

function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export const SPELLINGS = {
  ...Object.fromEntries(PLAIN_NAMES.split(/\s+/).map((name) => [name, flagOf(name)])),
  ...Object.fromEntries(ADVISED_FORMATS.map((name) => [`format: "${name}"`, `-f ${name}`])),
  'expect: "clean"': "--expect clean",
  'expect: "rejected"': "--expect rejected",
  formats: "--format",
  rowCount: "--num-rows",
  header: "--header or --no-header",
  "header: true": "--header",
  "header: false": "--no-header",
  "shard.index": "I in --shard I/N",
  "shard.count": "N in --shard I/N",
};

// From here on, the library's messages and notes name flags in place of options.
spellOptions(SPELLINGS);
