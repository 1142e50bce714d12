import { LakeproofError } from "../../schema/error.ts";
import type { CsvOptions } from "../../schema/writer-options.ts";

export interface Dialect {
  delimiter: string;
  nullText: string;
  /** A field is quoted if it holds this byte, so that no part of a long delimiter can mislead a reader. */
  delimiterByte: number;
  /** Whether a number, a date or the like could hold the delimiter or equal the null text. */
  clashesWithValues: boolean;
}

const RESERVED = /["\r\n]/;
const STARTS_LIKE_A_VALUE = /^[-.:\da-z]/i;
const LOOKS_LIKE_A_VALUE = /\d|^(true|false|NaN|-?Infinity|[-a-f]+)$/;

export function dialectOf({ delimiter = ",", nullText = "" }: CsvOptions): Dialect {
  if (delimiter === "" || RESERVED.test(delimiter)) {
    throw new LakeproofError(
      `writerOptions.csv.delimiter is ${JSON.stringify(delimiter)}, but it cannot be empty or hold a quote or a line break. Use a character such as "," or "\\t".`,
    );
  }
  if (RESERVED.test(nullText) || nullText.includes([...delimiter][0]!)) {
    throw new LakeproofError(
      `writerOptions.csv.nullText is ${JSON.stringify(nullText)}, but it is written without quotes, so it cannot hold the delimiter, a quote or a line break. Use a word such as "NULL".`,
    );
  }
  return {
    delimiter,
    nullText,
    delimiterByte: Buffer.from(delimiter)[0]!,
    clashesWithValues: STARTS_LIKE_A_VALUE.test(delimiter) || LOOKS_LIKE_A_VALUE.test(nullText),
  };
}
