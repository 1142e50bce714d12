import { option } from "../../../base/options.ts";
import type { Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { type Field, isText } from "../../../schema/types.ts";
import { shown } from "../../../schema/written.ts";
import { eachPiece, excerptOf, type Pieces, TextError } from "../../../text/parse-pieces.ts";
import type { TextReadOptions } from "../../reader.ts";
import { type CsvReading, looksLikeValue, statedCountOf, titleMayBeRow } from "./reading.ts";
import type { CsvRows, CsvShape } from "./tokenizer.ts";

// CSV states neither its header nor its dialect. Whatever is skipped or assumed gets a note, and what may be a row
// is never skipped.

const MOST_QUOTED_TITLES = 5;
/** A boolean, a float that is not finite, or a UUID. */
const WORD_VALUE = /^(true|false|-?nan|-?inf(inity)?|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/i;
const PLAIN_NAME = /^[a-z_]\w*$/i;
export const HEADER_DOUBT = `The first line is taken for the columns' names, though it could be a row. Say which with ${option("header")}.`;

function couldBeValue(cell: string): boolean {
  return looksLikeValue(cell) || WORD_VALUE.test(cell);
}

/** Refuses a line above the header that could be a row. `firstStated` is the first column, if its type is stated. */
export function checkTitles(
  reading: CsvReading,
  firstStated: Field | undefined,
  options: TextReadOptions,
): void {
  const { titles, first } = reading;
  if (titleMayBeRow(reading, options)) {
    throw new TextError(
      titles[0]!.address,
      `This line may be a title, the header or a row. Remove it if it is a title; else pass ${option("header")}.`,
    );
  }
  const takesAnyText = firstStated !== undefined && isText(firstStated.type);
  const row = titles.find(
    ({ cells }) =>
      couldBeValue(cells[0]!) || (takesAnyText && cells[0] !== "" && cells.length === first!.cells.length),
  );
  if (!row) return;
  throw new TextError(
    row.address,
    `This line, which starts with ${shown(row.cells[0]!)}, lies above the header and may be a row. Remove it, or move it below the header.`,
  );
}

export function noteOnTitles(workspace: Workspace, { titles }: CsvReading): string | undefined {
  if (titles.length === 0) return undefined;
  const lines = titles.slice(0, MOST_QUOTED_TITLES).map(({ address, rest }) => {
    const line = workspace.viewOf({ address, length: rest - address });
    return excerptOf(workspace, {
      address,
      length: line.findLastIndex((byte) => byte !== 0x0a && byte !== 0x0d) + 1,
    });
  });
  const more = titles.length > lines.length ? `, and ${titles.length - lines.length} more` : "";
  return `Skipped ${titles.length === 1 ? "a line" : `${titles.length} lines`} above the header: ${lines.join(", ")}${more}.`;
}

export function noteOnBlankText(
  { first }: CsvReading,
  data: Span,
  { fields }: TextReadOptions,
): string | undefined {
  if (first || data.length === 0 || fields !== undefined) return undefined;
  return `The file has only blank lines. If they are the nulls of one column, pass ${option("header", false)} and ${option("schema")}.`;
}

/** A header shows itself by a name that its column could not hold as a value. */
export function noteOnHeader(
  { first }: CsvReading,
  fields: Field[],
  options: TextReadOptions,
): string | undefined {
  if (!first || options.header !== undefined || statedCountOf(first, options) > 0) return undefined;
  const isName = (cell: string) => cell !== "" && cell !== options.nullText && !couldBeValue(cell);
  if (fields.some(({ type }, index) => !isText(type) && isName(first.cells[index]!))) return undefined;
  return HEADER_DOUBT;
}

function nullCountOf(workspace: Workspace, { address, count }: Pieces): number {
  const { kernels, scratch } = workspace;
  return scratch.scoped(() => kernels.markNullPieces(address, count, false, scratch.allocate(count)));
}

/** A spreadsheet saves a blank row as delimiters alone, which is also how a row of nulls is written. */
export function noteOnEmptyRows(
  workspace: Workspace,
  { delimiter, columnCount }: CsvShape,
  { rows, column }: CsvRows,
  names: string[],
): string | undefined {
  if (columnCount < 2) return undefined;
  let [fewestNulls, fullest] = [Infinity, ""];
  for (const [index, name] of names.entries()) {
    const nullCount = nullCountOf(workspace, column(index));
    if (nullCount === 0) return undefined;
    if (nullCount < fewestNulls) [fewestNulls, fullest] = [nullCount, name];
  }
  const emptyLength = Buffer.byteLength(delimiter) * (columnCount - 1);
  let emptyCount = 0;
  for (const { length } of eachPiece(workspace, rows)) emptyCount += Number(length === emptyLength);
  // Where every column has other nulls too, a row of them is no surprise.
  if (emptyCount < fewestNulls) return undefined;
  const name = PLAIN_NAME.test(fullest) ? fullest : `"${fullest.replaceAll('"', '""')}"`;
  return `Lines of only delimiters are read as rows of nulls. If they are a sheet's empty rows, drop them with ${option("where", `${name} IS NOT NULL`)}.`;
}

export function noteOnBackslashes(
  workspace: Workspace,
  { delimiter, escapes }: CsvShape,
  sample: Span,
  { csvDialect, fields, nullText }: TextReadOptions,
): string | undefined {
  if (csvDialect !== undefined) return undefined;
  if (escapes === "backslashInQuotes")
    return `The file reads only with \\" for a quote, as Spark writes. Pass ${option("csvDialect", "spark")} to read all files so.`;
  const text = workspace.viewOf(sample);
  if (fields !== undefined || !text.includes(0x5c)) return undefined;
  const signs = ["\\\\", `\\${delimiter}`, ...(nullText === undefined ? [`\\N\n`, `\\N${delimiter}`] : [])];
  if (!signs.some((sign) => text.includes(sign))) return undefined;
  return `Backslashes are kept as they are. If they are escapes, pass ${option("csvDialect", "spark")} or redshift; if not, rfc4180.`;
}
