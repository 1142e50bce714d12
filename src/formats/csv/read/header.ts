import { option } from "../../../base/options.ts";
import type { Address } from "../../../batch/arena.ts";
import { shown } from "../../../schema/written.ts";
import { TextError } from "../../../text/parse-pieces.ts";
import type { TextReadOptions } from "../../reader.ts";
import { type CsvReading, looksLikeValue } from "./reading.ts";
import type { CsvRecord } from "./tokenizer.ts";

export interface Columns {
  names: string[];
  dataStart: Address;
  hasHeader: boolean;
  /** Whether the header's line ends with a delimiter. */
  endsUnnamed?: boolean;
}

function isBlank(cell: string): boolean {
  return cell.trim() === "";
}

/** A spreadsheet's merged cells leave gaps between the names of groups of columns. */
function namesGroups({ cells }: CsvRecord, [second, third]: CsvRecord[]): boolean {
  if (!second || !third || !cells.slice(1, -1).some(isBlank)) return false;
  return (
    !second.cells.some((cell) => isBlank(cell) || looksLikeValue(cell)) && third.cells.some(looksLikeValue)
  );
}

/** Taking a row of data for the header would lose it, so a doubtful first row is not guessed at. */
function checkHeader(first: CsvRecord, below: CsvRecord[]): void {
  const value = first.cells.find(looksLikeValue);
  if (value !== undefined) {
    throw new TextError(
      first.address,
      `The first row holds ${shown(value)}, so it may be data or the columns' names. Say whether the file has a header, with ${option("header")}.`,
    );
  }
  if (namesGroups(first, below)) {
    throw new TextError(
      first.address,
      `The header seems to have two rows. Remove the upper one, pass ${option("header", true)} to take it as it is, or ${option("header", false)} if both are rows.`,
    );
  }
}

function positionalName(index: number): string {
  return `column${index + 1}`;
}

function namesOfHeader({ cells, quoted, address }: CsvRecord, stated: Set<string>): string[] {
  const names = new Set<string>();
  for (const [index, cell] of cells.entries()) {
    const keepsSpaces = stated.has(cell) || (quoted[index] && !stated.has(cell.trim()));
    const name = (keepsSpaces ? cell : cell.trim()) || positionalName(index);
    if (names.has(name))
      throw new TextError(
        address,
        `Two columns are named ${shown(name)}. Rename one, or pass ${option("header", false)} if this line is a row.`,
      );
    names.add(name);
  }
  return [...names];
}

function namesWithoutHeader({ cells, address }: CsvRecord, stated: Set<string>): string[] {
  if (stated.size === 0) return cells.map((_, index) => positionalName(index));
  if (stated.size === cells.length) return [...stated];
  throw new TextError(
    address,
    `The file has ${cells.length} columns and no header, but the schema has ${stated.size}. State every column, in order, or pass ${option("header", true)} if the first row names them.`,
  );
}

export function columnsOf(
  { first, below, start }: CsvReading,
  { header, fields = [] }: TextReadOptions,
): Columns {
  const stated = new Set(fields.map(({ name }) => name));
  if (!first) return { names: [...stated], dataStart: start, hasHeader: false };
  if (header === false)
    return { names: namesWithoutHeader(first, stated), dataStart: start, hasHeader: false };
  if (header === undefined && !first.cells.some((cell) => stated.has(cell))) checkHeader(first, below);
  const names = namesOfHeader(first, stated);
  const endsUnnamed =
    names.length > 1 &&
    names.at(-1) === positionalName(names.length - 1) &&
    isBlank(first.cells.at(-1)!) &&
    !stated.has(names.at(-1)!);
  return { names, dataStart: first.rest, hasHeader: true, endsUnnamed };
}
