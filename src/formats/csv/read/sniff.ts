import type { Escapes } from "#kernels/parse";
import { option } from "../../../base/options.ts";
import type { Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { TextError, textOf } from "../../../text/parse-pieces.ts";
import type { TextReadOptions } from "../../reader.ts";
import { COMMON_DELIMITERS, dialectRulesOf } from "../dialect.ts";
import {
  type CsvReading,
  isSpacedOut,
  looksLikeValue,
  readingOf,
  statedCountOf,
  widthOf,
} from "./reading.ts";
import { textAfter } from "./tokenizer.ts";

export interface SniffOptions extends TextReadOptions {
  escapes: Escapes;
  fileName: string;
}

export interface Sniffed extends CsvReading {
  /** Says that another delimiter may be meant. */
  note?: string;
}

/** Spreadsheets save `.csv` with whatever delimiter their region has, so only these two extensions settle it. */
const EXTENSIONS: [RegExp, string][] = [
  [/\.tsv(\.gz|\.zst)?$/i, "\t"],
  [/\.psv(\.gz|\.zst)?$/i, "|"],
];
/** Excel's way to state the delimiter. */
const SEPARATOR_LINE = /^sep=([^"\r\n])(?:\r\n?|\n)/i;
const SEPARATOR_LINE_BYTES = 12;

function quoted({ delimiter }: CsvReading): string {
  return JSON.stringify(delimiter);
}

function isTable(reading: CsvReading): boolean {
  return widthOf(reading) > 1 && reading.agreement === 1;
}

/** The wrong delimiter leaves the quotes of names inside bare cells. */
function cutsQuotes({ first }: CsvReading): boolean {
  return first?.cells.some((cell, index) => !first.quoted[index] && cell.includes('"')) ?? false;
}

/** Lower is better, the first number that differs deciding. */
function compare(one: CsvReading, other: CsvReading, options: TextReadOptions): number {
  const isSplit = (reading: CsvReading) => Number(widthOf(reading) > 1);
  return (
    statedCountOf(other.first, options) - statedCountOf(one.first, options) ||
    isSplit(other) - isSplit(one) ||
    isSplit(other) *
      (Number(cutsQuotes(one)) - Number(cutsQuotes(other)) ||
        other.agreement - one.agreement ||
        one.titles.length - other.titles.length)
  );
}

function hasBareTitles({ titles }: CsvReading): boolean {
  return titles.length > 0 && titles.every(({ cells }) => cells.length === 1);
}

function doubtBetween(one: CsvReading, other: CsvReading): TextError {
  return new TextError(
    one.first!.address,
    `The file reads as a table with ${quoted(one)} or with ${quoted(other)} between its fields. State the delimiter with ${option("delimiter")}.`,
  );
}

function asOneColumn(usual: CsvReading, other: CsvReading): Sniffed {
  const note = `The file is read as one column, since its first line is one field. If ${quoted(other)} lies between its fields, pass ${option("delimiter")} ${quoted(other)}.`;
  return { ...usual, note };
}

/** A file of one column, whose values hold commas without quotes, looks like a title and a table. */
function checkTitle(reading: CsvReading, options: TextReadOptions): void {
  const { titles, first, below } = reading;
  const [title] = titles;
  if (titles.length > 1 || !hasBareTitles(reading) || title!.rest < first!.address) return;
  const holdsValues = below.some(({ cells }) => cells.some(looksLikeValue));
  if (holdsValues && !isSpacedOut(reading, options)) return;
  throw new TextError(
    title!.address,
    `This line may be a title, or the header of one column whose values hold ${quoted(reading)}. ` +
      `If it is a title, pass ${option("delimiter")} ${quoted(reading)}; if not, put quotes around the values.`,
  );
}

/** `usual` has the delimiter that the file's name or dialect leads one to expect. */
function choose(
  usual: CsvReading,
  others: CsvReading[],
  isSettled: boolean,
  options: TextReadOptions,
): Sniffed {
  const candidates = isSettled ? [usual] : [usual, ...others];
  const [best, second] = candidates.toSorted((one, other) => compare(one, other, options)) as [
    CsvReading,
    CsvReading?,
  ];
  const isTied = second !== undefined && widthOf(best) > 1 && compare(best, second, options) === 0;
  if (isTied) throw doubtBetween(best, second);
  if (statedCountOf(best.first, options) > 0) return best;
  if (best === usual) {
    checkTitle(usual, options);
    const other = widthOf(usual) === 1 && usual.agreement === 1 && others.find(isTable);
    return other ? asOneColumn(usual, other) : usual;
  }
  // Skipping titles would lose rows if this is one column, whose values happen to hold the other delimiter.
  if (hasBareTitles(best) && widthOf(usual) === 1 && usual.agreement === 1) {
    if (isTable(best) && best.below.length >= best.titles.length) throw doubtBetween(best, usual);
    return asOneColumn(usual, best);
  }
  checkTitle(best, options);
  const note = `The fields are split at ${quoted(best)}, which fits the lines better than ${quoted(usual)}. State it, or another, with ${option("delimiter")}.`;
  return { ...best, note };
}

/** Redshift quotes every field or none, and in the second case leaves the quotes of values as they are. */
function quotesEveryField({ first, below, agreement }: CsvReading): boolean {
  if (!first?.quoted.includes(true) || agreement < 1) return false;
  // The cell of a bare \N is "N".
  const isBareValue = (cell: string, isQuoted?: boolean) => !isQuoted && cell !== "" && cell !== "N";
  return [first, ...below].every(
    ({ cells, quoted }) => !cells.some((cell, index) => isBareValue(cell, quoted[index])),
  );
}

/** Finds the delimiter and skips title lines. */
export function sniff(workspace: Workspace, sample: Span, options: SniffOptions): Sniffed {
  const top = textOf(workspace, { ...sample, length: Math.min(sample.length, SEPARATOR_LINE_BYTES) });
  const [separatorLine = "", separator] = SEPARATOR_LINE.exec(top) ?? [];
  const text = textAfter(sample, sample.address + Buffer.byteLength(separatorLine));

  function readAt(delimiter: string): CsvReading {
    const reading = readingOf(workspace, { delimiter, escapes: options.escapes }, text, options);
    if (options.escapes !== "backslashAnywhere" || quotesEveryField(reading)) return reading;
    return readingOf(workspace, { delimiter, escapes: "backslashWithoutQuotes" }, text, options);
  }

  function guess(): Sniffed {
    const named = EXTENSIONS.find(([extension]) => extension.test(options.fileName))?.[1];
    const usual = named ?? dialectRulesOf(options.csvDialect).delimiter;
    const others = COMMON_DELIMITERS.filter(
      (delimiter) => delimiter !== usual && workspace.viewOf(text).includes(delimiter.charCodeAt(0)),
    );
    return choose(readAt(usual), others.map(readAt), named !== undefined, options);
  }

  const stated = options.delimiter ?? separator;
  const reading: Sniffed = stated === undefined ? guess() : readAt(stated);
  // Programs that have a dialect write no such spaces.
  if (options.csvDialect !== undefined || !isSpacedOut(reading, options)) return reading;
  const { delimiter, escapes, note } = reading;
  return { ...readingOf(workspace, { delimiter, escapes, skipsSpaces: true }, text, options), note };
}
