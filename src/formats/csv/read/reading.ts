import type { Address, Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { TextReadOptions } from "../../reader.ts";
import { folded } from "../../stated-names.ts";
import { type CsvRecord, firstRecord, type Separator, textAfter } from "./tokenizer.ts";

/** One way to read the top of a file. */
export interface CsvReading extends Separator {
  /** Where the text after any `sep=` line starts. */
  start: Address;
  /** The lines above `first`. */
  titles: CsvRecord[];
  /** The header, or the first row of a file without one. */
  first: CsvRecord | undefined;
  /** Some of the rows after it. */
  below: CsvRecord[];
  /** The share of the rows in `below` that have as many fields as `first`. */
  agreement: number;
}

const SNIFFED_ROWS = 50;
/** Rows stop being taken after about this many bytes. */
const SNIFFED_BYTES = 1 << 16;
const FEWEST_SNIFFED_ROWS = 4;
/** A number, a date or a time. */
const VALUE = /^\s*[-+]?\.?\d[-+\d.,:/ eETZ]*(UTC)?$/;

export function looksLikeValue(cell: string): boolean {
  return VALUE.test(cell);
}

/** How many cells of a row are the names of stated columns. */
export function statedCountOf(record: CsvRecord | undefined, { fields = [] }: TextReadOptions): number {
  if (!record || fields.length === 0) return 0;
  const stated = new Set(fields.map(({ name }) => folded(name)));
  return record.cells.filter((cell) => stated.has(folded(cell))).length;
}

/** `isBroken` tells that a misplaced quote ended them. */
function leadingRecords(workspace: Workspace, separator: Separator, text: Span) {
  const records: CsvRecord[] = [];
  for (let rest = text.address; records.length < SNIFFED_ROWS; ) {
    const record = firstRecord(workspace, separator, textAfter(text, rest));
    if (!("cells" in record)) return { records, isBroken: record.reason === "strayQuote" };
    records.push(record);
    rest = record.rest;
    if (rest - text.address > SNIFFED_BYTES && records.length >= FEWEST_SNIFFED_ROWS) break;
  }
  return { records, isBroken: false };
}

/** A spreadsheet pads a title with empty cells. */
function couldBeTitle({ cells, quoted }: CsvRecord): boolean {
  return cells.every((cell, index) => index === 0 || (quoted[index] ? cell : cell.trim()) === "");
}

/** A padded title is also a row that ends in nulls, unless a header shows itself by stated names or by values below it. */
export function titleMayBeRow({ titles, first, below }: CsvReading, options: TextReadOptions): boolean {
  return (
    titles.length > 0 &&
    titles[0]!.cells.length === first!.cells.length &&
    statedCountOf(first, options) === 0 &&
    !below.some(({ cells }) => cells.some(looksLikeValue))
  );
}

export function readingOf(
  workspace: Workspace,
  separator: Separator,
  text: Span,
  options: TextReadOptions,
): CsvReading {
  const { records, isBroken } = leadingRecords(workspace, separator, text);
  const readingFrom = (index: number): CsvReading => {
    const [first, ...below] = records.slice(index);
    const agreeing = below.filter(({ cells }) => cells.length === first!.cells.length);
    const rowCount = below.length + Number(isBroken);
    const agreement = rowCount > 0 ? agreeing.length / rowCount : 1;
    return { ...separator, start: text.address, titles: records.slice(0, index), first, below, agreement };
  };
  const index = records.findIndex((record) => !couldBeTitle(record));
  if (index <= 0 || options.header === false) return readingFrom(0);
  // A line that is skipped as a title must not be the header itself.
  const titled = readingFrom(index);
  if (options.header && titleMayBeRow(titled, options)) return readingFrom(0);
  const isHeader = !titled.first!.cells.some(looksLikeValue) && titled.agreement > 0.5;
  return isHeader && titled.titles.every((title) => statedCountOf(title, options) === 0)
    ? titled
    : readingFrom(0);
}

export function widthOf({ first }: CsvReading): number {
  return first?.cells.length ?? 0;
}

/** Whether someone typed a space after each delimiter of the header. */
export function isSpacedOut({ first }: CsvReading, { header, fields = [] }: TextReadOptions): boolean {
  if (header === false || !first || first.cells.length === 1) return false;
  const isTyped = (cell: string, index: number) =>
    cell.startsWith(" ") && !first.quoted[index] && !fields.some(({ name }) => name === cell);
  return first.cells.every((cell, index) => index === 0 || isTyped(cell, index));
}
