import type { Address, Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { TextError, textOf } from "../../../text/parse-pieces.ts";
import type { ReadOptions } from "../../reader.ts";
import { type CsvRecord, firstRecord, type Separator, textAfter } from "./tokenizer.ts";

/** One way to read the top of a file. */
export interface Reading extends Separator {
  /** The header, or the first row of a file without one. */
  first: CsvRecord | undefined;
  /** Some of the rows after it. */
  below: CsvRecord[];
  /** Where the text after any `sep=` line starts. */
  start: Address;
}

export interface SniffOptions extends ReadOptions {
  usesBackslashes: boolean;
}

interface Candidate extends Reading {
  /** The rows above `first`. */
  titles: CsvRecord[];
  /** The share of the rows below it that have as many fields. */
  agreement: number;
}

const DELIMITERS = [",", ";", "\t", "|"];
const SNIFFED_ROWS = 50;
/** Rows stop being taken after about this many bytes. */
const SNIFFED_BYTES = 1 << 16;
const FEWEST_SNIFFED_ROWS = 4;
/** Excel's way to state the delimiter. */
const SEPARATOR_LINE = /^sep=([^"\r\n])(?:\r\n?|\n)/i;
const SEPARATOR_LINE_BYTES = 12;
/** A number, a date or a time. */
const VALUE = /^\s*[-+]?\d[-+\d.,:/ eTZ]*$/;

export function looksLikeValue(cell: string): boolean {
  return VALUE.test(cell);
}

function leadingRecords(workspace: Workspace, separator: Separator, text: Span): CsvRecord[] {
  const records: CsvRecord[] = [];
  for (let rest = text.address; records.length < SNIFFED_ROWS; ) {
    const record = firstRecord(workspace, separator, textAfter(text, rest));
    if (!("cells" in record)) break;
    records.push(record);
    rest = record.rest;
    if (rest - text.address > SNIFFED_BYTES && records.length >= FEWEST_SNIFFED_ROWS) break;
  }
  return records;
}

/** A spreadsheet pads a title with empty cells. */
function couldBeTitle({ cells }: CsvRecord): boolean {
  return cells.slice(1).every((cell) => cell.trim() === "");
}

function candidateOf(
  workspace: Workspace,
  separator: Separator,
  text: Span,
  options: SniffOptions,
): Candidate {
  const records = leadingRecords(workspace, { ...separator, usesBackslashes: options.usesBackslashes }, text);
  const readingFrom = (index: number): Candidate => {
    const [first, ...below] = records.slice(index);
    const agreeing = below.filter(({ cells }) => cells.length === first!.cells.length);
    const agreement = below.length > 0 ? agreeing.length / below.length : 1;
    return { start: text.address, first, titles: records.slice(0, index), below, agreement, ...separator };
  };
  const index = records.findIndex((record) => !couldBeTitle(record));
  if (index <= 0 || options.header === false) return readingFrom(0);
  // What is passed over must not be the header itself.
  const stated = new Set(options.fields?.map(({ name }) => name));
  const titled = readingFrom(index);
  const isHeader = !titled.first!.cells.some(looksLikeValue) && titled.agreement > 0.5;
  return isHeader && !titled.titles.some(({ cells }) => stated.has(cells[0]!)) ? titled : readingFrom(0);
}

function widthOf({ first }: Candidate): number {
  return first?.cells.length ?? 0;
}

/** Lower is better, the first number that differs deciding. */
function compare(one: Candidate, other: Candidate, options: ReadOptions): number {
  const stated = new Set(options.fields?.map(({ name }) => name));
  const statedCount = ({ first }: Candidate) => first?.cells.filter((cell) => stated.has(cell)).length ?? 0;
  const isSplit = (candidate: Candidate) => Number(widthOf(candidate) > 1);
  return (
    statedCount(other) - statedCount(one) ||
    isSplit(other) - isSplit(one) ||
    other.agreement - one.agreement ||
    Number(widthOf(other) > 1) * (one.titles.length - other.titles.length) ||
    widthOf(other) - widthOf(one)
  );
}

/** A file of one column whose values all hold the delimiter looks like a title and a table of text. */
function couldBeOneColumn({ titles, below }: Candidate): boolean {
  const hasBareTitle = titles.length > 0 && titles.every(({ cells }) => cells.length === 1);
  return hasBareTitle && !below.some(({ cells }) => cells.some(looksLikeValue));
}

/** A comma in a value needs quotes, so a title is believed where a blank line sets it apart. */
function checkTitle(best: Candidate): void {
  const [title] = best.titles;
  if (!couldBeOneColumn(best) || best.titles.length > 1 || title!.rest < best.first!.address) return;
  throw new TextError(
    title!.address,
    "This line may be a title, or the header of one column whose values hold commas. " +
      'If it is a title, pass --delimiter ","; if not, put quotes around the values.',
  );
}

/** Those that the text lacks all read it alike, so the first stands for them. */
function delimitersToTry(text: Buffer): string[] {
  const absent = DELIMITERS.filter((delimiter) => !text.includes(delimiter.charCodeAt(0)));
  return DELIMITERS.filter((delimiter) => absent.indexOf(delimiter) <= 0);
}

function chooseDelimiter(workspace: Workspace, text: Span, options: SniffOptions): Candidate {
  const candidates = delimitersToTry(workspace.viewOf(text)).map((delimiter) =>
    candidateOf(workspace, { delimiter }, text, options),
  );
  const [best, second] = candidates.toSorted((one, other) => compare(one, other, options)) as [
    Candidate,
    Candidate,
  ];
  if (widthOf(best) <= 1) return candidates[0]!;
  if (best.delimiter === ",") checkTitle(best);
  const mayBeUnsplit = best.delimiter !== "," && couldBeOneColumn(best);
  const rival = compare(best, second, options) === 0 ? second.delimiter : mayBeUnsplit && ",";
  if (rival) {
    throw new TextError(
      best.first!.address,
      `The file reads as a table with ${JSON.stringify(best.delimiter)} or with ${JSON.stringify(rival)} between its fields. State the delimiter with --delimiter.`,
    );
  }
  return best;
}

/** Whether someone typed a space after each delimiter of the header. */
function isSpacedOut({ first }: Reading, { header, fields = [] }: ReadOptions): boolean {
  const later = first?.cells.slice(1) ?? [];
  if (header === false || later.length === 0) return false;
  return later.every((cell) => cell.startsWith(" ") && !fields.some(({ name }) => name === cell));
}

/** Finds the delimiter and passes over titles. */
export function sniff(workspace: Workspace, sample: Span, options: SniffOptions): Reading {
  const top = textOf(workspace, { ...sample, length: Math.min(sample.length, SEPARATOR_LINE_BYTES) });
  const [separatorLine = "", separator] = SEPARATOR_LINE.exec(top) ?? [];
  const text = textAfter(sample, sample.address + Buffer.byteLength(separatorLine));
  const delimiter = options.delimiter ?? separator;
  const reading =
    delimiter === undefined
      ? chooseDelimiter(workspace, text, options)
      : candidateOf(workspace, { delimiter }, text, options);
  if (!isSpacedOut(reading, options)) return reading;
  return candidateOf(workspace, { delimiter: reading.delimiter, skipsSpaces: true }, text, options);
}
